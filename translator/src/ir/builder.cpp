#include "ir/builder.hpp"

#include <algorithm>

#include "ir/fold.hpp"
#include "support/errors.hpp"
#include "support/limits.hpp"

namespace bytelift::ir {

int lanesOf(const Function& function, const Expression& expression) {
    if (expression.op == Op::Lane) return static_cast<int>(expression.immediate);
    if (expression.op == Op::Pack) return static_cast<int>(expression.args.size());
    int lanes = 1;
    for (const Value arg : expression.args) lanes = std::max(lanes, function[arg].lanes);
    return has(expression.op, kGivesScalar) ? 1 : lanes;
}

Builder::Builder(Function& function, bool fastMath) : function_(&function), fastMath_(fastMath) {}

std::size_t Builder::Hash::operator()(const Expression& expression) const {
    constexpr std::size_t kMixer = 0x9E3779B97F4A7C15;
    std::size_t hash =
        (static_cast<std::size_t>(expression.immediate) * kMixer) ^ static_cast<std::size_t>(expression.op);
    for (const Value arg : expression.args) hash = (hash + static_cast<std::size_t>(arg.id)) * kMixer;
    return hash;
}

Value Builder::create(Node node, int scope) {
    node.position = position_;
    scopeOf_.push_back(scope);
    return function_->add(std::move(node));
}

Value Builder::append(Node node) {
    if (isUnplaced(node.op)) return create(std::move(node), 0);
    const Scope scope = stack_.back();
    const Value value = create(std::move(node), scope.id);
    (scope.region ? (*this)[scope.region].bodies.back() : function_->body).push_back(value);
    return value;
}

Value Builder::pure(Expression expression) {
    if (const Value simpler = fold(*this, expression)) return simpler;
    if (const Value same = recall(expression)) return same;
    const Value value = append({.op = expression.op,
                                .type = expression.type,
                                .lanes = lanesOf(*function_, expression),
                                .args = expression.args,
                                .immediate = expression.immediate});
    known_[std::move(expression)] = {value, scopeOf_[value.id]};
    return value;
}

Value Builder::pureLike(const Node& original, const std::vector<Value>& args) {
    const int firstNew = function_->size();
    const Value value = pure({original.op, original.type, args, original.immediate});
    Node& node = (*this)[value];
    if (original.proof != kAlwaysProved || value.id < firstNew || node.op != original.op) return value;
    // Folding turns (x + a) + b into x + (a + b).
    const auto isJoinedSum = [&](Value inner, Value added) {
        const Node& sum = (*this)[inner];
        const auto first = sum.op == Op::Add && sum.proof == kAlwaysProved ? constantOf(sum.args[1]) : std::nullopt;
        const auto second = constantOf(added);
        return first && second && node.args[0] == sum.args[0] && constantOf(node.args[1]) == *first + *second;
    };
    if (std::ranges::is_permutation(node.args, args) ||
        (node.op == Op::Add && node.type == Type::Int &&
         (isJoinedSum(args[0], args[1]) || isJoinedSum(args[1], args[0]))))
        node.proof = kAlwaysProved;
    return value;
}

Value Builder::exact(Op op, Value left, Value right) {
    return pureLike({.op = op, .type = (*this)[left].type, .proof = kAlwaysProved}, {left, right});
}

Value Builder::constant(Type type, std::int64_t bits) {
    const bool isNarrow = type == Type::Int || type == Type::Float;
    return pure({Op::Constant, type, {}, isNarrow ? static_cast<std::int32_t>(bits) : bits});
}

Value Builder::binary(Op op, Value left, Value right) {
    return pure({op, isComparison(op) ? Type::Bool : (*this)[left].type, {left, right}});
}

Value Builder::select(Value condition, Value then, Value otherwise) {
    return pure({Op::Select, (*this)[then].type, {condition, then, otherwise}});
}

Value Builder::isWithin(Value index, Value length) {
    const Type type = (*this)[index].type;
    const Value sign = constant(type, valuesOf(type).low);
    const Value flipped = binary(Op::Xor, index, sign);
    return binary(Op::Less, flipped, binary(Op::Xor, convert(length, type), sign));
}

Value Builder::narrow(Value operand, Primitive type) {
    if (byteSize(type) >= 4) return operand;
    return pure({Op::Narrow, Type::Int, {operand}, static_cast<int>(type)});
}

Value Builder::access(Node node, Value predicate) {
    if (predicate && node.op == Op::Load && (*this)[node.args[0]].lanes == 1) predicate = unary(Op::Any, predicate);
    if (predicate && truthOf(predicate) != true) node.args.push_back(predicate);
    for (const Value arg : node.args) node.lanes = std::max(node.lanes, (*this)[arg].lanes);
    return append(std::move(node));
}

Value Builder::load(int memory, Type type, Value index, Value predicate) {
    return access({.op = Op::Load, .type = type, .args = {index}, .memory = memory}, predicate);
}

void Builder::store(int memory, Value index, Value value, Value predicate) {
    access({.op = Op::Store, .args = {index, value}, .memory = memory}, predicate);
}

void Builder::barrier(int fences) {
    const Body& body = stack_.back().region ? (*this)[stack_.back().region].bodies.back() : function_->body;
    const bool follows = !body.empty() && (*this)[body.back()].op == Op::Barrier;
    (*this)[follows ? body.back() : append({.op = Op::Barrier})].immediate |= fences;
}

Value Builder::appendLike(const Node& original, std::vector<Value> args, Value owner) {
    return append({.op = original.op,
                   .type = original.type,
                   .lanes = original.lanes,
                   .args = std::move(args),
                   .immediate = original.immediate,
                   .memory = original.memory,
                   .owner = owner});
}

std::optional<bool> Builder::verdict(Op check, const std::vector<Value>& args) {
    if (check == Op::Check) return truthOf(args[0]);
    if (recall({check, Type::Void, args})) return true;
    const auto index = constantOf(args[0]);
    const auto length = constantOf(args[1]);
    if (index && length) return *index >= 0 && *index < *length;
    return std::nullopt;
}

bool Builder::check(Op check, std::vector<Value> args, std::int64_t site) {
    const std::optional<bool> passes = verdict(check, args);
    if (passes == true) return true;
    if (passes == false) {
        if (check == Op::Check) args.erase(args.begin());
        append({.op = Op::Fail, .args = std::move(args), .immediate = site});
        return false;
    }
    const Value value = append({.op = check, .args = args, .immediate = site});
    if (check == Op::Check) {
        assume(args[0], true);
    } else {
        remember({check, Type::Void, std::move(args)}, value);
    }
    return true;
}

void Builder::enter(Value region) {
    if (depth() > limits::kLiftedNesting) {
        overLimit("branches and calls are nested too deeply", kNestingAdvice);
    }
    Node& node = (*this)[region];
    node.bodies.emplace_back();
    stack_.push_back({static_cast<int>(isOpen_.size()), region});
    isOpen_.push_back(true);
    if (node.op == Op::If) assume(node.args[0], node.bodies.size() == 1);
}

void Builder::leave() {
    isOpen_[stack_.back().id] = false;
    stack_.pop_back();
}

Value Builder::addCarried(Value loop, Type type, Value initial, int lanes) {
    Node& node = (*this)[loop];
    node.args.push_back(initial);
    node.carried.push_back(
        create({.op = Op::Carried, .type = type, .lanes = lanes, .immediate = std::ssize(node.carried), .owner = loop},
               stack_.back().id));
    return node.carried.back();
}

Value Builder::addResult(Value region, Type type, int lanes) {
    Node& node = (*this)[region];
    node.results.push_back(
        create({.op = Op::Result, .type = type, .lanes = lanes, .immediate = std::ssize(node.results), .owner = region},
               stack_.back().id));
    return node.results.back();
}

bool Builder::isOpen(Value region) const {
    return std::ranges::count(stack_, region, &Scope::region) > 0;
}

std::vector<Value> Builder::enclosingConditions() const {
    std::vector<Value> conditions;
    for (const Scope& scope : stack_) {
        if (scope.region && isBranch((*this)[scope.region].op)) conditions.push_back((*this)[scope.region].args[0]);
    }
    return conditions;
}

void Builder::remember(Expression expression, Value value) {
    known_[std::move(expression)] = {value, stack_.back().id};
}

Value Builder::recall(const Expression& expression) const {
    const auto found = known_.find(expression);
    return found != known_.end() && isOpen_[found->second.scope] ? found->second.value : Value{};
}

std::pair<Expression, bool> Builder::keyOf(Value condition) const {
    const auto keyFor = [](Op op, std::vector<Value> args) {
        return Expression{Op::If, Type::Void, std::move(args), static_cast<int>(op)};
    };
    const Node& node = (*this)[condition];
    if (node.op == Op::Not) {
        auto [key, isNegation] = keyOf(node.args[0]);
        return {std::move(key), !isNegation};
    }
    if (node.op == Op::NotEqual) return {keyFor(Op::Equal, node.args), true};
    if (node.op == Op::LessOrEqual && isInteger((*this)[node.args[0]].type))
        return {keyFor(Op::Less, {node.args[1], node.args[0]}), true};
    return {isComparison(node.op) ? keyFor(node.op, node.args) : keyFor(Op::If, {condition}), false};
}

void Builder::assume(Value condition, bool truth) {
    if (truthOf(condition)) return;
    auto [key, isNegation] = keyOf(condition);
    remember(std::move(key), boolean(truth != isNegation));
    const Node& node = (*this)[condition];
    if (node.op == (truth ? Op::And : Op::Or)) {
        for (const Value part : node.args) assume(part, truth);
    }
}

std::optional<bool> Builder::truthOf(Value condition) {
    if (const auto bits = constantOf(condition)) return *bits != 0;
    const auto [key, isNegation] = keyOf(condition);
    const Value answer = recall(key);
    if (!answer) return std::nullopt;
    return ((*this)[answer].immediate != 0) != isNegation;
}

}  // namespace bytelift::ir
