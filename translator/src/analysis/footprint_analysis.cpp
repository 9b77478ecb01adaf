#include "analysis/footprint_analysis.hpp"

#include <algorithm>

#include "analysis/index_arithmetic.hpp"
#include "analysis/index_ranges.hpp"
#include "analysis/sure_stores.hpp"

namespace bytelift::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Calls `visit` with a reference to each range that the interface names.
template <typename Visit>
void forEachRoot(ir::Module& module, Visit visit) {
    std::ranges::for_each(module.interface.proofs, visit);
    std::ranges::for_each(module.interface.failures, visit);
    for (Gap& gap : module.interface.gaps) visit(gap.reached);
    for (ir::Memory& memory : module.memories) {
        for (RangeId* range : {&memory.buffer.read, &memory.buffer.written, &memory.buffer.localLength}) {
            if (*range >= 0) visit(*range);
        }
        for (SureStore& store : memory.buffer.sureStores) {
            visit(store.base);
            for (SureStore::Axis& axis : store.axes) {
                visit(axis.stride);
                visit(axis.steps);
            }
        }
    }
}

/// The host runs the program for every launch, so it keeps only the steps that something reads.
void keepUsedSteps(ir::Module& module, std::vector<RangeStep> steps) {
    std::vector<bool> isUsed(steps.size());
    forEachRoot(module, [&](RangeId& range) { isUsed[range] = true; });
    for (auto at = std::ssize(steps) - 1; at >= 0; --at) {
        for (const RangeId operand : {steps[at].left, steps[at].right}) {
            if (isUsed[at] && operand >= 0) isUsed[operand] = true;
        }
    }
    std::vector<RangeId> renumbered(steps.size(), -1);
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (!isUsed[at]) continue;
        for (RangeId* operand : {&steps[at].left, &steps[at].right}) {
            if (*operand >= 0) *operand = renumbered[*operand];
        }
        renumbered[at] = static_cast<RangeId>(module.interface.ranges.size());
        module.interface.ranges.push_back(steps[at]);
    }
    forEachRoot(module, [&](RangeId& range) { range = renumbered[range]; });
}

class FootprintAnalysis {
public:
    explicit FootprintAnalysis(ir::Module& module)
        : module_(module),
          function_(module.kernel),
          conditions_(function_),
          jumps_(function_),
          variance_(function_, module.memories),
          ranges_(module, conditions_, jumps_, program_),
          indices_(function_, conditions_, variance_, ranges_, program_),
          isIndexArithmetic_(findIndexArithmetic(function_, jumps_)) {}

    void run() {
        ir::forEachNode(function_, function_.body, [&](Value value) {
            if (ir::touchesMemory(function_[value].op)) recordAccess(value);
            if (const RangeId violation = violationOf(value); violation >= 0)
                obligations_.emplace_back(value, violation);
            if (const auto scaled = asCancellingDivision(function_, value); scaled && isIndexArithmetic_[value])
                recordLongProduct(scaled->product);
        });
        for (auto& [memory, stores] : findSureStores(module_, conditions_, variance_, ranges_, program_))
            module_.memories[memory].buffer.sureStores = std::move(stores);
        std::vector<RangeStep> steps = program_.steps();
        assignProofs(evaluateRangesForAnyLaunch(steps));
        keepUsedSteps(module_, std::move(steps));
    }

private:
    void recordAccess(Value value) {
        const ir::Node& node = function_[value];
        ir::Memory& memory = module_.memories[node.memory];
        const int context = conditions_.at(value);
        if (memory.isLocal() && node.op == Op::Clear) {
            memory.buffer.localLength =
                program_.apply(RangeOp::Add, ranges_.of(node.args[0], context), ranges_.of(node.args[1], context));
        }
        if (memory.kind != ir::Memory::Kind::Buffer || memory.isLocal()) return;
        const RangeId indices =
            node.op == Op::Print ? program_.constant({0, PrintLog::kLength - 1}) : indices_.of(node.args[0], context);
        const RangeId touched = program_.apply(RangeOp::When, indices, ranges_.reachability(context));
        const auto widen = [&](RangeId& range) {
            range = range < 0 ? touched : program_.apply(RangeOp::Hull, range, touched);
        };
        if (node.op != Op::Store) widen(memory.buffer.read);
        if (node.op != Op::Load) widen(memory.buffer.written);
        // The prologue reads it, in each launch pass after the first.
        if (memory.buffer.kind == Buffer::Kind::HandOverRecord)
            memory.buffer.read = program_.constant(HandOvers::kPassPlusOne);
    }

