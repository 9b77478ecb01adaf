#include "ir/printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "bytelift/translator/diagnostic.hpp"
#include "ir/spelling.hpp"

namespace bytelift::ir {
namespace {

template <std::size_t Count, typename Enum>
std::string_view wordFor(const Words<Count>& words, Enum value) {
    return words.at(static_cast<std::size_t>(value));
}

/// A class file's name as one word, which is valid both as UTF-8 and as modified UTF-8.
std::string asWord(const std::string& name) {
    std::string word = printable(name);
    for (std::size_t at = 0; at < word.size(); ++at) {
        const bool startsFourBytes = static_cast<unsigned char>(word[at]) >= 0xF0;
        if (startsFourBytes || kPunctuation.find(word[at]) != std::string_view::npos)
            word.replace(at, startsFourBytes ? 4 : 1, "_");
    }
    return word;
}

/// Whether the parser would take an input of this name for something else.
bool isMisleading(const std::string& path) {
    static constexpr Words<6> kKeywords{"true", "false", "pass_id", "proof", "proved", "case"};
    return path.empty() || std::ranges::count(kKeywords, path) > 0 || path.ends_with(".length") ||
           path.ends_with(".capacity") || path.ends_with(".view") ||
           (path.find_first_of("0123456789-%^") == 0 && !path.ends_with('\''));
}

/// The names of inputs and functions. Primes tell apart those that Java spells alike.
struct ModuleNames {
    std::vector<std::string> inputs;
    std::vector<std::string> functions;

    explicit ModuleNames(const Module& module) {
        std::set<std::string> taken;
        for (const Input& input : module.interface.inputs) {
            const auto [before, after] = kInputAffixes.at(static_cast<std::size_t>(input.kind));
            std::string path = asWord(pathText(module.interface.paths, input.path));
            std::string rows;
            const bool isView = input.kind == Input::Kind::View;
            if (isView) rows = fmt::format("[{}]", input.dimension);
            for (int level = 0; !isView && level < input.dimension; ++level) rows += "[0]";
            const auto name = [&, before = before, after = after] {
                return fmt::format("{}{}{}{}", before, path, rows, after);
            };
            while (isMisleading(path) || !taken.insert(name()).second) path += '\'';
            inputs.push_back(name());
        }
        taken.clear();
        for (const Function& function : module.functions) {
            std::string name = asWord(function.name);
            while (name.empty() || !taken.insert(name).second) name += '\'';
            functions.push_back(name);
        }
    }
};

std::string literalOf(const Node& node) {
    if (node.type == Type::Bool) return node.immediate != 0 ? "true" : "false";
    if (isInteger(node.type)) return fmt::format("{}{}", node.immediate, node.type == Type::Long ? "L" : "");
    const bool isFloat = node.type == Type::Float;
    const double value = isFloat ? asFloat(node.immediate) : asDouble(node.immediate);
    if (std::isfinite(value)) return isFloat ? fmt::format("{}f", asFloat(node.immediate)) : fmt::format("{}d", value);
    if (std::isinf(value) || node.immediate == (isFloat ? kFloatNan : kDoubleNan))
        return fmt::format("{}({})", nameOf(node.type), value);
    const auto bits = static_cast<std::uint64_t>(node.immediate);
    return fmt::format("{}({:#x})", nameOf(node.type), isFloat ? static_cast<std::uint32_t>(bits) : bits);
}

/// What follows the dot in `load.aligned`.
std::string_view modifierOf(const Node& node) {
    switch (node.op) {
    case Op::Atomic: return nameOf(node.as<AtomicKind>());
    case Op::Narrow: return wordFor(kPrimitiveWords, node.immediate);
    case Op::Opaque: return wordFor(kOpacityWords, node.immediate);
    case Op::Loop: return wordFor(kLoopMarkWords, node.immediate);
    default: return isAccess(node.op) ? wordFor(kLayoutWords, node.immediate) : "";
    }
}

class Printer {
public:
    Printer(const Module& module, const ModuleNames& names, const Function& function, std::string& text)
        : module_(module), names_(names), function_(function), text_(text), numbers_(function, -1) {}

