//     view[((long) row * n + k) * 4 / 4]   =>   view[row * n + k]   if the view's length fits an int
//     view[(base + 8 * i) / 4]             =>   view[(base / 4 + 2 * i) * 4 / 4]   if 4 divides base
//
// Multiplying and dividing again keeps Java's wrap-around. Both go when a launch proves that there is none.
#include "ir/view_questions.hpp"
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

class IndexFactoring {
public:
    explicit IndexFactoring(ir::Module& module) : module_(module), function_(module.kernel) {}

    bool run() {
        rewrite(function_.body);
        return hasViews_;
    }

private:
    void rewrite(ir::Body& body) {
        ir::Body rewritten;
        for (const Value value : body) {
            ir::Node& node = function_[value];
            for (ir::Body& nested : node.bodies) rewrite(nested);
            if (isViewAccess(module_, node)) {
                hasViews_ = true;
                made_ = &rewritten;
                position_ = node.position;
                node.args[0] = bestIndex(node.args[0], module_.memories[node.memory].buffer);
            }
            rewritten.push_back(value);
        }
        body = std::move(rewritten);
    }

    /// An index has been checked, so an int holds it if it holds the length. A long counter is best left as it is.
    Value bestIndex(Value index, const Buffer& buffer) {
        const bool isShort =
            buffer.kind == Buffer::Kind::Array ||
            (buffer.paths.size() == 1 && !module_.interface.paths[buffer.paths[0]].inHeap() &&
             ir::isAssumed(module_.interface.assumptions,
                           ir::viewInput(buffer.paths[0], ir::ViewQuestion::IsHuge, byteSize(buffer.element)), 0));
        steps_ = 0;
        hasLongCounter_ = false;
        if (isShort || function_[index].type == Type::Int) {
            const Value narrow = as(Type::Int, index);
            if (!hasLongCounter_) return narrow;
        }
        steps_ = 0;
        return as(function_[index].type, index);
    }

    Value make(Op op, Type type, std::vector<Value> args) {
        return made_->emplace_back(
            function_.add({.op = op, .type = type, .args = std::move(args), .position = position_}));
    }

    Value number(Type type, std::int64_t value) {
        return function_.add({.op = Op::Constant,
                              .type = type,
                              .immediate = type == Type::Int ? static_cast<std::int32_t>(value) : value});
    }

    Value with(Op op, Value left, std::int64_t right) {
        const Type type = function_[left].type;
        return right == 1 ? left : make(op, type, {left, number(type, right)});
    }

    bool mayGoOn() {
        constexpr int kMostSteps = 300;
        return ++steps_ <= kMostSteps;
    }

    [[nodiscard]] bool isWidened(Value value) const {
        const ir::Node& node = function_[value];
        return node.op == Op::Convert && node.type == Type::Long && function_[node.args[0]].type == Type::Int;
    }

    /// The constant that the node multiplies its first operand by, if it does.
    [[nodiscard]] std::optional<std::int64_t> multiplierOf(const ir::Node& node) const {
        constexpr int kLongestShift = 30;
        if (node.op != Op::Multiply && node.op != Op::ShiftLeft) return std::nullopt;
        const std::optional<std::int64_t> right = function_.constantOf(node.args[1]);
        if (node.op == Op::Multiply || !right) return right;
        return *right >= 0 && *right <= kLongestShift ? std::optional(std::int64_t{1} << *right) : std::nullopt;
    }

    /// The value, or its low half.
    Value as(Type type, Value value) {
        const ir::Node& node = function_[value];
        hasLongCounter_ = hasLongCounter_ || (node.op == Op::Carried && node.type == Type::Long);
        if (node.op == Op::Constant) return number(type, node.immediate);
        if (isWidened(value) && type == Type::Int) return node.args[0];
        if (mayGoOn()) {
            if (node.op == Op::Convert && type == Type::Int && function_[node.args[0]].type == Type::Long)
                return as(type, node.args[0]);
            if (node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Multiply)
                return make(node.op, type, {as(type, node.args[0]), as(type, node.args[1])});
            if (const auto multiplier = multiplierOf(node))
                return with(Op::Multiply, as(type, node.args[0]), *multiplier);
            if (const Value simpler = node.op == Op::Divide ? division(type, node) : Value{}) return simpler;
        }
        return node.type == type ? value : make(Op::Convert, type, {value});
    }

