#include "analysis/id_space.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "analysis/conditions.hpp"

namespace bytelift::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

class GuardFinder {
public:
    GuardFinder(const ir::Function& kernel, IdSpace& ids) : kernel_(kernel), ids_(ids) {}

    /// Stops at the first observable effect.
    void walk(const ir::Body& body) {
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Value value = body[at];
            const Node& node = kernel_[value];
            if (node.op == Op::Load || (ir::isPure(node.op) && node.op != Op::Call)) continue;
            if (node.op == Op::Check && isReachedByAll_ && isSameForAll(node.args[0])) continue;
            if (at + 1 < body.size() && endsKernel(body[at + 1])) lastRegions_.insert(value);
            if (node.op == Op::Block) return walk(node.bodies[0]);
            if (node.op != Op::If) return;
            isReachedByAll_ = false;
            const bool passesIfTrue = endsKernel(node.bodies[1][0]);
            if (!passesIfTrue && !endsKernel(node.bodies[0][0])) return;
            noteGuards(node.args[0], passesIfTrue, kDeepestCondition);
            const ir::Body& passing = node.bodies[passesIfTrue ? 0 : 1];
            if (kernel_[passing[0]].op != Op::Break || kernel_[passing[0]].owner != value) return walk(passing);
        }
    }

private:
    static constexpr int kDeepestCondition = 6;

    [[nodiscard]] bool endsKernel(Value value) const {
        const Node& node = kernel_[value];
        return node.op == Op::Return || (node.op == Op::Break && lastRegions_.contains(node.owner));
    }

    [[nodiscard]] bool isSameForAll(Value condition) const {
        const Node& node = kernel_[condition];
        return ir::isComparison(node.op) && std::ranges::all_of(node.args, [&](Value arg) {
                   return Formula::ofLaunchValue(kernel_, arg).has_value();
               });
    }

    void noteGuards(Value condition, bool truth, int depth) {
        const Node& node = kernel_[condition];
        if (depth > 0 && (node.op == Op::Not || node.op == (truth ? Op::And : Op::Or))) {
            for (const Value part : node.args) noteGuards(part, truth != (node.op == Op::Not), depth - 1);
        }
        if (!ir::isComparison(node.op)) return;
        const Fact fact = factOf(node, truth);
        std::optional<Formula> limit = Formula::ofLaunchValue(kernel_, fact.right);
        if (!ir::isOrdering(fact.comparison) || kernel_[fact.left].op != Op::GlobalId || !limit) return;
        if (fact.comparison == Op::LessOrEqual) limit = Formula::of(Op::Add, *limit, Formula::number(1));
        std::optional<IdSpace::Guard>& guard = ids_.guards.at(kernel_[fact.left].immediate);
        if (!guard) guard = {condition, truth, *limit};
    }

    const ir::Function& kernel_;
    IdSpace& ids_;
    std::set<Value> lastRegions_;  ///< Those after which the kernel returns.
    bool isReachedByAll_ = true;
};

/// Finds the values that are runs of an id's digits, `id % high / low`, and the places where they cut it.
class DigitFinder {
public:
    explicit DigitFinder(const ir::Function& kernel)
        : kernel_(kernel), forms_(kernel, AffineForms::Widening::IfExact, [this](Value value) {
              const Op op = kernel_[value].op;
              const bool isSum = op == Op::Add || op == Op::Subtract || op == Op::Negate;
              return runs_.contains(value) || (isSum && Formula::ofLaunchValue(kernel_, value));
          }) {
        for (Value value{0}; value.id < kernel.size(); ++value.id) {
            if (kernel[value].op == Op::GlobalId)
                runs_[value] = {static_cast<int>(kernel[value].immediate), Affine::number(1)};
        }
        ir::forEachNode(kernel, kernel.body, [&](Value value) {
            if (const std::optional<Run> run = runOf(value)) runs_[value] = *run;
        });
    }

    void describe(IdSpace& ids) const {
        for (const auto& [value, run] : runs_) {
            const std::vector<Affine>& cuts = cuts_.at(run.dimension);
            const auto after = [&](const Affine& cut) {
                return static_cast<int>(placeOf(cuts, cut) - cuts.begin()) + 1;
            };
            if (kernel_[value].op == Op::GlobalId) continue;
            ids.digits[value] = {run.dimension, run.low.constant() == 1 ? 0 : after(run.low),
                                 run.high ? after(*run.high) : static_cast<int>(cuts.size()) + 1};
        }
        for (std::size_t dimension = 0; dimension < cuts_.size(); ++dimension) {
            for (const Affine& cut : cuts_.at(dimension)) {
                const auto& [factors, coefficient] = *cut.terms.begin();
                Formula product = Formula::number(coefficient);
                for (const Value factor : factors)
                    product = Formula::of(Op::Multiply, product, *Formula::ofLaunchValue(kernel_, factor));
                ids.cuts.at(dimension).push_back(product);
            }
        }
    }

private:
    static constexpr std::size_t kMostCuts = 3;

