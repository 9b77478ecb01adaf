//     for (j = 0; j < n; j++) c[i * n + j] = 0;                    c[i * n + j] = 0;
//     for (k = 0; k < m; k++)                                 =>   for (k = 0; k < m; k++)
//         for (j = 0; j < n; j++) c[i * n + j] += f(k, j);             c[i * n + j] += f(k, j);      for j below n
//
// Each new item runs all the code round the loops. That is right if no two of them touch an element that one writes,
// which describeNest turns into a test for each launch.
#include <algorithm>

#include "analysis/accesses.hpp"
#include "passes/loop_copier.hpp"
#include "schedule/describe_nest.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::CountedLoop;
using analysis::Formula;
using ir::Node;
using ir::Op;
using ir::Value;

/// The values that a counter takes, for any item.
struct Range {
    Formula first;
    Formula count;
    std::int64_t step = 1;

    bool operator==(const Range&) const = default;
};

struct Candidate {
    Range range;
    std::set<Value> loops;
    std::size_t size = 0;
};

class CandidateFinder {
public:
    explicit CandidateFinder(const Draft& draft) : draft_(draft), kernel_(draft.kernel), forms_(kernel_) {
        walk(kernel_.body, {});
        std::ranges::stable_sort(candidates_, std::greater(), &Candidate::size);
    }

    /// Those with the most code first.
    [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }

private:
    void walk(const ir::Body& body, std::vector<Range> around) {
        for (const Value value : body) {
            const std::optional<Range> range = rangeOf(value);
            const bool isNew = range && std::ranges::count(around, *range) == 0;
            if (isNew) {
                auto candidate = std::ranges::find(candidates_, *range, &Candidate::range);
                if (candidate == candidates_.end()) candidate = candidates_.insert(candidate, {*range});
                candidate->loops.insert(value);
                ir::forEachNode(kernel_, {value}, [&](Value) { ++candidate->size; });
                around.push_back(*range);
            }
            for (const ir::Body& nested : kernel_[value].bodies) walk(nested, around);
            if (isNew) around.pop_back();
        }
    }

    /// The least or greatest that a bound is for any item, if it is a launch value plus or minus coordinates.
    std::optional<Formula> extremeOf(Value bound, bool isGreatest) {
        if (std::optional<Formula> formula = Formula::ofLaunchValue(kernel_, bound)) return formula;
        const analysis::Affine& form = forms_.of(bound);
        if (!form.isExact) return std::nullopt;
        Formula sum = Formula::number(0);
        for (const auto& [product, coefficient] : form.terms) {
            std::optional<Formula> term =
                product.empty() ? Formula::number(1) : Formula::ofLaunchValue(kernel_, product[0]);
            if (!product.empty() && kernel_[product[0]].op == Op::Coordinate) {
                const Formula& extent = draft_.space.axes.at(kernel_[product[0]].immediate).extent;
                term = (coefficient > 0) == isGreatest ? Formula::of(Op::Subtract, extent, Formula::number(1))
                                                       : Formula::number(0);
            }
            if (!term || product.size() > 1 || std::abs(coefficient) > 64) return std::nullopt;
            sum = Formula::of(Op::Add, sum, Formula::of(Op::Multiply, *term, Formula::number(coefficient)));
        }
        return sum;
    }

    std::optional<Range> rangeOf(Value loop) {
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(kernel_, loop);
        if (!counted || counted->hasOtherExits || kernel_[loop].carried.size() > 1 ||
            ir::anyNode(kernel_, {loop}, [](const Node& node) { return ir::mayFail(node.op); }) ||
            std::ranges::any_of(kernel_[counted->exit].args, [&](Value arg) { return counted->inside.contains(arg); }))
            return std::nullopt;
        const std::int64_t stride = std::abs(counted->step);
        const std::optional<Formula> first = extremeOf(counted->start, counted->step < 0);
        const std::optional<Formula> bound = extremeOf(counted->bound, counted->step > 0);
        if (!first || !bound || (stride > 1 && !Formula::ofLaunchValue(kernel_, counted->start))) return std::nullopt;
        const Formula distance =
            counted->step > 0 ? Formula::of(Op::Subtract, *bound, *first) : Formula::of(Op::Subtract, *first, *bound);
        const Formula rounded =
            Formula::of(Op::Add, distance, Formula::number(counted->includesBound ? stride : stride - 1));
        return Range{*first, Formula::of(Op::Divide, rounded, Formula::number(stride)), counted->step};
    }