    Value division(Type type, const ir::Node& node) {
        const std::int64_t divisor = function_.constantOf(node.args[1]).value_or(0);
        if (divisor != 2 && divisor != 4 && divisor != byteSize(Primitive::Long)) return {};
        const Value dividend = node.args[0];
        const Value factor = quotient(dividend, divisor);
        if (!factor) {
            hasLongCounter_ = hasLongCounter_ || (node.type == Type::Long && function_[dividend].op == Op::Carried);
            return type == Type::Int && isWidened(dividend) ? with(Op::Divide, function_[dividend].args[0], divisor)
                                                            : Value{};
        }
        // The wrap-around of a long changes none of the low bits, and a widened int has none.
        return type != node.type || isWidened(factor) ? as(type, factor) : wrapped(factor, divisor);
    }

    Value wrapped(Value factor, std::int64_t divisor) {
        return with(Op::Divide, with(Op::Multiply, factor, divisor), divisor);
    }

    /// A value that gives `value` when it is multiplied by `divisor`, a power of two, with wrap-around. Or none.
    Value quotient(Value value, std::int64_t divisor) {
        const ir::Node& node = function_[value];
        if (divisor == 1) return value;
        if (!mayGoOn()) return {};
        if (node.op == Op::Constant)
            return node.immediate % divisor == 0 ? number(node.type, node.immediate / divisor) : Value{};
        if (node.op == Op::Input) return isMultiple(node, divisor) ? with(Op::Divide, value, divisor) : Value{};
        if (const auto multiplier = multiplierOf(node)) {
            std::int64_t common = divisor;
            while (*multiplier % common != 0) common /= 2;
            const Value rest = quotient(node.args[0], divisor / common);
            return rest ? with(Op::Multiply, rest, *multiplier / common) : Value{};
        }
        if (isWidened(value)) {
            const Value narrow = quotient(node.args[0], divisor);
            return narrow ? make(Op::Convert, Type::Long, {wrapped(narrow, divisor)}) : Value{};
        }
        if (node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Multiply) return {};
        const Value right = quotient(node.args[1], divisor);
        if (node.op == Op::Multiply && right) return make(node.op, node.type, {node.args[0], right});
        const Value left = right || node.op == Op::Multiply ? quotient(node.args[0], divisor) : Value{};
        return left ? make(node.op, node.type, {left, right ? right : node.args[1]}) : Value{};
    }

    [[nodiscard]] bool isMultiple(const ir::Node& node, std::int64_t divisor) const {
        const Input& input = module_.interface.inputs[node.immediate];
        const auto isAssumedOf = [&](std::int64_t n) {
            return n >= divisor && ir::isAssumed(module_.interface.assumptions,
                                                 ir::viewInput(input.path, ir::ViewQuestion::IsMultiple, n), 1);
        };
        return input.kind == Input::Kind::Value && std::ranges::any_of(std::array{2, 4, 8}, isAssumedOf);
    }

    ir::Module& module_;
    ir::Function& function_;
    ir::Body* made_ = nullptr;
    int position_ = -1;
    int steps_ = 0;
    bool hasLongCounter_ = false;
    bool hasViews_ = false;
};

}  // namespace

bool isViewAccess(const ir::Module& module, const ir::Node& node) {
    if (!ir::isAccess(node.op)) return false;
    const ir::Memory& memory = module.memories[node.memory];
    // Only a view of an array indexes it by a long.
    const bool isViewed = module.kernel[node.args[0]].type == Type::Long;
    return memory.kind == ir::Memory::Kind::Buffer &&
           (memory.buffer.kind == Buffer::Kind::Direct || (memory.buffer.kind == Buffer::Kind::Array && isViewed));
}

bool factorIndices(ir::Module& module) {
    return IndexFactoring(module).run();
}

}  // namespace bytelift::passes
