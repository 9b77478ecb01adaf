#include "variant/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/dependence.hpp"
#include "bytelift/interface/tiling.hpp"
#include "opencl/names.hpp"

namespace bytelift::variant {

using ir::Op;

void noteChecks(Draft& draft) {
    const ir::Function& kernel = draft.kernel;
    const ir::PerValue<bool> isLoaded =
        analysis::findDependents(kernel, [](const ir::Node& node) { return ir::touchesMemory(node.op); });
    bool hasChecks = false;
    ir::forEachNode(kernel, kernel.body, [&](ir::Value value) {
        const ir::Node& node = kernel[value];
        if (!ir::mayFail(node.op)) return;
        hasChecks = true;
        if (node.op == Op::Fail) return draft.remark(node, "This may throw.");
        draft.remark(node, fmt::format("{} stays, since {}.", node.op == Op::CheckIndex ? "An index check" : "A check",
                                       isLoaded[node.args[0]] ? "it depends on the contents of an array"
                                                              : "the launch's sizes do not prove it"));
    });
    if (!hasChecks) draft.remarks.emplace(-1, "No check remains.");
}

std::string explanationOf(const Draft& draft, const std::vector<ir::Position>& positions) {
    std::set<std::tuple<std::string, int, std::string>> lines;
    for (const auto& [position, text] : draft.remarks) {
        const JavaFrame frame = position < 0 ? JavaFrame{} : positions[position].frame;
        lines.emplace(opencl::commentFrom(frame.file), frame.line, text);
    }
    std::string explanation = describe(draft.tiling) + "\n";
    for (const auto& [file, line, text] : lines)
        explanation += line < 0 ? text + "\n" : fmt::format("{}:{}: {}\n", file, line, text);
    return explanation;
}

}  // namespace bytelift::variant
