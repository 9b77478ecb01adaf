#include "analysis/accesses.hpp"

#include <algorithm>
#include <set>

namespace bytelift::analysis {

using ir::AtomicKind;
using ir::Node;
using ir::Op;
using ir::Value;

namespace {

constexpr int kDeepestAtom = 4;
constexpr std::int64_t kWidestAlignment = 16;

}  // namespace

Accesses::Accesses(const ir::Function& function, const std::vector<ir::Memory>& memories, const Variance& variance)
    : function_(function),
      memories_(memories),
      variance_(variance),
      jumps_(function),
      forms_(function, AffineForms::Widening::Always) {}

std::int64_t Accesses::strideAlongAxis(Value index, int axis) {
    const auto isMover = [&](Value atom) { return function_[atom].op == Op::Coordinate; };
    return stride(index, isMover, axisBit(axis), kDeepestAtom);
}

std::int64_t Accesses::strideAlongLoop(Value index, const CountedLoop& loop) {
    const std::int64_t each = stride(
        index, [&](Value atom) { return atom == loop.counter; }, loopBit(variance_.numberOf(loop.loop)), kDeepestAtom);
    return each >= kFarStride ? each : std::clamp(each * loop.step, -kFarStride, kFarStride);
}

std::int64_t Accesses::stride(Value value, const std::function<bool(Value)>& isMover, Causes cause, int depth) {
    const auto moves = [&](Value each) { return variance_.differs(each, cause); };
    const auto strideOfAtom = [&](Value atom) {
        if (isMover(atom)) return std::int64_t{1};
        const Node& node = function_[atom];
        std::span<const Value> operands = node.args;
        if (node.op == Op::Carried) operands = std::span(function_[node.owner].args).subspan(node.immediate, 1);
        if (node.op == Op::Select) operands = operands.subspan(1);
        const bool shrinks = ir::has(node.op, ir::kDivision) || node.op == Op::And || node.op == Op::ShiftRight ||
                             node.op == Op::ShiftRightUnsigned;
        const bool passesOn = shrinks
                                  ? !moves(operands[1])
                                  : node.op == Op::Carried || node.op == Op::Select || ir::has(node.op, ir::kExtreme);
        const auto moving = std::ranges::find_if(operands, moves);
        if (depth == 0 || !passesOn || moving == operands.end()) return kUnknownStride;
        const std::int64_t inner = stride(*moving, isMover, cause, depth - 1);
        const std::int64_t divisor = node.op == Op::Divide ? function_.constantOf(operands[1]).value_or(1) : 1;
        return inner >= kFarStride || divisor < 2 ? inner : std::max<std::int64_t>(inner / divisor, 1);
    };
    const Affine& form = forms_.of(value);
    std::int64_t sum = 0;
    bool isFar = false;
    for (const Value atom : form.atoms()) {
        if (!moves(atom)) continue;
        const Affine factor = form.strideOf(atom);
        const std::int64_t each = strideOfAtom(atom);
        if (each == kUnknownStride || factor.hasAtom(moves)) return kUnknownStride;
        isFar = isFar || each == kFarStride || !factor.constant();
        sum += each * factor.constant().value_or(0);
    }
    return isFar || std::abs(sum) >= kFarStride ? kFarStride : sum;
}

bool Accesses::isFetchable(Value value, const CountedLoop* loop) const {
    int budget = 200;
    return isFetchable(value, loop, budget);
}

bool Accesses::isFetchable(Value value, const CountedLoop* loop, int& budget) const {
    const Node& node = function_[value];
    if (--budget < 0 || variance_.differs(value, Variance::kWritten)) return false;
    if (node.op == Op::Coordinate || (loop != nullptr && value == loop->counter)) return true;
    if (!variance_.differs(value, kAllAxes) && (loop == nullptr || !loop->inside.contains(value))) return true;
    const bool isRepeatable =
        ir::isPure(node.op) || (node.op == Op::Load && memories_[node.memory].kind == ir::Memory::Kind::Buffer);
    return isRepeatable && std::ranges::all_of(node.args, [&](Value arg) { return isFetchable(arg, loop, budget); });
}

std::int64_t Accesses::alignmentOf(const Affine& form, std::int64_t ofLaunchValue) {
    constexpr int kDeepest = 6;
    return alignmentOf(form, ofLaunchValue, kDeepest);
}

std::int64_t Accesses::alignmentOf(const Affine& form, std::int64_t ofLaunchValue, int depth) {
    std::int64_t least = kWidestAlignment;
    for (const auto& [product, coefficient] : form.terms) {
        std::int64_t term = coefficient & -coefficient;
        for (const Value atom : product)
            term *= term < least && depth > 0 ? alignmentOfAtom(atom, ofLaunchValue, depth - 1) : 1;
        least = std::min(least, term);
    }
    return least;
}

std::int64_t Accesses::alignmentOfAtom(Value atom, std::int64_t ofLaunchValue, int depth) {
    const Node& node = function_[atom];
    const auto of = [&](Value value) { return alignmentOf(forms_.of(value), ofLaunchValue, depth); };
    if (node.op == Op::Input || node.op == Op::GlobalSize) return ofLaunchValue;
    if (node.op == Op::Constant) return alignmentOf(Affine::number(node.immediate % kWidestAlignment), 1, 0);
    if (node.op == Op::And) return std::max(of(node.args[0]), of(node.args[1]));
    if (ir::has(node.op, ir::kExtreme)) return std::min(of(node.args[0]), of(node.args[1]));
    if (node.op == Op::Select) return std::min(of(node.args[1]), of(node.args[2]));
    if (node.op != Op::Carried) return 1;
    const std::optional<Affine> step = stepOf(function_, jumps_, forms_, atom);
    return step ? std::min(of(function_[node.owner].args[node.immediate]), alignmentOf(*step, ofLaunchValue, depth))
                : 1;
}

std::optional<Distance> Accesses::distanceBetween(const Affine& first, const Affine& second, Value subject,
                                                  const std::function<bool(Value)>& isFixed) const {
    const auto differs = [&](Value atom) { return variance_.of(atom) != 0; };
    Distance distance{{{subject, first.strideOf(subject)}}};
    if (distance.terms[0].stride.terms != second.strideOf(subject).terms) return std::nullopt;
    std::array rest{first.substituted(subject, {}), second.substituted(subject, {})};
    for (const Value atom : rest[0].atoms()) {
        if (isFixed(atom)) continue;
        const Affine stride = rest[0].strideOf(atom);
        // The counters of two loops in a row can play the same part.
        const std::vector<Value> others = rest[1].atoms();
        const auto partner = std::ranges::find_if(
            others, [&](Value other) { return !isFixed(other) && rest[1].strideOf(other).terms == stride.terms; });
        if (partner == others.end()) return std::nullopt;
        distance.terms.push_back({atom, stride, *partner});
        rest = {rest[0].substituted(atom, {}), rest[1].substituted(*partner, {})};
    }
    distance.offset = rest[0].minus(rest[1]);
    const bool isKnownAtLaunch =
        !distance.offset.hasAtom(differs) &&
        std::ranges::none_of(distance.terms, [&](const Distance::Term& term) { return term.stride.hasAtom(differs); });
    return isKnownAtLaunch ? std::optional(std::move(distance)) : std::nullopt;
}

/// For `a[i * n + j]` and `a[j * n + i]`: if no two pairs (i, j) have one index, they meet only where both j are i.
std::optional<Distance> Accesses::mirrorDistance(const Affine& first, const Affine& second, Value subject,
                                                 const std::function<bool(Value)>& isFixed) const {
    const auto differs = [&](Value atom) { return variance_.of(atom) != 0; };
    if (first.hasAtom([&](Value atom) { return atom != subject && !isFixed(atom); })) return std::nullopt;
    const Affine along = first.strideOf(subject);
    for (const Value partner : first.atoms()) {
        const Affine across = first.strideOf(partner);
        if (partner == subject || along.hasAtom(differs) || across.hasAtom(differs)) continue;
        const Affine exchange = Affine::atom(partner).minus(Affine::atom(subject));
        if (first.plus(along.minus(across).times(exchange)).terms == second.terms)
            return Distance{{{subject, along, partner}, {partner, across, subject}}};
    }
    return std::nullopt;
}

std::optional<std::vector<Distance>> Accesses::distancesAcross(const ir::Body& nodes, Value subject,
                                                               const std::function<bool(Value)>& isFixed, bool fastMath,
                                                               const std::set<int>& ignored) {
    constexpr std::size_t kMostPairs = 200;
    const std::map<int, AtomicKind> accumulators = findAccumulators(function_, nodes, fastMath);
    std::map<int, std::set<Value>> stored;
    std::map<int, std::set<Value>> touched;
    bool isOrdered = false;
    ir::forEachNode(function_, nodes, [&](Value value) {
        const Node& node = function_[value];
        if (!ir::touchesMemory(node.op) || accumulators.contains(node.memory) || ignored.contains(node.memory)) return;
        isOrdered = isOrdered || !ir::isAccess(node.op);
        if (node.op == Op::Store) stored[node.memory].insert(node.args[0]);
        if (ir::isAccess(node.op)) touched[node.memory].insert(node.args[0]);
    });
    if (isOrdered) return std::nullopt;
    std::vector<Distance> distances;
    for (const auto& [memory, stores] : stored) {
        for (const Value store : stores) {
            for (const Value other : touched[memory]) {
                std::optional<Distance> distance =
                    distanceBetween(forms_.of(store), forms_.of(other), subject, isFixed);
                if (!distance) distance = mirrorDistance(forms_.of(store), forms_.of(other), subject, isFixed);
                if (!distance || distance->terms[0].stride.terms.empty() || distances.size() == kMostPairs)
                    return std::nullopt;
                distances.push_back(std::move(*distance));
            }
        }
    }
    return distances;
}

std::map<int, AtomicKind> findAccumulators(const ir::Function& function, const ir::Body& nodes, bool fastMath) {
    std::map<int, AtomicKind> kinds;
    std::set<int> spoiled;
    ir::forEachNode(function, nodes, [&](Value value) {
        const Node& node = function[value];
        for (const Value arg : node.args) {
            if (function[arg].op == Op::Atomic) spoiled.insert(function[arg].memory);
        }
        if (!ir::touchesMemory(node.op)) return;
        const auto kind = node.as<AtomicKind>();
        const bool commutes = node.op == Op::Atomic && kind != AtomicKind::Get && kind != AtomicKind::Exchange &&
                              kind != AtomicKind::CompareAndExchange &&
                              (kind != AtomicKind::Add || ir::isInteger(node.type) || fastMath);
        if (!commutes || kinds.try_emplace(node.memory, kind).first->second != kind) spoiled.insert(node.memory);
    });
    std::erase_if(kinds, [&](const auto& entry) { return spoiled.contains(entry.first); });
    return kinds;
}

}  // namespace bytelift::analysis
