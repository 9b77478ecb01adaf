#include "ir/printer.hpp"

#include <fmt/format.h>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/descriptor.hpp"

namespace bytelift::ir {
namespace {

std::string inputText(const KernelInterface& kernel, const Input& input) {
    std::string text = printable(pathText(kernel.paths, input.path));
    for (int level = 0; level < input.dimension; ++level) text += "[0]";
    switch (input.kind) {
    case Input::Kind::Length: return text + ".length";
    case Input::Kind::Capacity: return text + ".capacity";
    case Input::Kind::IsNull: return "is_null(" + text + ")";
    case Input::Kind::FirstElement: return "first_element(" + text + ")";
    case Input::Kind::Handle: return "handle(" + text + ")";
    default: return text;
    }
}

class Printer {
public:
    Printer(const Module& module, const Function& function, std::string& text)
        : module_(module), function_(function), text_(text), numbers_(function, -1) {}

    void print(std::string_view keyword) {
        text_ += fmt::format("{} {}({}) {{\n", keyword, printable(function_.name), declarations(function_.parameters));
        body(function_.body, 1);
        text_ += "}\n";
    }

private:
    std::string reference(Value value) {
        const Node& node = function_[value];
        if (node.op == Op::Constant) return literal(node);
        if (node.op == Op::Input) return inputText(module_.interface, module_.interface.inputs.at(node.immediate));
        if (node.op == Op::Pass) return std::string(nameOf(node.op));
        if (isUnplaced(node.op) && node.op != Op::Parameter)
            return fmt::format("{}({})", nameOf(node.op), node.immediate);
        if (numbers_[value] < 0) numbers_[value] = next_++;
        const std::string suffix = node.name.empty() ? "" : "." + printable(node.name);
        return fmt::format("{}{}{}", isRegion(node.op) ? '^' : '%', numbers_[value], suffix);
    }

    static std::string literal(const Node& node) {
        switch (node.type) {
        case Type::Bool: return node.immediate != 0 ? "true" : "false";
        case Type::Long: return fmt::format("{}L", node.immediate);
        case Type::Float: return fmt::format("{}f", asFloat(node.immediate));
        case Type::Double: return fmt::format("{}d", asDouble(node.immediate));
        default: return fmt::format("{}", node.immediate);
        }
    }

    std::string declarations(const std::vector<Value>& values) {
        std::string text;
        for (const Value value : values) {
            const Node& node = function_[value];
            text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", reference(value), nameOf(node.type));
            if (node.lanes > 1) text += fmt::format(" x{}", node.lanes);
        }
        return text;
    }

    std::string operation(Value value) {
        const Node& node = function_[value];
        std::string text(node.op == Op::Builtin ? nameOf(node.as<Builtin>()) : nameOf(node.op));
        if (node.op == Op::Atomic) text += fmt::format(".{}", nameOf(node.as<AtomicKind>()));
        if (node.op == Op::Narrow) text += "." + classfile::sourceName(classfile::descriptorOf(node.as<Primitive>()));
        if (node.op == Op::Compare || node.op == Op::Barrier || node.op == Op::Print || mayFail(node.op) ||
            node.op == Op::Report || node.op == Op::Extract)
            text += fmt::format("[{}]", node.immediate);
        if (node.op == Op::Call) text += " " + printable(module_.functions.at(node.immediate).name);
        if (touchesMemory(node.op)) text += fmt::format(" @{}", node.memory);
        if (isJump(node.op) || isRegion(node.op)) text += " " + reference(isJump(node.op) ? node.owner : value);
        if (!node.carried.empty()) text += " (" + declarations(node.carried) + ") from";
        for (std::size_t at = 0; at < node.args.size(); ++at) text += (at == 0 ? " " : ", ") + reference(node.args[at]);
        if (node.proof == kAlwaysProved) text += " proved";
        if (node.proof >= 0) text += fmt::format(" proof {}", node.proof);
        return text;
    }

    void body(const Body& nodes, int depth) {
        const std::string indent(static_cast<std::size_t>(depth) * 2, ' ');
        for (const Value value : nodes) {
            const Node& node = function_[value];
            const std::string defined = declarations(node.type == Type::Void ? node.results : std::vector{value});
            text_ += indent + defined + (defined.empty() ? "" : " = ") + operation(value);
            for (std::size_t at = 0; at < node.bodies.size(); ++at) {
                if (at < node.cases.size()) text_ += fmt::format(" case {}", fmt::join(node.cases[at], ", "));
                text_ += at > 0 && at >= node.cases.size() ? " else {\n" : " {\n";
                body(node.bodies[at], depth + 1);
                text_ += indent + "}";
            }
            const int line = node.position < 0 ? -1 : module_.positions[node.position].frame.line;
            text_ += line < 0 || isRegion(node.op) ? "\n" : fmt::format("  ; line {}\n", line);
        }
    }

    const Module& module_;
    const Function& function_;
    std::string& text_;
    PerValue<int> numbers_;
    int next_ = 0;
};

}  // namespace

std::string print(const Module& module) {
    std::string text;
    for (std::size_t at = 0; at < module.memories.size(); ++at) {
        const Memory& memory = module.memories[at];
        const char* space = memory.kind == Memory::Kind::Private ? "private"
                            : memory.kind == Memory::Kind::Table ? "table"
                            : memory.isLocal()                   ? "local"
                                                                 : "global";
        text += fmt::format("memory @{} {} {}[{}] {}\n", at, space,
                            classfile::sourceName(classfile::descriptorOf(memory.buffer.element)),
                            memory.length > 0 ? std::to_string(memory.length) : "", printable(memory.buffer.name));
    }
    for (const Function& function : module.functions) Printer(module, function, text).print("function");
    Printer(module, module.kernel, text).print("kernel");
    return text;
}

}  // namespace bytelift::ir
