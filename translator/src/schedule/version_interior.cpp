//     a[max(x - 1, 0)]   =>   tile starts at 1 or later ? a[x - 1] : a[max(x - 1, 0)]
//
// A stencil compares each coordinate, plus a small offset, with the ends of its axis. This pass supposes that such
// comparisons come out as they do in the middle, and works out for which tiles that is so.
#include <algorithm>
#include <optional>

#include "analysis/counted_loop.hpp"
#include "analysis/variance.hpp"
#include "ir/copier.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

using analysis::Affine;

/// Multiples of coordinates and launch values.
using Terms = std::map<Affine::Product, std::int64_t>;

struct Bounds {
    Affine low;
    Affine high;

    [[nodiscard]] Bounds minus(const Bounds& other) const { return {low.minus(other.high), high.minus(other.low)}; }
};

/// Finds the comparisons to settle, and the sums that must not be negative for that to be right.
class InteriorFinder {
public:
    explicit InteriorFinder(const Draft& draft)
        : kernel_(draft.kernel), variance_(kernel_, draft.memories), forms_(kernel_) {
        walk(kernel_.body);
    }

    /// For each settled node, whether its first operand is the lesser.
    [[nodiscard]] const std::map<Value, bool>& settled() const { return settled_; }
    [[nodiscard]] const std::map<Terms, std::int64_t>& conditions() const { return conditions_; }

private:
    static constexpr int kDeepest = 6;
    static constexpr std::int64_t kLargestOffset = 64;
    static constexpr std::size_t kMostConditions = 24;

    void walk(ir::Nodes nodes) {
        for (const Value value : nodes) {
            const Node& node = kernel_[value];
            if ((ir::isComparison(node.op) || node.op == Op::Min || node.op == Op::Max) &&
                conditions_.size() < kMostConditions)
                consider(value);
            if (const auto counted = analysis::asCountedLoop(kernel_, value)) {
                walkCounted(*counted);
            } else {
                for (const ir::Body& body : node.bodies) walk(body);
            }
        }
    }

    void walkCounted(const analysis::CountedLoop& counted) {
        std::vector<Affine> unused;
        if (const auto start = boundsOf(counted.start, kDeepest, unused)) {
            for (const Value atom : start->low.atoms()) radii_.insert(atom);
        }
        loops_.emplace(counted.counter, counted);
        walk(counted.work);
        loops_.erase(counted.counter);
    }

    /// Bounds on an int. They hold if no sum in `needs` is negative.
    std::optional<Bounds> boundsOf(Value value, int depth, std::vector<Affine>& needs) {
        if (kernel_[value].type != ir::Type::Int || depth == 0) return std::nullopt;
        const Affine form = forms_.of(value);
        Bounds sum;
        for (const auto& [product, times] : form.terms) {
            if (product.size() > 1 || (!product.empty() && std::abs(times) > kLargestOffset)) return std::nullopt;
            const auto term =
                product.empty() ? Bounds{Affine::number(1), Affine::number(1)} : boundsOfAtom(product[0], depth, needs);
            if (!term) return std::nullopt;
            sum = {sum.low.plus(times > 0 ? term->low : term->high, times),
                   sum.high.plus(times > 0 ? term->high : term->low, times)};
        }
        if (!form.isExact) {
            needs.push_back(sum.low.plus(-ir::valuesOf(ir::Type::Int).low));
            needs.push_back(Affine::number(ir::valuesOf(ir::Type::Int).high).minus(sum.high));
        }
        return sum;
    }

    std::optional<Bounds> boundsOfAtom(Value atom, int depth, std::vector<Affine>& needs) {
        const Node& node = kernel_[atom];
        if (const auto known = settled_.find(atom); known != settled_.end())
            return boundsOf(node.args[known->second == (node.op == Op::Min) ? 0 : 1], depth - 1, needs);
        if (const auto loop = loops_.find(atom); loop != loops_.end())
            return boundsOfCounter(loop->second, depth, needs);
        if (node.op == Op::Constant) return Bounds{Affine::number(node.immediate), Affine::number(node.immediate)};
        if (!isCoordinate(atom) && !isFixed(atom)) return std::nullopt;
        return Bounds{Affine::atom(atom), Affine::atom(atom)};
    }

    /// Several axes may share z, so a digit of that coordinate counts too.
    [[nodiscard]] bool isCoordinate(Value value) const {
        const Node& node = kernel_[value];
        if (node.op == Op::Coordinate) return true;
        const bool isDigit =
            ir::has(node.op, ir::kDivision) && node.proof == ir::kAlwaysProved && variance_.of(value) == axisBit(2);
        return isDigit && isCoordinate(node.args[0]) && isFixed(node.args[1]);
    }

    /// Whether it is a launch value that can be worked out before any check.
    [[nodiscard]] bool isFixed(Value value) const {
        const Node& node = kernel_[value];
        return ir::has(node.op, ir::kLaunchWide) ||
               (kernel_.isSpeculable(value) && analysis::Formula::ofLaunchValue(kernel_, value) &&
                std::ranges::all_of(node.args, [&](Value arg) { return isFixed(arg); }));
    }

    std::optional<Bounds> boundsOfCounter(const analysis::CountedLoop& counted, int depth, std::vector<Affine>& needs) {
        const auto start = boundsOf(counted.start, depth - 1, needs);
        const auto bound = boundsOf(counted.bound, depth - 1, needs);
        if (!start || !bound) return std::nullopt;
        const int gap = counted.includesBound ? 0 : 1;
        return counted.step > 0 ? Bounds{start->low, bound->high.plus(-gap)}
                                : Bounds{bound->low.plus(gap), start->high};
    }

