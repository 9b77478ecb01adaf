#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/ir.hpp"

namespace bytelift::ir {

/// A pure operation before it has a node.
struct Expression {
    Op op = Op::Constant;
    Type type = Type::Void;
    std::vector<Value> args;
    std::int64_t immediate = 0;

    bool operator==(const Expression&) const = default;
};

int lanesOf(const Function& function, const Expression& expression);

/// Appends to a function. Pure operations are folded and numbered as they come, so each is computed once.
class Builder {
public:
    Builder(Function& function, bool fastMath);

    [[nodiscard]] Function& function() const { return *function_; }
    Node& operator[](Value value) const { return (*function_)[value]; }
    [[nodiscard]] std::optional<std::int64_t> constantOf(Value value) const { return function_->constantOf(value); }
    [[nodiscard]] bool fastMath() const { return fastMath_; }
    void setPosition(int position) { position_ = position; }

    Value pure(Expression expression);
    /// Like pure(), but keeps the no-overflow proof of `original` if folding gives a new node with the same operands.
    Value pureLike(const Node& original, const std::vector<Value>& args);
    Value constant(Type type, std::int64_t bits);
    Value integer(std::int64_t value) { return constant(Type::Int, value); }
    Value boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
    Value unary(Op op, Value operand) { return pure({op, (*this)[operand].type, {operand}}); }
    Value binary(Op op, Value left, Value right);
    /// For integer arithmetic that is known not to overflow.
    Value exact(Op op, Value left, Value right);
    Value launchValue(Op op, int dimension) { return pure({op, Type::Int, {}, dimension}); }
    Value select(Value condition, Value then, Value otherwise);
    Value convert(Value operand, Type type) { return pure({Op::Convert, type, {operand}}); }
    Value both(Value first, Value second) { return binary(Op::And, first, second); }
    Value either(Value first, Value second) { return binary(Op::Or, first, second); }
    /// `times * factor + plus`, for ints that are known not to overflow.
    Value scaled(Value times, std::int64_t factor, Value plus) {
        return exact(Op::Add, exact(Op::Multiply, times, integer(factor)), plus);
    }
    /// `0 <= index && index < length`, as the one unsigned comparison that drivers recognise.
    Value isWithin(Value index, Value length);
    Value opaque(Value operand, Opacity opacity) {
        return pure({Op::Opaque, (*this)[operand].type, {operand}, static_cast<int>(opacity)});
    }
    Value extract(Value vector, int lane) { return pure({Op::Extract, (*this)[vector].type, {vector}, lane}); }
    Value narrow(Value operand, Primitive type);
    Value equals(Value operand, std::int64_t number) {
        return binary(Op::Equal, operand, constant((*this)[operand].type, number));
    }

    Value append(Node node);
    /// For a node that is neither pure nor a region.
    Value appendLike(const Node& original, std::vector<Value> args, Value owner = {});
    Value load(int memory, Type type, Value index, Value predicate = {});
    void store(int memory, Value index, Value value, Value predicate = {});
    /// Merges with the previous node if that is a barrier too.
    void barrier(int fences);
    /// Whether a Check or CheckIndex is sure to pass or sure to fail here.
    std::optional<bool> verdict(Op check, const std::vector<Value>& args);
    /// Appends the check, or a Fail if it is sure to fail. Returns whether control goes on.
    bool check(Op check, std::vector<Value> args, std::int64_t site);

    Value open(Op region, std::vector<Value> args = {}) { return append({.op = region, .args = std::move(args)}); }
    /// Starts the next body of `region`.
    void enter(Value region);
    void leave();
    Value addCarried(Value loop, Type type, Value initial, int lanes = 1);
    Value addResult(Value region, Type type, int lanes = 1);
    Value jump(Op op, Value region, std::vector<Value> args = {}) {
        return append({.op = op, .args = std::move(args), .owner = region});
    }
    [[nodiscard]] int depth() const { return static_cast<int>(stack_.size()); }
    [[nodiscard]] bool isVisible(Value value) const { return isOpen_[scopeOf_[value.id]]; }
    [[nodiscard]] bool isOpen(Value region) const;
    /// The conditions of the enclosing Ifs and the selectors of the enclosing Switches.
    [[nodiscard]] std::vector<Value> enclosingConditions() const;

    /// What these two record holds for the rest of the current body.
    void assume(Value condition, bool truth);
    void remember(Expression expression, Value value);
    std::optional<bool> truthOf(Value condition);
    [[nodiscard]] Value recall(const Expression& expression) const;

private:
    struct Scope {
        int id = 0;
        Value region;
    };
    struct Known {
        Value value;
        int scope = 0;
    };
    struct Hash {
        std::size_t operator()(const Expression& expression) const;
    };
    Value create(Node node, int scope);
    Value access(Node node, Value predicate);
    /// One key for a condition and its negation, and whether `condition` is the negation.
    [[nodiscard]] std::pair<Expression, bool> keyOf(Value condition) const;

    Function* function_;
    bool fastMath_;
    int position_ = -1;
    std::vector<Scope> stack_{{}};
    std::vector<bool> isOpen_{true};
    std::vector<int> scopeOf_;
    std::unordered_map<Expression, Known, Hash> known_;
};

}  // namespace bytelift::ir
