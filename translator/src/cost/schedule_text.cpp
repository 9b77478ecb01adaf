#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift {

std::string keyOf(const Schedule& schedule) {
    if (schedule.isAsWritten) return "as-written";
    if (schedule.runsGroups) return fmt::format("groups=1 lanes={}", schedule.lanes);
    const Schedule usual;
    std::string key = "axes=" + fmt::to_string(fmt::join(schedule.axes, ","));
    const auto add = [&](std::string_view name, auto value, auto otherwise) {
        if (value != otherwise) key += fmt::format(" {}={:d}", name, value);
    };
    const auto addPair = [&](std::string_view name, const std::array<int, 2>& pair) {
        if (pair != usual.copies) key += fmt::format(" {}={}", name, fmt::join(pair, ","));
    };
    add("splits", schedule.form.splitsIds, false);
    add("hoists", schedule.form.hoistsChecks, false);
    add("spreads", schedule.form.spreads, 0);
    add("z", schedule.alongZ, 0U);
    add("lanes", schedule.lanes, 1);
    addPair("copies", schedule.copies);
    addPair("runs", schedule.runs);
    addPair("threads", schedule.threads);
    add("shared", schedule.shared, usual.shared);
    add("staged", schedule.staged, usual.staged);
    add("depth", schedule.depth, 0);
    add("unrolled", schedule.unrolled, usual.unrolled);
    add("unrolling", schedule.unrolling, 1);
    add("transposes", schedule.transposes, false);
    add("alignment", schedule.alignment, 0);
    add("bins", schedule.bins, 0);
    add("tags", schedule.tagsBins, false);
    addPair("repeats", schedule.repeats);
    return key;
}

std::string describe(const Schedule& schedule, const Nest* nest) {
    const int width = schedule.lanes * schedule.copies[0];
    std::string text = fmt::format("Each thread runs {}{} work item{}", width,
                                   schedule.copies[1] > 1 ? fmt::format(" x {}", schedule.copies[1]) : "",
                                   width * schedule.copies[1] == 1 ? "" : "s");
    if (schedule.isAsWritten) return text + ".";
    if (schedule.runsGroups) text = "Each thread runs a work group";
    if (schedule.lanes > 1) text += fmt::format(", in vectors of {}", schedule.lanes);
    if (schedule.runsGroups) return text + ".";
    if (schedule.alignment > 0) text += ", with wide accesses";
    if (schedule.unrolled != 0) text += fmt::format(", {} iterations at a time", schedule.unrolling);
    if (schedule.threadCount() > 1 && schedule.requiredGroup())
        text += fmt::format(", in groups of {} x {} threads", schedule.threads[0], schedule.threads[1]);
    if (schedule.staged != 0)
        text += fmt::format(", and each group stages {} iterations at a time in local memory", schedule.depth);
    if (schedule.transposes) text += ", and each group transposes its tile in local memory";
    if (schedule.bins > 0)
        text += fmt::format(", and each group gathers {} tiles in {} bins", schedule.repeats[0] * schedule.repeats[1],
                            schedule.bins);
    for (const int dimension : {0, 1}) {
        const int axis = schedule.axes.at(dimension);
        if (axis == Schedule::kNoAxis) continue;
        const std::string name = axis == Schedule::kIterations ? "the iterations of the shared loops"
                                 : nest != nullptr             ? nest->axes.at(axis).name
                                                               : fmt::format("axis {}", axis);
        text += fmt::format("{} {} is {}", dimension == 0 ? ";" : ", and", dimension == 0 ? 'x' : 'y', name);
    }
    return text + ".";
}

}  // namespace bytelift