    /// Each bound is one product of launch values.
    struct Run {
        int dimension = 0;
        Affine low;
        std::optional<Affine> high;
    };

    static std::vector<Affine>::const_iterator placeOf(const std::vector<Affine>& cuts, const Affine& cut) {
        return std::ranges::find(cuts, cut.terms, &Affine::terms);
    }

    static bool divides(const Affine& small, const Affine& large) {
        const auto& [few, divisor] = *small.terms.begin();
        const auto& [many, dividend] = *large.terms.begin();
        return dividend % divisor == 0 && std::ranges::includes(many, few);
    }

    /// Cuts `run` at `place`, if that can be ordered among the cuts so far. Each launch checks that they divide.
    bool cut(const Run& run, const Affine& place) {
        std::vector<Affine>& cuts = cuts_.at(run.dimension);
        auto at = run.low.constant() == 1 ? cuts.cbegin() : placeOf(cuts, run.low) + 1;
        const auto end = run.high ? placeOf(cuts, *run.high) : cuts.cend();
        if (const auto known = placeOf(cuts, place); known != cuts.end()) return at <= known && known < end;
        while (at != end && divides(*at, place)) ++at;
        const bool mayFit =
            at == cuts.end() || divides(place, *at) || (at == end && !(place.constant() && at->constant()));
        if (!mayFit || cuts_[0].size() + cuts_[1].size() + cuts_[2].size() == kMostCuts) return false;
        cuts.insert(at, place);
        return true;
    }

    std::optional<Affine> divisorOf(const Node& node) {
        const std::int64_t constant = kernel_.constantOf(node.args[1]).value_or(0);
        if (node.op == Op::ShiftRight || node.op == Op::ShiftRightUnsigned)
            return Affine::number(std::int64_t{1} << (constant & 31));
        if (node.op == Op::And && std::has_single_bit(static_cast<std::uint64_t>(constant + 1)))
            return Affine::number(constant + 1);
        if (!ir::has(node.op, ir::kDivision) || !Formula::ofLaunchValue(kernel_, node.args[1])) return std::nullopt;
        const Affine& divisor = forms_.of(node.args[1]);
        // A constant too large for a coefficient could make a product wrap unseen.
        return divisor.hasAtom([&](Value atom) { return kernel_[atom].op == Op::Constant; }) ? std::nullopt
                                                                                             : std::optional(divisor);
    }

    /// `run - run / n * n`, however the product is spelled.
    std::optional<Run> asRemainder(const Node& node) {
        const auto whole = runs_.find(node.args[0]);
        if (whole == runs_.end()) return std::nullopt;
        const Affine& taken = forms_.of(node.args[1]);
        for (const Value atom : taken.atoms()) {
            const auto quotient = runs_.find(atom);
            if (quotient == runs_.end() || taken.terms.size() != 1) continue;
            const Run& from = whole->second;
            const Run& upper = quotient->second;
            const bool endsAlike = from.high ? upper.high && from.high->terms == upper.high->terms : !upper.high;
            if (from.dimension == upper.dimension && endsAlike && from.low.terms != upper.low.terms &&
                from.low.times(taken.strideOf(atom)).terms == upper.low.terms)
                return Run{from.dimension, from.low, upper.low};
        }
        return std::nullopt;
    }

    std::optional<Run> runOf(Value value) {
        const Node& node = kernel_[value];
        if (!ir::isPure(node.op) || node.type != ir::Type::Int || node.args.size() != 2) return std::nullopt;
        if (node.op == Op::Subtract) return asRemainder(node);
        const auto whole = runs_.find(node.args[0]);
        const std::optional<Affine> divisor = whole == runs_.end() ? std::nullopt : divisorOf(node);
        if (!divisor || divisor->terms.size() != 1 || divisor->constant() == 1) return std::nullopt;
        Run run = whole->second;
        const Affine place = run.low.times(*divisor);
        const std::int64_t coefficient = place.terms.begin()->second;
        const bool isRemainder = node.op == Op::Remainder || node.op == Op::And;
        if (coefficient < 1 || coefficient > ir::valuesOf(node.type).high || !cut(run, place)) return std::nullopt;
        if (isRemainder) run.high = place;
        if (!isRemainder) run.low = place;
        return run;
    }

    const ir::Function& kernel_;
    std::map<Value, Run> runs_;
    AffineForms forms_;
    std::array<std::vector<Affine>, 3> cuts_;
};

}  // namespace

IdSpace findIdSpace(const ir::Function& kernel) {
    IdSpace ids;
    GuardFinder(kernel, ids).walk(kernel.body);
    DigitFinder(kernel).describe(ids);
    return ids;
}

}  // namespace bytelift::analysis