    /// The sign that `difference` has in the middle of the grid, or 0 if it is no test of a border.
    [[nodiscard]] int signInMiddle(const Affine& difference) const {
        int ids = 0;
        int direction = 0;
        std::int64_t extents = 0;
        for (const auto& [product, times] : difference.terms) {
            if (product.empty()) continue;
            const Value atom = product[0];
            const bool isId = isCoordinate(atom);
            if (isId) ++ids;
            if (isId) direction = times > 0 ? 1 : -1;
            if (!isId && !radii_.contains(atom)) extents += times;
        }
        if (ids != 1) return 0;
        if (extents == 0 && std::abs(difference.offset()) <= kLargestOffset) return direction;
        const bool isFarEnd = (extents == 0 ? difference.offset() : extents) * direction < 0;
        return isFarEnd ? -direction : 0;
    }

    void consider(Value value) {
        const Node& node = kernel_[value];
        std::vector<Affine> needs;
        const auto left = boundsOf(node.args[0], kDeepest, needs);
        const auto right = left ? boundsOf(node.args[1], kDeepest, needs) : std::nullopt;
        if (!left || !right) return;
        const Bounds difference = left->minus(*right);
        const int sign = signInMiddle(difference.low);
        if (sign == 0 || sign != signInMiddle(difference.high)) return;
        const bool isTieFine =
            node.op == Op::Min || node.op == Op::Max || node.op == (sign < 0 ? Op::LessOrEqual : Op::Less);
        needs.push_back(Affine::number(isTieFine ? 0 : -1).plus(sign < 0 ? difference.high : difference.low, sign));
        settled_[value] = sign < 0;
        for (const Affine& need : needs) {
            std::int64_t& least = conditions_.try_emplace(need.plus(-need.offset()).terms, need.offset()).first->second;
            least = std::min(least, need.offset());
        }
    }

    const ir::Function& kernel_;
    const analysis::Variance variance_;
    analysis::AffineForms forms_;
    std::map<Value, analysis::CountedLoop> loops_;  ///< Those whose work is being walked, by counter.
    std::set<Value> radii_;                         ///< What the loops start from.
    std::map<Value, bool> settled_;
    std::map<Terms, std::int64_t> conditions_;
};

class InteriorVersioner : public ir::Copier {
public:
    InteriorVersioner(const Draft& draft, const InteriorFinder& interior)
        : Copier(draft.kernel, draft.fastMath),
          interior_(interior),
          tileSize_{draft.schedule.tileSize(0), draft.schedule.tileSize(1)} {}

private:
    void rewriteBody() override {
        Value isInside = build().boolean(true);
        for (const auto& [terms, constant] : interior_.conditions())
            isInside = build().binary(Op::And, isInside,
                                      build().binary(Op::LessOrEqual, wide(0), leastInTile(terms, constant)));
        const Value fork = build().open(Op::If, {isInside});
        for (const bool isInterior : {true, false}) {
            isInterior_ = isInterior;
            build().enter(fork);
            copy(old().body);
            build().leave();
        }
    }

    Value wide(std::int64_t number) { return build().constant(ir::Type::Long, number); }

    Value leastInTile(const Terms& terms, std::int64_t constant) {
        Value sum = wide(constant);
        for (const auto& [product, times] : terms) {
            const Value atom = product[0];
            const Node& node = old()[atom];
            const auto axis = static_cast<int>(node.immediate);
            const bool isTiled = node.op == Op::Coordinate && axis < 2;
            if (isTiled && times < 0) sum = build().exact(Op::Add, sum, wide(times * (tileSize_.at(axis) - 1)));
            std::map<Value, Value> known;
            const Value term = isTiled ? build().launchValue(Op::TileStart, axis)
                                       : recompute(
                                             atom, known, [](Value) { return true; }, false);
            sum = build().exact(
                times < 0 ? Op::Subtract : Op::Add, sum,
                build().exact(Op::Multiply, build().convert(term, ir::Type::Long), wide(std::abs(times))));
        }
        return sum;
    }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        const auto settled = interior_.settled().find(value);
        if (!isInterior_ || settled == interior_.settled().end()) {
            const bool goesOn = copyNode(value);
            if (!isInterior_ && node.op == Op::Loop)
                build()[lookUp(value)].immediate = static_cast<int>(ir::LoopMark::Rolled);
            return goesOn;
        }
        const bool isLess = settled->second;
        if (ir::isComparison(node.op)) {
            define(value, build().boolean(node.op == Op::NotEqual || (node.op != Op::Equal && isLess)));
        } else {
            define(value, lookUp(node.args[isLess == (node.op == Op::Min) ? 0 : 1]));
        }
        return true;
    }

    const InteriorFinder& interior_;
    const std::array<int, 2> tileSize_;
    bool isInterior_ = false;
};

}  // namespace

void versionInterior(Draft& draft) {
    const InteriorFinder interior(draft);
    if (interior.settled().empty()) return;
    for (const auto& [value, isLess] : interior.settled())
        draft.remark(draft.kernel[value], Remark::Kind::BorderSkipped);
    draft.kernel = InteriorVersioner(draft, interior).run();
}

}  // namespace bytelift::schedule
