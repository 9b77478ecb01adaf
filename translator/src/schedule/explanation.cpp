#include "schedule/explanation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "analysis/variance.hpp"
#include "bytelift/internal/cost_model.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::Op;
using Kind = Remark::Kind;

std::string_view textOf(Kind kind) {
    switch (kind) {
    case Kind::NoCheckRemains: return "No check remains.";
    case Kind::MayThrow: return "This may throw.";
    case Kind::IndexCheckOnData: return "An index check stays, since it depends on the contents of an array.";
    case Kind::IndexCheckUnproved: return "An index check stays, since the launch's sizes do not prove it.";
    case Kind::CheckOnData: return "A check stays, since it depends on the contents of an array.";
    case Kind::CheckUnproved: return "A check stays, since the launch's sizes do not prove it.";
    case Kind::CheckedBeforeLoop: return "An index is checked once, before its loop.";
    case Kind::CheckedWithoutBranch: return "An index is checked without a branch.";
    case Kind::Spread: return "The loop carries nothing, so its iterations became items of their own.";
    case Kind::SharedFreely: return "The loop carries nothing, so the tile shares its iterations out.";
    case Kind::Reduced: return "The tile shares the loop out, and joins the parts of what it reduces.";
    case Kind::Searched: return "The tile shares the search out, and picks the find that Java would.";
    case Kind::Fed:
        return "The tile shares the loop out, and feeds what must stay in order to one thread for each item.";
    case Kind::Staged: return "The group shares this load through local memory.";
    case Kind::TransposedInMemory: return "This load is transposed in local memory, so that it is contiguous.";
    case Kind::Unrolled: return "The loop is unrolled.";
    case Kind::UnrolledForGroup: return "The loop is unrolled for this group size.";
    case Kind::UnrolledInParts: return "The loop is unrolled in parts, so that its accesses can be combined.";
    case Kind::BorderSkipped: return "Tiles away from the border skip this clamp or test.";
    case Kind::DivisionReduced: return "The division became a multiplication.";
    case Kind::Widened: return "Neighbouring elements move in one wide access.";
    case Kind::Interleaved: return "Elements a few apart move in contiguous vectors, and are dealt out in registers.";
    case Kind::TransposedInRegisters:
        return "Strided elements move in contiguous vectors, and are rearranged in registers.";
    case Kind::Privatized: return "This atomic gathers in the group first.";
    }
    return "";
}

/// Empty for what is not a part of a schedule.
std::string_view wordFor(Kind kind) {
    switch (kind) {
    case Kind::Spread: return "spread";
    case Kind::SharedFreely: return "dealt";
    case Kind::Reduced: return "reduced";
    case Kind::Searched: return "searched";
    case Kind::Fed: return "fed";
    case Kind::Staged: return "staged";
    case Kind::TransposedInMemory: return "transposed";
    case Kind::UnrolledInParts: return "unrolled";
    case Kind::BorderSkipped: return "versioned";
    case Kind::Widened: return "widened";
    case Kind::Interleaved: return "interleaved";
    case Kind::TransposedInRegisters: return "shuffled";
    case Kind::Privatized: return "privatised";
    default: return "";
    }
}

std::string whyInOrder(const Nest::Loop& loop, bool isStaged) {
    const std::string_view carries = loop.carries == Nest::Carries::Nothing     ? "it carries nothing"
                                     : loop.carries == Nest::Carries::Reduction ? "it is a reduction"
                                                                                : "it could be fed";
    const std::string reason =
        loop.obstacle.empty() ? fmt::format("{}, but this schedule does not share it out", carries) : loop.obstacle;
    return fmt::format("Each item runs the loop in order{}: {}.", isStaged ? ", in staged chunks" : "", reason);
}

}  // namespace

void noteChecks(Draft& draft) {
    const analysis::Variance variance(draft.kernel, draft.memories);
    bool hasChecks = false;
    ir::forEachNode(draft.kernel, draft.kernel.body, [&](ir::Value value) {
        const ir::Node& node = draft.kernel[value];
        if (!ir::mayFail(node.op)) return;
        hasChecks = true;
        if (node.op == Op::Fail) return draft.remark(node, Kind::MayThrow);
        const bool isOnData = variance.differs(node.args[0], analysis::Variance::kLoaded);
        if (node.op == Op::CheckIndex)
            return draft.remark(node, isOnData ? Kind::IndexCheckOnData : Kind::IndexCheckUnproved);
        draft.remark(node, isOnData ? Kind::CheckOnData : Kind::CheckUnproved);
    });
    if (!hasChecks) draft.remarks.insert({-1, Kind::NoCheckRemains});
}

std::string summaryOf(const Draft& draft) {
    std::set<std::string_view> words;
    for (const Remark& remark : draft.remarks) words.insert(wordFor(remark.kind));
    words.erase("");
    return fmt::format("{} ({})", keyOf(draft.schedule), fmt::join(words, " "));
}

std::string explanationOf(const Draft& draft, const Nest* nest) {
    // By file, then by line: a longer number is a later one.
    std::set<std::tuple<std::string, std::size_t, std::string, std::string>> lines;
    const auto add = [&](const std::string& place, std::string_view text) {
        lines.emplace(place.substr(0, place.rfind(':')), place.size(), place, text);
    };
    for (const Remark& remark : draft.remarks) add(draft.placeOf(remark.position), textOf(remark.kind));
    for (int number = 1; nest != nullptr && number < std::min<int>(std::ssize(nest->loops), kMostLoops); ++number) {
        if ((draft.schedule.shared >> number & 1) == 0 && !nest->loops[number].isRare)
            add(nest->loops[number].place, whyInOrder(nest->loops[number], (draft.schedule.staged >> number & 1) != 0));
    }
    std::string explanation = describe(draft.schedule, nest) + "\n";
    for (const auto& [file, length, place, text] : lines)
        explanation += fmt::format("{}{}{}\n", place, place.empty() ? "" : ": ", text);
    return explanation;
}

}  // namespace bytelift::schedule
