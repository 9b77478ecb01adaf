#include "termination.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace {

using Table = cl_icd_dispatch;

Table below{};
Fate (*fateOfNext)() = nullptr;
std::mutex mutex;
std::atomic<bool> isNvidia{false};

/// Events and queues. An address leaves the set when the driver uses it again.
std::set<const void*>& failedObjects() {
    static auto* const objects = new std::set<const void*>();
    return *objects;
}

bool hasFailed(const void* object) {
    const std::lock_guard lock(mutex);
    return failedObjects().contains(object);
}

void setFailed(const void* object, bool failed) {
    const std::lock_guard lock(mutex);
    if (failed) {
        failedObjects().insert(object);
    } else {
        failedObjects().erase(object);
    }
}

template <auto Entry, bool KeepsEffect, typename Result, typename... Arguments>
Result enqueue(cl_command_queue queue, Arguments... arguments) {
    const Fate fate = fateOfNext();
    if (fate == Fate::TerminatedWithQueue || (fate == Fate::Terminated && isNvidia)) setFailed(queue, true);
    const bool isTerminated = fate != Fate::Runs || hasFailed(queue);
    cl_event* event = std::get<cl_event*>(std::tuple(arguments...));
    Result result{};
    if (!isTerminated || KeepsEffect) {
        result = (below.*Entry)(queue, arguments...);
    } else if (event != nullptr) {
        below.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    }
    if (event != nullptr) setFailed(*event, isTerminated);
    return result;
}

template <auto Entry, bool KeepsEffect, typename Result, typename... Arguments>
void wrapEntry(Result (*&entry)(cl_command_queue, Arguments...)) {
    entry = enqueue<Entry, KeepsEffect, Result, Arguments...>;
}

template <bool KeepsEffect, auto... Entries>
void wrap(Table& table) {
    (wrapEntry<Entries, KeepsEffect>(table.*Entries), ...);
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                             cl_int* status) {
    cl_command_queue queue = below.clCreateCommandQueue(context, device, properties, status);
    setFailed(queue, false);
    cl_platform_id platform = nullptr;
    std::array<char, 256> name{};
    below.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
    below.clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    isNvidia = std::string_view(name.data()).starts_with("NVIDIA");
    return queue;
}

cl_int finish(cl_command_queue queue) {
    const cl_int status = below.clFinish(queue);
    return isNvidia && hasFailed(queue) ? CL_INVALID_COMMAND_QUEUE : status;
}

cl_int getEventInfo(cl_event event, cl_event_info name, size_t size, void* value, size_t* sizeOut) {
    const cl_int status = below.clGetEventInfo(event, name, size, value, sizeOut);
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr && hasFailed(event))
        *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
    return status;
}

cl_int waitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = below.clWaitForEvents(count, events);
    return std::any_of(events, events + count, hasFailed) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

}  // namespace

void terminateCommands(Table& table, Fate (*nextFate)()) {
    below = table;
    fateOfNext = nextFate;
    wrap<false, &Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer, &Table::clEnqueueCopyBuffer,
         &Table::clEnqueueMigrateMemObjects, &Table::clEnqueueMarkerWithWaitList, &Table::clEnqueueNDRangeKernel>(
        table);
    // The driver beneath must still see these in pairs.
    wrap<true, &Table::clEnqueueMapBuffer, &Table::clEnqueueUnmapMemObject>(table);
    table.clCreateCommandQueue = createQueue;
    table.clFinish = finish;
    table.clGetEventInfo = getEventInfo;
    table.clWaitForEvents = waitForEvents;
}
