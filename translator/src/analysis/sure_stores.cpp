#include "analysis/sure_stores.hpp"

#include <algorithm>
#include <optional>

#include "analysis/counted_loop.hpp"
#include "analysis/escapes.hpp"
#include "analysis/index_arithmetic.hpp"

namespace bytelift::analysis {
namespace {

using ir::Op;
using ir::Value;

/// These ranges, unlike all others, under-approximate: every combination of their values reaches the code.
struct Domain {
    std::map<Value, RangeId> axes;
    RangeId gate = -1;  ///< Empty if no item of the launch reaches the code.
};

struct Store {
    int memory = -1;
    Value index;
    Domain domain;
};

class SureStoreFinder {
public:
    SureStoreFinder(const ir::Module& module, const Conditions& conditions, const Variance& variance,
                    ValueRanges& ranges, RangeProgram& program)
        : module_(module),
          function_(module.kernel),
          conditions_(conditions),
          variance_(variance),
          ranges_(ranges),
          program_(program),
          forms_(function_, AffineForms::Widening::Always, [this](Value value) { return isUniform(value); }) {}

    std::map<int, std::vector<SureStore>> find() {
        constexpr std::size_t kMostPerMemory = 64;
        std::map<int, std::vector<SureStore>> found;
        for (const Store& store : walk(function_.body, {{}, program_.constant(0)})) {
            if (found[store.memory].size() == kMostPerMemory) continue;
            if (std::optional<SureStore> sure = describe(store)) found[store.memory].push_back(std::move(*sure));
        }
        return found;
    }

private:
    [[nodiscard]] bool isId(Value value) const { return ir::has(function_[value].op, ir::kId); }
    [[nodiscard]] bool isUniform(Value value) const { return variance_.of(value) == 0; }

    RangeId exactly(Value uniform) { return program_.single(ranges_.of(uniform, Conditions::kRoot)); }

    std::optional<RangeId> stepsOf(Value axis, const Domain& domain) {
        if (const auto known = domain.axes.find(axis); known != domain.axes.end()) return known->second;
        return isId(axis) ? std::optional(ranges_.of(axis, Conditions::kRoot)) : std::nullopt;
    }

    /// The part of `domain` that takes one arm of an If, if that can be said exactly.
    std::optional<Domain> restricted(Domain domain, Value branch, bool truth) {
        const Context& arm = conditions_[conditions_.inArm(branch, truth)];
        if (!arm.isAllFacts) return std::nullopt;
        for (const Fact& fact : arm.facts) {
            const bool isMirrored = !isUniform(fact.right);
            const Value subject = isMirrored ? fact.right : fact.left;
            const Value bound = isMirrored ? fact.left : fact.right;
            if (!isUniform(bound)) return std::nullopt;
            if (isUniform(subject)) {
                const RangeId left = exactly(subject);
                domain.gate = program_.apply(RangeOp::When, domain.gate,
                                             program_.satisfying(left, fact.comparison, exactly(bound)));
                continue;
            }
            const std::optional<RangeId> steps = stepsOf(subject, domain);
            if (!steps || fact.comparison == Op::NotEqual) return std::nullopt;
            domain.axes[subject] = program_.satisfying(*steps, fact.comparison, exactly(bound), isMirrored);
        }
        return domain;
    }

    /// Failures do not count, since no store is taken to be sure in a launch that may fail.
    [[nodiscard]] std::ptrdiff_t countEscapes(Value region) const {
        return std::ranges::count_if(escapesFrom(function_, {region}),
                                     [&](Value escape) { return function_[escape].op != Op::Fail; });
    }

    std::vector<Store> walk(const ir::Body& body, Domain domain) {
        std::vector<Store> stores;
        const auto add = [&](std::vector<Store> more) { std::ranges::move(more, std::back_inserter(stores)); };
        for (const Value value : body) {
            const ir::Node& node = function_[value];
            if (node.op == Op::Store && module_.memories[node.memory].kind == ir::Memory::Kind::Buffer)
                stores.push_back({node.memory, node.args[0], domain});
            if (!ir::isRegion(node.op)) continue;
            add(node.op == Op::Block  ? walk(node.bodies[0], domain)
                : node.op == Op::Loop ? walkLoop(value, domain)
                                      : walkBranches(value, domain));
            if (value == body.back() || countEscapes(value) == 0) continue;
            const std::optional<bool> passing = passingArm(value);
            std::optional<Domain> rest = passing ? restricted(domain, value, *passing) : std::nullopt;
            if (!rest) break;
            domain = std::move(*rest);
        }
        return stores;
    }

    /// The arm in which an If does nothing but complete.
    [[nodiscard]] std::optional<bool> passingArm(Value region) const {
        const ir::Node& node = function_[region];
        for (const bool truth : {true, false}) {
            if (node.op != Op::If) break;
            const ir::Node& first = function_[node.bodies[truth ? 0 : 1].front()];
            if (first.op == Op::Break && first.owner == region) return truth;
        }
        return std::nullopt;
    }

