// A CPU's driver runs the items of a group one after another, and keeps each one's values in memory at a barrier. A
// thread that does so itself can use vectors, so it needs no estimate to come first.
#include "bytelift/internal/cost_model.hpp"

namespace bytelift {

GroupSchedules rankGroupSchedules(const Compiler& compiler, const std::vector<bool>& proved,
                                  const std::array<int, 3>& group, const DeviceCosts& device) {
    constexpr int kFewestLanes = 8;
    if (!device.isCpu) return {{{}}, "the kernel uses its work group"};
    const GroupForm form = compiler.groupForm(proved, group);
    if (!form.obstacle.empty()) return {{{}}, form.obstacle};
    if (form.bytesPerItem * group[0] * group[1] * group[2] > device.stackBytes)
        return {{{}}, "the values of a whole group do not fit a thread's stack"};
    std::vector<Schedule> schedules;
    const int lanes = group[0] % device.lanes == 0 ? device.lanes : kFewestLanes;
    if (form.allowsLanes && group[0] % lanes == 0)
        schedules.push_back({.isAsWritten = false, .runsGroups = true, .lanes = lanes});
    if (form.hasBarriers) schedules.push_back({.isAsWritten = false, .runsGroups = true});
    if (schedules.empty()) return {{{}}, "its groups have no barriers, and cannot run in vectors"};
    schedules.emplace_back();
    return {schedules};
}

}  // namespace bytelift
