// What the driver costs with nothing on top: a launch with and without a wait, and copies of page-locked memory.
#include <CL/opencl.hpp>
#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr std::size_t kLaunchItems = 256;
constexpr std::size_t kCopyBytes = std::size_t{256} << 20;

cl::Device findDevice(const std::string& name) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            if (device.getInfo<CL_DEVICE_NAME>().find(name) != std::string::npos) {
                return device;
            }
        }
    }
    throw std::runtime_error("no device is called " + name);
}

/// The median over batches of the milliseconds per action.
template <typename Action>
double medianMillis(int batches, int batchSize, Action action) {
    std::vector<double> samples;
    for (int batch = 0; batch < batches; ++batch) {
        const auto start = std::chrono::steady_clock::now();
        for (int run = 0; run < batchSize; ++run) {
            action();
        }
        const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        samples.push_back(elapsed.count() / batchSize);
    }
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

double launchMillis(const cl::CommandQueue& queue, const cl::Kernel& kernel) {
    return medianMillis(101, 100, [&] {
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kLaunchItems));
        queue.finish();
    });
}

double queuedLaunchMillis(const cl::CommandQueue& queue, const cl::Kernel& kernel) {
    constexpr int kLaunches = 2000;
    const auto all = [&] {
        for (int launch = 0; launch < kLaunches; ++launch)
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kLaunchItems));
        queue.finish();
    };
    return medianMillis(15, 1, all) / kLaunches;
}

/// The kernel of the launch workload, and the least that a kernel can do.
void measureLaunches(const cl::Context& context, const cl::CommandQueue& queue) {
    const cl::Program program(context, R"(
        kernel void saxpy(global const float* x, global const float* y, global float* z) {
            z[get_global_id(0)] = 2.5f * x[get_global_id(0)] + y[get_global_id(0)];
        }
        kernel void empty() {})",
                              true);
    std::vector<cl_float> values(kLaunchItems, 1);
    std::vector<cl::Buffer> buffers;
    cl::Kernel saxpy(program, "saxpy");
    for (cl_uint index = 0; index < saxpy.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
        buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_float), values.data());
        saxpy.setArg(index, buffers.back());
    }
    std::cout << "launchMs " << launchMillis(queue, saxpy) << '\n';
    std::cout << "queuedLaunchMs " << queuedLaunchMillis(queue, saxpy) << '\n';
    std::cout << "emptyLaunchMs " << launchMillis(queue, cl::Kernel(program, "empty")) << '\n';
}

void measureCopies(const cl::Context& context, const cl::CommandQueue& queue, const cl::Device& device) {
    const std::size_t bytes = std::min<std::size_t>(kCopyBytes, device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    const cl::Buffer locked(context, CL_MEM_ALLOC_HOST_PTR, bytes);
    const cl::Buffer buffer(context, CL_MEM_READ_WRITE, bytes);
    auto* host = static_cast<char*>(queue.enqueueMapBuffer(locked, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes));
    std::memset(host, 1, bytes);
    const double up = medianMillis(7, 1, [&] {
        queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host);
        queue.finish();
    });
    const double down = medianMillis(7, 1, [&] { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host); });
    queue.enqueueUnmapMemObject(locked, host);
    queue.finish();
    const double megabytes = static_cast<double>(bytes) / 1e6;
    std::cout << "uploadGBps " << megabytes / up << "\ndownloadGBps " << megabytes / down << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "Usage: bytelift_floors DEVICE-NAME\n";
        return 2;
    }
    try {
        const cl::Device device = findDevice(argv[1]);
        const cl::Context context(device);
        const cl::CommandQueue queue(context, device);
        measureLaunches(context, queue);
        measureCopies(context, queue, device);
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
    return 0;
}