    std::vector<Store> walkBranches(Value region, const Domain& domain) {
        const ir::Node& node = function_[region];
        std::vector<Store> sure;
        std::vector<Store> common;
        for (std::size_t index = 0; index < node.bodies.size(); ++index) {
            const std::optional<Domain> part =
                node.op == Op::If ? restricted(domain, region, index == 0) : std::nullopt;
            std::vector<Store> stores = walk(node.bodies[index], part.value_or(domain));
            if (part) sure.insert(sure.end(), stores.begin(), stores.end());
            // A store that each arm makes wherever it is taken is made whichever arm is taken.
            const Domain& whole = part ? *part : domain;
            std::erase_if(stores, [&](const Store& store) {
                return store.domain.axes != whole.axes || store.domain.gate != whole.gate;
            });
            if (index == 0) common = stores;
            std::erase_if(common, [&](const Store& store) {
                return std::ranges::none_of(stores, [&](const Store& other) {
                    return other.memory == store.memory && other.index == store.index;
                });
            });
        }
        for (const Store& store : common) sure.push_back({store.memory, store.index, domain});
        return sure;
    }

    /// Only a loop that counts up by one, and that nothing leaves but its opening test against a launch value.
    std::vector<Store> walkLoop(Value loop, Domain domain) {
        const std::optional<CountedLoop> counted = asSteppedLoop(function_, loop);
        if (!counted || counted->step != 1 || !isUniform(counted->start) ||
            countEscapes(loop) > (function_[counted->exit].owner == loop ? 0 : 1))
            return {};
        domain.axes[counted->counter] =
            program_.apply(RangeOp::AtLeast, program_.all(ir::Type::Int), exactly(counted->start));
        return walk(function_[loop].bodies[0], std::move(domain));
    }

    /// The form of an index that comes from a byte offset. It holds for launches in which `overflows` is empty.
    Affine withoutDivisions(Value index, RangeId& overflows) {
        constexpr std::int64_t kLargestFactor = 1 << 20;
        Affine form = forms_.of(index);
        for (const Value atom : form.atoms()) {
            const auto division = isUniform(atom) ? std::nullopt : asCancellingDivision(function_, atom);
            if (!division || std::abs(division->factor) > kLargestFactor || !form.strideOf(atom).constant()) continue;
            const int context = conditions_.at(division->product);
            overflows = program_.apply(
                RangeOp::Hull, overflows,
                program_.overflows(function_[division->product], [&](Value arg) { return ranges_.of(arg, context); }));
            form =
                form.substituted(atom, Affine{}.plus(withoutDivisions(division->operand, overflows), division->factor));
        }
        return form;
    }

    std::optional<SureStore> describe(const Store& store) {
        const auto varies = [&](Value atom) { return !isUniform(atom); };
        const auto valueOf = [&](const Affine& form) {
            return program_.evaluate(form, [&](Value atom) { return exactly(atom); });
        };
        RangeId overflows = program_.none();
        Affine base = withoutDivisions(store.index, overflows);
        std::map<Value, RangeId> strides;
        for (const auto& [axis, steps] : store.domain.axes) strides[axis] = program_.constant(0);
        for (const Value atom : base.atoms()) {
            if (!varies(atom)) continue;
            const Affine stride = base.strideOf(atom);
            if (!stepsOf(atom, store.domain) || stride.hasAtom(varies)) return std::nullopt;
            strides[atom] = valueOf(stride);
            base = base.substituted(atom, {});
        }
        SureStore sure{program_.apply(RangeOp::When, valueOf(base), store.domain.gate), {}};
        // The host ignores a store whose base is not a single value, so an overflow widens the base.
        if (overflows != program_.none()) {
            sure.base = program_.apply(RangeOp::Hull, sure.base,
                                       program_.apply(RangeOp::When, program_.all(ir::Type::Long), overflows));
        }
        std::map<std::int64_t, bool> usesGlobalId;
        for (const auto& [axis, stride] : strides) {
            // A global id is not independent of the local and group ids of its dimension.
            const bool isGlobal = function_[axis].op == Op::GlobalId;
            if (isId(axis) && usesGlobalId.try_emplace(function_[axis].immediate, isGlobal).first->second != isGlobal)
                return std::nullopt;
            sure.axes.push_back({stride, stepsOf(axis, store.domain).value_or(program_.none())});
        }
        return sure;
    }

    const ir::Module& module_;
    const ir::Function& function_;
    const Conditions& conditions_;
    const Variance& variance_;
    ValueRanges& ranges_;
    RangeProgram& program_;
    AffineForms forms_;
};

}  // namespace

std::map<int, std::vector<SureStore>> findSureStores(const ir::Module& module, const Conditions& conditions,
                                                     const Variance& variance, ValueRanges& ranges,
                                                     RangeProgram& program) {
    return SureStoreFinder(module, conditions, variance, ranges, program).find();
}

}  // namespace bytelift::analysis
