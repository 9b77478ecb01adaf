#include "faults.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <tuple>
#include <type_traits>

#include "termination.hpp"

namespace {

using Table = cl_icd_dispatch;

struct Control {
    std::atomic<std::int64_t> calls;
    std::atomic<std::int64_t> failingCall;  ///< Its number, from 1.
    std::atomic<std::int64_t> staysLost;    ///< If not 0, all later calls fail too.
    std::atomic<std::int64_t> references;   ///< To the driver's objects, for finding leaks.
    std::atomic<std::int64_t> commands;
    std::atomic<std::int64_t> terminatedCommand;  ///< Its number, from 1. With `staysLost`, its queue fails too.
};

enum class Role : std::uint8_t { Plain, Waits, Creates, Retains, Releases };

Control* control = nullptr;
Table below{};

bool isLost() {
    return control->staysLost != 0 && control->failingCall != 0 && control->calls >= control->failingCall;
}

Fate nextFate() {
    if (++control->commands != control->terminatedCommand) return Fate::Runs;
    return control->staysLost != 0 ? Fate::TerminatedWithQueue : Fate::Terminated;
}

template <typename Argument>
void countEvent(Argument argument) {
    if constexpr (std::is_same_v<Argument, cl_event*>) control->references += argument == nullptr ? 0 : 1;
}

template <auto Entry, Role Kind, typename Result, typename... Arguments>
Result intercept(Arguments... arguments) {
    const bool fails = ++control->calls == control->failingCall || isLost();
    const cl_int error = isLost() ? CL_DEVICE_NOT_AVAILABLE : CL_OUT_OF_HOST_MEMORY;
    // A lost device no longer touches the host's memory, and an object whose release fails is gone all the same.
    if (!fails || Kind == Role::Releases || (Kind == Role::Waits && isLost())) {
        const Result result = (below.*Entry)(arguments...);
        const bool succeeded = std::is_pointer_v<Result> ? result != Result{} : result == Result{};
        if (succeeded) {
            (countEvent(arguments), ...);
            if (Kind == Role::Creates || Kind == Role::Retains) ++control->references;
            if (Kind == Role::Releases) --control->references;
        }
        if (!fails) return result;
    }
    if constexpr (std::is_pointer_v<Result>) {
        if (cl_int* status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...))) *status = error;
        return nullptr;
    } else {
        return error;
    }
}

template <auto Entry, Role Kind, typename Result, typename... Arguments>
void wrapEntry(Result (*&entry)(Arguments...)) {
    entry = intercept<Entry, Kind, Result, Arguments...>;
}

template <Role Kind, auto... Entries>
void wrap(Table& table) {
    (wrapEntry<Entries, Kind>(table.*Entries), ...);
}

}  // namespace

void injectFaults(Table& table) {
    const char* path = std::getenv("BYTELIFT_TEST_CONTROL");
    const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return;
    control = static_cast<Control*>(mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    close(file);
    terminateCommands(table, nextFate);
    below = table;
    wrap<Role::Plain, &Table::clGetPlatformInfo, &Table::clGetDeviceIDs, &Table::clGetDeviceInfo,
         &Table::clGetContextInfo, &Table::clGetCommandQueueInfo, &Table::clBuildProgram, &Table::clGetProgramInfo,
         &Table::clGetProgramBuildInfo, &Table::clSetKernelArg, &Table::clGetKernelInfo, &Table::clGetKernelArgInfo,
         &Table::clGetKernelWorkGroupInfo, &Table::clGetEventInfo, &Table::clGetEventProfilingInfo, &Table::clFlush,
         &Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer, &Table::clEnqueueCopyBuffer,
         &Table::clEnqueueMapBuffer, &Table::clEnqueueUnmapMemObject, &Table::clEnqueueMigrateMemObjects,
         &Table::clEnqueueMarkerWithWaitList, &Table::clEnqueueBarrierWithWaitList, &Table::clEnqueueNDRangeKernel>(
        table);
    wrap<Role::Waits, &Table::clFinish, &Table::clWaitForEvents>(table);
    wrap<Role::Creates, &Table::clCreateContext, &Table::clCreateCommandQueue, &Table::clCreateBuffer,
         &Table::clCreateProgramWithSource, &Table::clCreateProgramWithBinary, &Table::clCreateKernel>(table);
    wrap<Role::Retains, &Table::clRetainContext, &Table::clRetainCommandQueue, &Table::clRetainMemObject,
         &Table::clRetainProgram, &Table::clRetainKernel, &Table::clRetainEvent>(table);
    wrap<Role::Releases, &Table::clReleaseContext, &Table::clReleaseCommandQueue, &Table::clReleaseMemObject,
         &Table::clReleaseProgram, &Table::clReleaseKernel, &Table::clReleaseEvent>(table);
}