    void print(std::string_view keyword, const std::string& name) {
        text_ += fmt::format("{} {}({})", keyword, name, declarations(function_.parameters));
        if (function_.resultType != Type::Void) text_ += fmt::format(": {}", nameOf(function_.resultType));
        text_ += " {\n";
        body(function_.body, 1);
        text_ += "}\n";
    }

private:
    std::string reference(Value value) {
        const Node& node = function_[value];
        if (node.op == Op::Constant) return literalOf(node);
        if (node.op == Op::Input) return names_.inputs.at(node.immediate);
        if (node.op == Op::PassId) return std::string(nameOf(node.op));
        if (isUnplaced(node.op) && node.op != Op::Parameter)
            return fmt::format("{}({})", nameOf(node.op), node.immediate);
        if (numbers_[value] < 0) numbers_[value] = next_++;
        const std::string suffix = node.name.empty() ? "" : "." + asWord(node.name);
        return fmt::format("{}{}{}", isRegion(node.op) ? '^' : '%', numbers_[value], suffix);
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
        if (!modifierOf(node).empty()) text += fmt::format(".{}", modifierOf(node));
        if (isNumbered(node.op)) text += fmt::format("[{}]", node.immediate);
        if (node.op == Op::Store && node.lanes > 1) text += fmt::format(" x{}", node.lanes);
        if (node.op == Op::Call) text += " " + names_.functions.at(node.immediate);
        if (touchesMemory(node.op)) text += fmt::format(" @{}", node.memory);
        if (isJump(node.op) || isRegion(node.op)) text += " " + reference(isJump(node.op) ? node.owner : value);
        if (!node.carried.empty()) text += " (" + declarations(node.carried) + ") from";
        for (std::size_t at = 0; at < node.args.size(); ++at) text += (at == 0 ? " " : ", ") + reference(node.args[at]);
        if (node.proof == kAlwaysProved) text += " proved";
        if (node.proof >= 0) text += fmt::format(" proof {}", node.proof);
        if (node.op == Op::If && node.proof != kNeverProved) text += node.immediate != 0 ? " true" : " false";
        return text;
    }

    void body(const Body& nodes, int depth) {
        const std::string indent(static_cast<std::size_t>(depth) * 2, ' ');
        for (const Value value : nodes) {
            const Node& node = function_[value];
            const std::string defined = declarations(node.type == Type::Void ? node.results : std::vector{value});
            const int line = node.position < 0 ? -1 : module_.positions[node.position].frame.line;
            const std::string ending = line < 0 ? "\n" : fmt::format("  ; line {}\n", line);
            text_ += indent + defined + (defined.empty() ? "" : " = ") + operation(value);
            for (std::size_t at = 0; at < node.bodies.size(); ++at) {
                if (at < node.cases.size()) text_ += fmt::format(" case {}", fmt::join(node.cases[at], ", "));
                text_ += at > 0 && at >= node.cases.size() ? " else {" : " {";
                text_ += at == 0 ? ending : "\n";
                body(node.bodies[at], depth + 1);
                text_ += indent + "}";
            }
            text_ += node.bodies.empty() ? ending : "\n";
        }
    }

    const Module& module_;
    const ModuleNames& names_;
    const Function& function_;
    std::string& text_;
    PerValue<int> numbers_;
    int next_ = 0;
};

std::string memoryText(const Memory& memory, const ModuleNames& names) {
    const Buffer& buffer = memory.buffer;
    const bool isBuffer = memory.kind == Memory::Kind::Buffer;
    std::string text = fmt::format(
        "{} {}[{}] {}", isBuffer ? wordFor(kSpaceWords, buffer.space) : wordFor(kMemoryKindWords, memory.kind),
        wordFor(kPrimitiveWords, buffer.element), memory.length > 0 ? std::to_string(memory.length) : "",
        buffer.name.empty() ? "_" : asWord(buffer.name));
    if (buffer.kind != Buffer::Kind::Array) text += fmt::format(" {}", wordFor(kBufferKindWords, buffer.kind));
    if (buffer.mayRead) text += " read";
    if (buffer.mayWrite) text += " written";
    for (std::size_t at = 0; at < memory.lengthInputs.size(); ++at)
        text += (at == 0 ? " length " : ", ") + names.inputs.at(memory.lengthInputs[at]);
    if (!memory.table.empty()) text += fmt::format(" = {}", fmt::join(memory.table, ", "));
    return text;
}

}  // namespace

std::string print(const Module& module) {
    const ModuleNames names(module);
    std::string text = module.interface.fastMath ? "fast_math\n" : "";
    for (std::size_t at = 0; at < names.inputs.size(); ++at)
        text +=
            fmt::format("input {}: {}\n", names.inputs[at], wordFor(kPrimitiveWords, module.interface.inputs[at].type));
    for (std::size_t at = 0; at < module.memories.size(); ++at)
        text += fmt::format("memory @{} {}\n", at, memoryText(module.memories[at], names));
    for (std::size_t at = 0; at < module.functions.size(); ++at)
        Printer(module, names, module.functions[at], text).print("function", names.functions[at]);
    Printer(module, names, module.kernel, text).print("kernel", asWord(module.kernel.name));
    return text;
}

}  // namespace bytelift::ir
