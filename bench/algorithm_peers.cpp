// The yardsticks of the built-in algorithms, on resident data: the device's copy, and Boost.Compute's algorithms.
#include <algorithm>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/is_sorted.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace compute = boost::compute;

constexpr const char* kCopySource =
    "kernel void copy(global const int4* from, global int4* to) { to[get_global_id(0)] = from[get_global_id(0)]; }";
constexpr std::chrono::milliseconds kTimePerFigure{300};
constexpr std::size_t kLeastRuns = 3;

/// Prints the median milliseconds of `action` with its wait. `prepare` is not timed, nor is the first run.
template <typename Prepare, typename Action>
void report(const std::string& name, compute::command_queue& queue, Prepare prepare, Action action) {
    using Clock = std::chrono::steady_clock;
    const auto time = [&] {
        prepare();
        queue.finish();
        const auto start = Clock::now();
        action();
        queue.finish();
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    time();
    std::vector<double> samples;
    for (const auto end = Clock::now() + kTimePerFigure; samples.size() < kLeastRuns || Clock::now() < end;) {
        samples.push_back(time());
    }
    std::ranges::sort(samples);
    std::cout << name << ' ' << samples[samples.size() / 2] << std::endl;
}

void require(bool holds, const std::string& name) {
    if (!holds) throw std::runtime_error(name + " gave a wrong result");
}

void measure(const compute::device& device, std::size_t size) {
    const compute::context context(device);
    compute::command_queue queue(context, device);
    std::vector<int> host(size);
    std::ranges::generate(host, std::mt19937(size));
    compute::vector<int> input(host.begin(), host.end(), queue);
    compute::vector<int> output(size, context);
    const auto nothing = [] {};
    const auto copy = [&] {
        queue.enqueue_copy_buffer(input.get_buffer(), output.get_buffer(), 0, 0, size * sizeof(int));
    };
    report("copy-buffer", queue, nothing, copy);

    compute::kernel kernel(compute::program::build_with_source(kCopySource, context), "copy");
    kernel.set_args(input.get_buffer(), output.get_buffer());
    report("copy-kernel", queue, nothing, [&] { queue.enqueue_1d_range_kernel(kernel, 0, size / 4, 256); });

    const auto total = static_cast<int>(std::accumulate(host.begin(), host.end(), std::int64_t{0}));
    int sum = 0;
    report("reduce", queue, nothing, [&] { compute::reduce(input.begin(), input.end(), &sum, queue); });
    require(sum == total, "reduce");
    report("prefix", queue, nothing,
           [&] { compute::inclusive_scan(input.begin(), input.end(), output.begin(), queue); });
    require((output.end() - 1).read(queue) == total, "prefix");
    report("sort", queue, copy, [&] { compute::sort(output.begin(), output.end(), queue); });
    require(compute::is_sorted(output.begin(), output.end(), queue), "sort");
}

}  // namespace

int main(int count, char** arguments) {
    try {
        if (count != 3) throw std::runtime_error("usage: bytelift_algorithm_peers DEVICE ELEMENTS");
        measure(compute::system::find_device(arguments[1]), std::stoul(arguments[2]));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