    const Draft& draft_;
    const ir::Function& kernel_;
    analysis::AffineForms forms_;
    std::vector<Candidate> candidates_;
};

class Spreader : public passes::LoopCopier {
public:
    Spreader(Draft& draft, const Candidate& candidate)
        : LoopCopier(draft.kernel, draft.fastMath),
          draft_(draft),
          candidate_(candidate),
          axis_(static_cast<int>(draft.space.axes.size())) {}

private:
    bool spread(const CountedLoop& counted) {
        draft_.remark(old()[counted.loop], Remark::Kind::Spread);
        const Value counter = build().scaled(build().launchValue(Op::Coordinate, axis_), counted.step,
                                             candidate_.range.first.spell(build(), true));
        Value runs = build().boolean(true);
        if (!Formula::ofLaunchValue(old(), counted.bound)) runs = test(counted, {counter});
        if (!Formula::ofLaunchValue(old(), counted.start)) {
            const Value start = lookUp(counted.start);
            runs = build().both(runs, counted.step > 0 ? build().binary(Op::LessOrEqual, start, counter)
                                                       : build().binary(Op::LessOrEqual, counter, start));
        }
        isInside_ = true;
        buildGuarded(runs, [&] {
            iterate(counted, {counter});
            return ir::Values{};
        });
        isInside_ = false;
        return rewrite(counted.exit);
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (candidate_.loops.contains(value)) return spread(*analysis::asCountedLoop(old(), value));
        if (isInside_ || !ir::writesMemory(node.op)) return copyNode(value);
        // The first of the new items makes the stores that the old one made outside the loops.
        const Value isFirst = build().equals(build().launchValue(Op::Coordinate, axis_), 0);
        buildIf(isFirst, [&] { return copyNode(value); });
        return true;
    }

    Draft& draft_;
    const Candidate& candidate_;
    const int axis_;
    bool isInside_ = false;
};

/// Whether all writes outside the loops are stores, to memories that nothing else accesses. Adds those to `outside`.
bool writesOnlyResultsOutside(const ir::Function& kernel, const Candidate& candidate, std::set<int>& outside) {
    std::set<Value> inside;
    for (const Value loop : candidate.loops)
        ir::forEachNode(kernel, {loop}, [&](Value value) { inside.insert(value); });
    std::set<int> others;
    bool isResult = true;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        const Node& node = kernel[value];
        if (!ir::touchesMemory(node.op)) return;
        const bool writesOutside = ir::writesMemory(node.op) && !inside.contains(value);
        isResult = isResult && (!writesOutside || node.op == Op::Store);
        (writesOutside ? outside : others).insert(node.memory);
    });
    return isResult && std::ranges::none_of(outside, [&](int memory) { return others.contains(memory); });
}

}  // namespace

bool spreadLoops(Draft& draft) {
    const CandidateFinder finder(draft);
    for (const Candidate& candidate : finder.candidates()) {
        std::set<int> writtenByFirst;
        if (!writesOnlyResultsOutside(draft.kernel, candidate, writtenByFirst)) continue;
        Draft spread = draft;
        const std::string place = draft.placeOf(draft.kernel[*candidate.loops.begin()].position);
        spread.kernel = Spreader(spread, candidate).run();
        spread.space.axes.push_back(
            {candidate.range.count, -1, place.empty() ? "a loop" : "the loop at " + place, writtenByFirst});
        cleanUp(spread);
        if (!mayBeSeparate(spread)) continue;
        draft = std::move(spread);
        return true;
    }
    return false;
}

}  // namespace bytelift::schedule