    /// For the product in a cancelling division, the only long that gains from a no-overflow proof.
    void recordLongProduct(Value product) {
        if (function_[product].type != ir::Type::Long) return;
        const int context = conditions_.at(product);
        const RangeId violation =
            program_.overflows(function_[product], [&](Value arg) { return ranges_.of(arg, context); });
        obligations_.emplace_back(product, program_.apply(RangeOp::When, violation, ranges_.reachability(context)));
    }

    RangeId badIndices(const ir::Node& check, int context) {
        const RangeId indices = indices_.of(check.args[0], context);
        const RangeId negative = program_.apply(RangeOp::AtMost, indices, program_.constant(-1));
        if (ranges_.isOrdered(check.args[0], check.args[1], false, context)) return negative;
        return program_.apply(RangeOp::Hull, negative,
                              program_.apply(RangeOp::AtLeast, indices, ranges_.of(check.args[1], context)));
    }

    /// A test such as `if (id < n)` often lets a whole launch through, and then all items take one path.
    RangeId violationOfGuard(Value branch) {
        ir::Node& node = function_[branch];
        for (const int arm : {0, 1}) {
            const ir::Node& first = function_[node.bodies[arm].front()];
            const Context& passing = conditions_[conditions_.inArm(branch, arm != 0)];
            const auto testsId = [&](const Fact& fact) {
                return ir::isOrdering(fact.comparison) &&
                       ((variance_.of(fact.left) | variance_.of(fact.right)) & ~Variance::kGroup) == Variance::kItem;
            };
            if ((first.op != Op::Break && first.op != Op::Return) || !passing.isAllFacts ||
                !std::ranges::all_of(passing.facts, testsId))
                continue;
            node.immediate = arm;
            return ranges_.reachability(conditions_.inArm(branch, arm == 0));
        }
        return -1;
    }

    /// A range that is empty if the node cannot fail or overflow. -1 if the node needs no proof.
    RangeId violationOf(Value value) {
        const ir::Node& node = function_[value];
        const int context = conditions_.at(value);
        const auto ifReached = [&](RangeId range) {
            return program_.apply(RangeOp::When, range, ranges_.reachability(context));
        };
        if (node.op == Op::CheckIndex) return ifReached(badIndices(node, context));
        if (node.op == Op::Check) return ranges_.possibility(node.args[0], false, context);
        if (node.op == Op::Fail) return ranges_.reachability(context);
        if (node.op == Op::If) return violationOfGuard(value);
        if (node.type != ir::Type::Int || !isIndexArithmetic_[value]) return -1;
        if (ir::has(node.op, ir::kPolynomial)) {
            return ifReached(program_.overflows(node, [&](Value arg) { return ranges_.of(arg, context); }));
        }
        if (node.op == Op::Negate) {
            return ifReached(
                program_.intersect(ranges_.of(node.args[0], context), program_.constant(ir::valuesOf(node.type).low)));
        }
        if ((node.op == Op::Divide || node.op == Op::Remainder) && !function_.constantOf(node.args[1])) {
            return ifReached(program_.intersect(ranges_.of(node.args[1], context), program_.constant(-1)));
        }
        return -1;
    }

    void assignProofs(const std::vector<Interval>& forAnyLaunch) {
        Interner<RangeId> proofs;
        Interner<RangeId> failures;
        for (const auto& [value, violation] : obligations_) {
            ir::Node& node = function_[value];
            if (forAnyLaunch[violation].empty()) {
                node.proof = ir::kAlwaysProved;
                continue;
            }
            if (node.op != Op::Fail) node.proof = proofs.intern(violation);
            if (!ir::mayFail(node.op)) continue;
            failures.intern(violation);
            if (const auto gap = module_.gapSites.find(static_cast<int>(node.immediate)); gap != module_.gapSites.end())
                module_.interface.gaps.push_back({gap->second, violation});
        }
        module_.gapSites.clear();
        module_.interface.proofs.assign(proofs.begin(), proofs.end());
        module_.interface.failures.assign(failures.begin(), failures.end());
    }

    ir::Module& module_;
    ir::Function& function_;
    const Conditions conditions_;
    const ir::Jumps jumps_;
    const Variance variance_;
    RangeProgram program_;
    ValueRanges ranges_;
    IndexRanges indices_;
    const ir::PerValue<bool> isIndexArithmetic_;
    std::vector<std::pair<Value, RangeId>> obligations_;
};

}  // namespace

void analyzeFootprint(ir::Module& module) {
    FootprintAnalysis(module).run();
}

}  // namespace bytelift::analysis
