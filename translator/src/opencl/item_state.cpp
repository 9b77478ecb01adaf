#include "opencl/item_state.hpp"

#include <fmt/format.h>

#include <set>

namespace bytelift::opencl {
namespace {

// A subroutine that asked for its ids itself would be expanded at each call by PoCL.
constexpr std::string_view kFailInSubroutine =
    R"(__attribute__((noinline)) bool record_failure_of(private item_state* item, int site, long first, long second) {
    return record_failure(item->failure_record, site, item->pass_id, item->own_x, item->own_y, item->own_z, first, second);
}

)";

}  // namespace

void ItemState::unpack(const ir::Body& body, Lines& lines) {
    const ir::Function& kernel = module_.kernel;
    std::map<std::string, std::string> used;
    std::set<ir::Value> own;
    ir::forEachNode(kernel, body, [&](ir::Value value) {
        const ir::Node& node = kernel[value];
        // A pure node that nothing uses is not printed, and its operands may have no variable.
        if (ir::isPure(node.op) && !expressions_.isUsed(value)) return;
        for (const ir::Value arg : node.args) {
            if (kernel[arg].op != ir::Op::Constant && !own.contains(arg))
                used[expressions_.text(arg)] = expressions_.typeName(arg);
        }
        own.insert(value);
        own.insert(node.results.begin(), node.results.end());
        own.insert(node.carried.begin(), node.carried.end());
        if (ir::touchesMemory(node.op) && module_.memories[node.memory].kind != ir::Memory::Kind::Table)
            used[symbols_.memories[node.memory]] = symbols_.pointerTypes[node.memory];
    });
    for (const auto& [name, type] : used) lines.add(fmt::format("{0} {1} = item_pointer->{1};", type, name));
    types_.merge(used);
}

std::string ItemState::failure(std::int64_t site, const std::string& first, const std::string& second) {
    symbols_.helpers.useFailure();
    recordsFailures_ = true;
    types_.insert({{"failure_record", "volatile global int*"}, {"pass_id", "int"}});
    return fmt::format("record_failure_of(item_pointer, {}, {}, {})", site, first, second);
}

void ItemState::pack(Lines& lines) const {
    lines.add("item_state item_itself = {get_global_id(0), get_global_id(1), get_global_id(2)};");
    for (const auto& [name, type] : types_) lines.add(fmt::format("item_itself.{0} = {0};", name));
    lines.add(fmt::format("{} = &item_itself;", kParameter));
}

std::string ItemState::declarations() const {
    std::string text = "typedef struct {\n    int own_x, own_y, own_z;\n";
    for (const auto& [name, type] : types_) text += fmt::format("    {} {};\n", type, name);
    return text.append("} item_state;\n\n").append(recordsFailures_ ? kFailInSubroutine : "");
}

}  // namespace bytelift::opencl
