#include "ir/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>
#include <tuple>

#include "bytelift/internal/nest.hpp"
#include "ir/scanner.hpp"
#include "ir/spelling.hpp"
#include "ir/verifier.hpp"
#include "support/limits.hpp"

namespace bytelift::ir {
namespace {

constexpr std::int64_t kLeastInt = std::numeric_limits<int>::min();
constexpr std::int64_t kGreatestInt = std::numeric_limits<int>::max();
constexpr int kMostLanes = 16;

/// A word such as `float[8]`, `load.aligned` or `lane(4)`, as what stands before `opening` and what it encloses.
std::pair<std::string_view, std::string_view> splitAt(std::string_view word, char opening,
                                                      std::string_view closing = "") {
    const std::size_t at = word.find(opening);
    if (at == std::string_view::npos || !word.ends_with(closing)) return {word, ""};
    return {word.substr(0, at), word.substr(at + 1, word.size() - at - 1 - closing.size())};
}

template <std::size_t Count>
std::optional<int> indexIn(const Words<Count>& words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) return std::nullopt;
    return static_cast<int>(found - words.begin());
}

template <typename Enum>
std::optional<int> indexUpTo(Enum last, std::string_view word) {
    for (int index = 0; index <= static_cast<int>(last); ++index) {
        if (nameOf(static_cast<Enum>(index)) == word) return index;
    }
    return std::nullopt;
}

template <typename Enum = int>
Enum known(const Scanner& scan, std::optional<int> index, std::string_view what, std::string_view word) {
    if (!index) scan.fail(fmt::format("there is no {} '{}'", what, word));
    return static_cast<Enum>(*index);
}

Type typeIn(Scanner& scan) {
    const std::string_view word = scan.word("a type");
    return known<Type>(scan, word == "void" ? std::nullopt : indexUpTo(Type::Double, word), "type", word);
}

template <typename Number, typename... Base>
std::optional<Number> wholly(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// libc++ has no from_chars for these.
template <typename Real>
std::optional<Real> whollyReal(const std::string& text) {
    if (text.empty() || text.starts_with('+') || text.find_first_of("xX ") != std::string::npos) return std::nullopt;
    char* end = nullptr;
    errno = 0;
    const auto value = static_cast<Real>(std::is_same_v<Real, float> ? std::strtof(text.c_str(), &end)
                                                                     : std::strtod(text.c_str(), &end));
    const bool isOutOfRange = errno == ERANGE && (value == 0 || std::isinf(value));
    return !isOutOfRange && end == text.c_str() + text.size() ? std::optional(value) : std::nullopt;
}

template <typename Real, typename Bits>
std::int64_t bitsIn(const Scanner& scan, std::string_view text, std::int64_t nan) {
    if (text == "nan") return nan;
    if (const auto bits = text.starts_with("0x") ? wholly<Bits>(text.substr(2), 16) : std::nullopt)
        return static_cast<std::make_signed_t<Bits>>(*bits);
    const std::optional<Real> value = whollyReal<Real>(std::string(text));
    if (!value) scan.fail(fmt::format("'{}' is not a {}", text, sizeof(Real) == sizeof(float) ? "float" : "double"));
    return bitsOf(*value);
}

/// The module so far, and the names that its functions may use.
struct Declared {
    Module module;
    std::map<std::string_view, int> inputs;
    std::map<std::string_view, int> functions;
    std::map<int, int> positions;  ///< By line in the Java.
};

class FunctionParser {
public:
    FunctionParser(Scanner& scan, Declared& declared) : scan_(scan), declared_(declared) {}

    /// From the parameters on.
    Function parse(std::string_view name) {
        function_.name = name;
        scan_.expect("(");
        if (scan_.peek() != ")") function_.parameters = bind(declarations(), Op::Parameter, {});
        scan_.expect(")");
        if (scan_.accept(":")) function_.resultType = typeIn(scan_);
        function_.body = body(0);
        if (const std::optional<Fault> fault = findFault(declared_.module, function_))
            Scanner::failAt(lines_.at(fault->node), fault->reason);
        return std::move(function_);
    }

private:
    struct Declaration {
        std::string_view label;
        Type type = Type::Void;
        int lanes = 1;
    };

    int lanes() {
        return scan_.peek().starts_with('x') ? static_cast<int>(scan_.numberIn(scan_.word("").substr(1), 2, kMostLanes))
                                             : 1;
    }

    std::string_view label(char sigil) {
        const std::string_view word = scan_.word("a name");
        if (word[0] != sigil) scan_.fail(fmt::format("the name '{}' must start with '{}'", word, sigil));
        return word;
    }

    std::vector<Declaration> declarations() {
        std::vector<Declaration> list;
        do {
            const std::string_view name = label('%');
            scan_.expect(":");
            list.push_back({name, typeIn(scan_), lanes()});
        } while (scan_.accept(","));
        return list;
    }

    /// `%3.sum` and `%sum` both have the name "sum".
    void define(std::string_view label, Value value) {
        if (!labels_.emplace(label, value).second) scan_.fail(fmt::format("{} is defined twice", label));
        function_[value].name = label.find_first_of("0123456789") == 1 ? splitAt(label, '.').second : label.substr(1);
    }

    std::vector<Value> bind(const std::vector<Declaration>& list, Op op, Value owner) {
        std::vector<Value> values;
        for (const auto& [label, type, lanes] : list) {
            values.push_back(function_.add(
                {.op = op, .type = type, .lanes = lanes, .immediate = owner ? std::ssize(values) : 0, .owner = owner}));
            define(label, values.back());
        }
        return values;
    }

    [[nodiscard]] Value lookUp(std::string_view label) const {
        if (!labels_.contains(label)) scan_.fail(fmt::format("{} is not defined", label));
        return labels_.at(label);
    }

    /// Interned, since passes compare values by identity.
    Value unplaced(Op op, Type type, std::int64_t immediate) {
        Value& value = unplaced_[{op, type, immediate}];
        const int lanes = op == Op::Lane ? static_cast<int>(immediate) : 1;
        if (!value) value = function_.add({.op = op, .type = type, .lanes = lanes, .immediate = immediate});
        return value;
    }

    Value real(bool isFloat, std::string_view text) {
        return isFloat ? unplaced(Op::Constant, Type::Float, bitsIn<float, std::uint32_t>(scan_, text, kFloatNan))
                       : unplaced(Op::Constant, Type::Double, bitsIn<double, std::uint64_t>(scan_, text, kDoubleNan));
    }

    Value number(std::string_view text) {
        const bool isLong = text.ends_with('L');
        const std::string_view digits = text.substr(0, text.size() - 1);
        if (text.ends_with('f') || text.ends_with('d')) return real(text.ends_with('f'), digits);
        const Type type = isLong ? Type::Long : Type::Int;
        return unplaced(Op::Constant, type,
                        scan_.numberIn(isLong ? digits : text, valuesOf(type).low, valuesOf(type).high));
    }

    Value operand() {
        const std::string_view text = scan_.term("an operand");
        if (const auto named = declared_.inputs.find(text); named != declared_.inputs.end()) {
            const Input& input = declared_.module.interface.inputs[named->second];
            return unplaced(Op::Input, computationalType(input.type), named->second);
        }
        if (text[0] == '%') return lookUp(text);
        if (text.find_first_of("-0123456789") == 0) return number(text);
        if (text == "true" || text == "false") return unplaced(Op::Constant, Type::Bool, text == "true" ? 1 : 0);
        if (text == nameOf(Op::PassId)) return unplaced(Op::PassId, Type::Int, 0);
        const auto [name, inner] = splitAt(text, '(', ")");
        if (name == "float" || name == "double") return real(name == "float", inner);
        const auto info = std::ranges::find(kOps, name, &OpInfo::name);
        if (info == kOps.end() || !isUnplaced(info->op) || info->op == Op::Constant || info->op == Op::Input ||
            info->op == Op::Parameter)
            scan_.fail(fmt::format("there is no input or launch value '{}'", text));
        const int most = info->op == Op::Lane ? kMostLanes : info->op == Op::Coordinate ? kMostAxes - 1 : 2;
        return unplaced(info->op, Type::Int, scan_.numberIn(inner, info->op == Op::Lane ? 2 : 0, most));
    }

    static std::optional<int> modifierIndex(Op op, std::string_view word) {
        if (op == Op::Atomic) return indexUpTo(AtomicKind::Xor, word);
        if (op == Op::Narrow) return indexIn(kPrimitiveWords, word);
        if (op == Op::Opaque) return indexIn(kOpacityWords, word);
        if (op == Op::Loop) return indexIn(kLoopMarkWords, word);
        if (isAccess(op)) return indexIn(kLayoutWords, word);
        return word.empty() ? std::optional(0) : std::nullopt;
    }

    /// Up to the region or the operands.
    Node operation() {
        const std::string_view word = scan_.word("an operation");
        if (const auto builtin = indexUpTo(Builtin::RemainderUnsigned, word))
            return {.op = Op::Builtin, .immediate = *builtin};
        const auto [dotted, digits] = splitAt(word, '[', "]");
        const auto [name, modifier] = splitAt(dotted, '.');
        const auto info = std::ranges::find(kOps, name, &OpInfo::name);
        if (info == kOps.end() || has(info->op, kUnplaced | kBound) || info->op == Op::Builtin)
            scan_.fail(fmt::format("there is no operation '{}'", name));
        Node node{.op = info->op, .immediate = known(scan_, modifierIndex(info->op, modifier), "operation", word)};
        if (isNumbered(node.op) == digits.empty())
            scan_.fail(fmt::format("'{}' takes {} number in brackets", name, digits.empty() ? "a" : "no"));
        if (!digits.empty()) node.immediate = scan_.numberIn(digits, node.op == Op::Compare ? -1 : 0, limits::kIrNodes);
        if (node.op == Op::Store) node.lanes = lanes();
        if (node.op == Op::Call) {
            const std::string_view callee = scan_.word("a function");
            if (!declared_.functions.contains(callee)) scan_.fail(fmt::format("there is no function '{}'", callee));
            node.immediate = declared_.functions.at(callee);
        }
        if (touchesMemory(node.op)) {
            node.memory = static_cast<int>(scan_.numberIn(label('@').substr(1), 0, kGreatestInt));
            if (node.memory >= std::ssize(declared_.module.memories))
                scan_.fail(fmt::format("there is no memory @{}", node.memory));
        }
        return node;
    }

    void operandsAndProof(Node& node) {
        if (!indexIn(Words<5>{"", "{", "case", "proof", "proved"}, scan_.peek())) {
            do node.args.push_back(operand());
            while (scan_.accept(","));
        }
        if (scan_.accept("proved")) {
            node.proof = kAlwaysProved;
        } else if (scan_.accept("proof")) {
            node.proof = static_cast<int>(scan_.numberIn(scan_.word("the proof's number"), 0, kGreatestInt));
        }
        if (node.op != Op::If || node.proof == kNeverProved) return;
        node.immediate = scan_.accept("true") ? 1 : 0;
        if (node.immediate == 0 && !scan_.accept("false")) scan_.fail("the proof of an 'if' needs 'true' or 'false'");
    }

    int position() {
        constexpr std::string_view kPrefix = "; line ";
        const std::string_view comment = scan_.comment();
        const auto line = comment.starts_with(kPrefix) ? wholly<int>(comment.substr(kPrefix.size())) : std::nullopt;
        if (!line) return -1;
        std::vector<Position>& positions = declared_.module.positions;
        const auto [entry, isNew] = declared_.positions.emplace(*line, static_cast<int>(positions.size()));
        if (isNew) positions.push_back({.frame = {.line = *line}});
        return entry->second;
    }

    /// Passes look sites up, so each gets a blank one.
    void declareSite(const Node& node) {
        if (node.op != Op::Print && node.op != Op::Report && !mayFail(node.op)) return;
        KernelInterface& kernel = declared_.module.interface;
        std::vector<Site>& sites = node.op == Op::Print ? kernel.printSites : kernel.failureSites;
        sites.resize(std::max<std::size_t>(sites.size(), node.immediate + 1));
    }

    void region(Value value, int depth) {
        Node& node = function_[value];
        define(label('^'), value);
        if (node.op == Op::Loop && scan_.accept("(")) {
            node.carried = bind(declarations(), Op::Carried, value);
            scan_.expect(")");
            scan_.expect("from");
        }
        operandsAndProof(node);
        while (node.op == Op::Switch && scan_.accept("case")) {
            std::vector<int>& keys = node.cases.emplace_back();
            do keys.push_back(static_cast<int>(scan_.numberIn(scan_.word("a case"), kLeastInt, kGreatestInt)));
            while (scan_.accept(","));
            node.bodies.push_back(body(depth + 1));
        }
        if (node.op == Op::If) node.bodies.push_back(body(depth + 1));
        if (!node.bodies.empty()) scan_.expect("else");
        node.bodies.push_back(body(depth + 1));
    }

    Value statement(int depth) {
        const std::vector<Declaration> defined =
            scan_.peek().starts_with('%') ? declarations() : std::vector<Declaration>{};
        if (!defined.empty()) scan_.expect("=");
        const Value value = function_.add(operation());
        Node& node = function_[value];
        node.position = position();
        lines_[value] = scan_.lineNumber();
        declareSite(node);
        if (isRegion(node.op)) {
            node.results = bind(defined, Op::Result, value);
            region(value, depth);
            return value;
        }
        const bool givesValue = !has(node.op, kEffect) || node.op == Op::Atomic || node.op == Op::TileMax ||
                                node.op == Op::TileAny || node.op == Op::Callee;
        if (defined.size() != (givesValue ? 1U : 0U))
            scan_.fail(fmt::format("'{}' gives {} value", nameOf(node.op), givesValue ? "one" : "no"));
        if (isJump(node.op)) node.owner = lookUp(label('^'));
        operandsAndProof(node);
        if (!givesValue) return value;
        node.type = defined[0].type;
        node.lanes = defined[0].lanes;
        define(defined[0].label, value);
        return value;
    }

    Body body(int depth) {
        if (depth > limits::kLiftedNesting + limits::kEmittedNesting) scan_.fail("regions are nested too deeply");
        scan_.expect("{");
        const int opening = scan_.lineNumber();
        Body nodes;
        while (true) {
            if (!scan_.nextLine()) Scanner::failAt(opening, "a '{' is not closed");
            if (scan_.accept("}")) break;
            nodes.push_back(statement(depth));
        }
        if (nodes.empty()) scan_.fail("a body is empty");
        return nodes;
    }

    Scanner& scan_;
    Declared& declared_;
    Function function_;
    std::map<std::string_view, Value> labels_;
    std::map<std::tuple<Op, Type, std::int64_t>, Value> unplaced_;
    std::map<Value, int> lines_;
};

class ModuleParser {
public:
    explicit ModuleParser(std::string_view text) : scan_(text) {}

    Module parse() {
        while (scan_.nextLine()) {
            const std::string_view keyword = scan_.word("a declaration");
            if (keyword == "kernel") return finishWithKernel();
            if (keyword == "fast_math") {
                module().interface.fastMath = true;
            } else if (keyword == "input") {
                input();
            } else if (keyword == "memory") {
                memory();
            } else if (keyword == "function") {
                function();
            } else {
                scan_.fail(fmt::format("there is no declaration '{}'", keyword));
            }
        }
        scan_.fail("the kernel is missing");
    }

private:
    Module& module() { return declared_.module; }

    Module finishWithKernel() {
        const std::string_view name = scan_.peek() == "(" ? "" : scan_.word("a name");
        module().kernel = FunctionParser(scan_, declared_).parse(name);
        if (scan_.nextLine()) scan_.fail("nothing may follow the kernel");
        return std::move(module());
    }

    /// The text does not say how the host reaches a value, so each path is one step.
    PathId pathNamed(std::string_view name) {
        std::vector<HostPath>& paths = module().interface.paths;
        const auto path = static_cast<PathId>(std::ranges::find(paths, name, &HostPath::name) - paths.begin());
        if (path == std::ssize(paths)) paths.push_back({.kind = HostPath::Kind::Argument, .name = std::string(name)});
        return path;
    }

    [[nodiscard]] Primitive primitiveNamed(std::string_view word) const {
        return known<Primitive>(scan_, indexIn(kPrimitiveWords, word), "primitive type", word);
    }

    void input() {
        const std::string_view name = scan_.term("a name");
        if (!declared_.inputs.emplace(name, static_cast<int>(declared_.inputs.size())).second)
            scan_.fail(fmt::format("{} is defined twice", name));
        Input input;
        std::string_view path = name;
        for (std::size_t kind = 0; kind < kInputAffixes.size(); ++kind) {
            const auto [before, after] = kInputAffixes.at(kind);
            if (!name.starts_with(before) || !name.ends_with(after)) continue;
            input.kind = static_cast<Input::Kind>(kind);
            path = name.substr(before.size(), name.size() - before.size() - after.size());
        }
        for (; input.kind == Input::Kind::Length && path.ends_with("[0]"); ++input.dimension) path.remove_suffix(3);
        if (const std::size_t open = path.rfind('[');
            input.kind == Input::Kind::View && open != std::string_view::npos) {
            std::from_chars(path.data() + open + 1, path.data() + path.size(), input.dimension);
            path = path.substr(0, open);
        }
        input.path = pathNamed(path);
        scan_.expect(":");
        input.type = primitiveNamed(scan_.word("a type"));
        module().interface.inputs.push_back(input);
    }

    void memory() {
        scan_.expect(fmt::format("@{}", module().memories.size()));
        Memory& memory = module().memories.emplace_back();
        Buffer& buffer = memory.buffer;
        const std::string_view place = scan_.word("a kind of memory");
        if (const auto space = indexIn(kSpaceWords, place)) {
            buffer.space = static_cast<Buffer::Space>(*space);
        } else {
            memory.kind = known<Memory::Kind>(scan_, indexIn(kMemoryKindWords, place), "kind of memory", place);
        }
        const auto [element, length] = splitAt(scan_.word("an array type"), '[', "]");
        buffer.element = primitiveNamed(element);
        if (!length.empty()) memory.length = scan_.numberIn(length, 1, kGreatestInt);
        buffer.name = scan_.word("a name");
        buffer.paths = {pathNamed(buffer.name)};
        if (const int kind = indexIn(kBufferKindWords, scan_.peek()).value_or(0); kind > 0) {
            buffer.kind = static_cast<Buffer::Kind>(kind);
            scan_.word("");
        }
        buffer.mayRead = scan_.accept("read");
        buffer.mayWrite = scan_.accept("written");
        for (bool more = scan_.accept("length"); more; more = scan_.accept(",")) {
            const std::string_view name = scan_.term("an input");
            if (!declared_.inputs.contains(name)) scan_.fail(fmt::format("there is no input '{}'", name));
            memory.lengthInputs.push_back(declared_.inputs.at(name));
        }
        for (bool more = scan_.accept("="); more; more = scan_.accept(","))
            memory.table.push_back(static_cast<int>(scan_.numberIn(scan_.word("a number"), kLeastInt, kGreatestInt)));
    }

    void function() {
        const std::string_view name = scan_.word("a name");
        if (declared_.functions.contains(name)) scan_.fail(fmt::format("{} is defined twice", name));
        module().functions.push_back(FunctionParser(scan_, declared_).parse(name));
        declared_.functions.emplace(name, static_cast<int>(declared_.functions.size()));
    }

    Scanner scan_;
    Declared declared_;
};

}  // namespace

Module parse(std::string_view text) {
    return ModuleParser(text).parse();
}

}  // namespace bytelift::ir
