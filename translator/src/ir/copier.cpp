#include "ir/copier.hpp"

#include <algorithm>

namespace bytelift::ir {

Copier::Copier(const Function& old, bool fastMath) : old_(old), build_(fresh_, fastMath), copyOf_(old) {
    fresh_.name = old.name;
    fresh_.resultType = old.resultType;
    fresh_.staysOutOfLine = old.staysOutOfLine;
    for (const Value parameter : old.parameters)
        fresh_.parameters.push_back(copyOf_[parameter] = build_.append(old[parameter]));
}

Function Copier::run() {
    rewriteBody();
    return std::move(fresh_);
}

bool Copier::copy(Nodes nodes) {
    return std::ranges::all_of(nodes, [&](Value value) {
        build_.setPosition(old_[value].position);
        return rewrite(value);
    });
}

bool Copier::copyNode(Value value) {
    const Node& node = old_[value];
    Values args = lookUp(node.args);
    if (isRegion(node.op)) return copyRegion(value, args);
    if (isPure(node.op)) {
        define(value, build_.pureLike(node, args));
        return true;
    }
    const Value target = node.owner ? copyOf_[node.owner] : Value{};
    if (node.op == Op::Break) completing_.insert(target);
    define(value, build_.appendLike(node, std::move(args), target));
    return !isExit(node.op);
}

bool Copier::copyRegion(Value value, const Values& args) {
    const Node& node = old_[value];
    const Value region = copyOf_[value] = build_.open(node.op, node.op == Op::Loop ? Values{} : args);
    build_[region].cases = node.cases;
    build_[region].immediate = node.immediate;
    for (const Body& body : node.bodies) {
        build_.enter(region);
        for (std::size_t at = 0; at < node.carried.size(); ++at)
            define(node.carried[at],
                   build_.addCarried(region, old_[node.carried[at]].type, args[at], old_[node.carried[at]].lanes));
        if (node.op == Op::Loop) openLoop(value, region);
        copy(body);
        build_.leave();
    }
    for (const Value result : node.results)
        define(result, build_.addResult(region, old_[result].type, old_[result].lanes));
    return completing_.contains(region);
}

Value Copier::lookUp(Value value) {
    const Node& node = old_[value];
    if (!copyOf_[value]) define(value, build_.pure({node.op, node.type, {}, node.immediate}));
    return copyOf_[value];
}

Values Copier::lookUp(const Values& values) {
    Values copies;
    copies.reserve(values.size());
    for (const Value value : values) copies.push_back(lookUp(value));
    return copies;
}

void Copier::define(Value value, Value copy) {
    copyOf_[value] = copy;
    if (!isRegion(old_[value].op)) build_[copy].suggestName(old_[value].name);
}

void Copier::define(const Values& values, const Values& copies) {
    for (std::size_t at = 0; at < values.size(); ++at) define(values[at], copies[at]);
}

Value Copier::recompute(Value value, std::map<Value, Value>& bound, const std::function<bool(Value)>& varies,
                        bool keepsProofs) {
    if (const auto known = bound.find(value); known != bound.end()) return known->second;
    const Node& node = old_[value];
    if (!(isPure(node.op) || node.op == Op::Load) || !varies(value)) return lookUp(value);
    Values args;
    for (const Value arg : node.args) args.push_back(recompute(arg, bound, varies, keepsProofs));
    if (node.op == Op::Load) return bound[value] = build_.appendLike(node, std::move(args));
    return bound[value] =
               keepsProofs ? build_.pureLike(node, args) : build_.pure({node.op, node.type, args, node.immediate});
}

void Copier::breakUnless(Value condition, Value region, const Values& results) {
    const Value test = build_.open(Op::If, {condition});
    build_.enter(test);
    build_.jump(Op::Break, test);
    build_.leave();
    build_.enter(test);
    build_.jump(Op::Break, region, results);
    build_.leave();
}

Values Copier::buildLoop(const Values& initial, const std::function<Value(const Values&)>& goesOn,
                         const std::function<Values(const Values&)>& advance, LoopMark mark) {
    const Value block = build_.open(Op::Block);
    build_.enter(block);
    const Value loop = build_.open(Op::Loop);
    build_[loop].immediate = static_cast<int>(mark);
    build_.enter(loop);
    Values state;
    for (const Value first : initial) state.push_back(build_.addCarried(loop, build_[first].type, first));
    breakUnless(goesOn(state), block, state);
    build_.jump(Op::Continue, loop, advance(state));
    build_.leave();
    build_.leave();
    for (Value& last : state) last = build_.addResult(block, build_[last].type);
    return state;
}

Values Copier::buildCountedLoop(Value count, const Values& initial,
                                const std::function<Values(Value, const Values&)>& advance, LoopMark mark) {
    Values state = initial;
    state.push_back(build_.integer(0));
    state = buildLoop(
        state, [&](const Values& now) { return build_.binary(Op::Less, now.back(), count); },
        [&](const Values& now) {
            Values next = advance(now.back(), {now.begin(), now.end() - 1});
            next.push_back(build_.exact(Op::Add, now.back(), build_.integer(1)));
            return next;
        },
        mark);
    state.pop_back();
    return state;
}

void Copier::buildIf(Value condition, const std::function<bool()>& then) {
    const Value test = build_.open(Op::If, {condition});
    build_.enter(test);
    if (then()) build_.jump(Op::Break, test);
    build_.leave();
    build_.enter(test);
    build_.jump(Op::Break, test);
    build_.leave();
}

Values Copier::buildGuarded(Value condition, const std::function<Values()>& then) {
    if (build_.truthOf(condition) == true) return then();
    const Value test = build_.open(Op::If, {condition});
    build_.enter(test);
    Values values = then();
    build_.jump(Op::Break, test, values);
    build_.leave();
    build_.enter(test);
    for (Value& each : values) each = build_.constant(build_[each].type, 0);
    build_.jump(Op::Break, test, values);
    build_.leave();
    for (Value& each : values) each = build_.addResult(test, build_[each].type);
    return values;
}

}  // namespace bytelift::ir
