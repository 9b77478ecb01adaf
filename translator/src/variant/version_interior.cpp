// A stencil compares each coordinate, plus a small offset, with the ends of its axis. This pass supposes that such
// comparisons come out as they do in the middle, and works out for which tiles that is so.
#include <algorithm>
#include <optional>

#include "analysis/counted_loop.hpp"
#include "analysis/dependence.hpp"
#include "ir/copier.hpp"
#include "variant/variant_passes.hpp"

namespace bytelift::variant {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Multiples of ids and launch expressions, without wrap-around.
using Terms = std::map<Value, int>;

struct Sum {
    Terms terms;
    std::int64_t constant = 0;

    [[nodiscard]] Sum plus(std::int64_t amount) const { return {terms, constant + amount}; }
    [[nodiscard]] Sum plus(const Sum& other, int factor) const {
        Sum sum = plus(other.constant * factor);
        for (const auto& [atom, times] : other.terms) {
            if ((sum.terms[atom] += times * factor) == 0) sum.terms.erase(atom);
        }
        return sum;
    }
};

struct Bounds {
    Sum low;
    Sum high;

    [[nodiscard]] Bounds plus(const Bounds& other) const { return {low.plus(other.low, 1), high.plus(other.high, 1)}; }
    [[nodiscard]] Bounds minus(const Bounds& other) const {
        return {low.plus(other.high, -1), high.plus(other.low, -1)};
    }
};

/// Finds the comparisons to settle, and the sums that must not be negative for that to be right.
class InteriorFinder {
public:
    explicit InteriorFinder(const ir::Function& kernel) : kernel_(kernel) { walk(kernel.body); }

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
        std::vector<Sum> unused;
        if (const auto start = boundsOf(counted.start, kDeepest, unused)) {
            for (const auto& [atom, times] : start->low.terms) radii_.insert(atom);
        }
        loops_.emplace(counted.counter, counted);
        walk(counted.work);
        loops_.erase(counted.counter);
    }

    /// Bounds on an int. They hold if no sum in `needs` is negative.
    std::optional<Bounds> boundsOf(Value value, int depth, std::vector<Sum>& needs) const {
        const Node& node = kernel_[value];
        if (node.type != ir::Type::Int || depth == 0) return std::nullopt;
        if (node.op == Op::Constant) return Bounds{{{}, node.immediate}, {{}, node.immediate}};
        if (const auto known = settled_.find(value); known != settled_.end())
            return boundsOf(node.args[known->second == (node.op == Op::Min) ? 0 : 1], depth - 1, needs);
        if (const auto loop = loops_.find(value); loop != loops_.end())
            return boundsOfCounter(loop->second, depth, needs);
        if (node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Negate) {
            if (node.op != Op::GlobalId && !analysis::isLaunchExpression(kernel_, value)) return std::nullopt;
            return Bounds{{{{value, 1}}}, {{{value, 1}}}};
        }
        const auto left = node.op == Op::Negate ? Bounds{} : boundsOf(node.args[0], depth - 1, needs);
        const auto right = left ? boundsOf(node.args.back(), depth - 1, needs) : std::nullopt;
        if (!left || !right) return std::nullopt;
        const Bounds exact = node.op == Op::Add ? left->plus(*right) : left->minus(*right);
        if (node.proof != ir::kAlwaysProved) {
            needs.push_back(exact.low.plus(-ir::valuesOf(node.type).low));
            needs.push_back(Sum{{}, ir::valuesOf(node.type).high}.plus(exact.high, -1));
        }
        return exact;
    }

    std::optional<Bounds> boundsOfCounter(const analysis::CountedLoop& counted, int depth,
                                          std::vector<Sum>& needs) const {
        const auto start = boundsOf(counted.start, depth - 1, needs);
        const auto bound = boundsOf(counted.bound, depth - 1, needs);
        if (!start || !bound) return std::nullopt;
        const int gap = counted.includesBound ? 0 : 1;
        return counted.step > 0 ? Bounds{start->low, bound->high.plus(-gap)}
                                : Bounds{bound->low.plus(gap), start->high};
    }

    /// The sign that `difference` has in the middle of the grid, or 0 if it is no test of a border.
    [[nodiscard]] int signInMiddle(const Sum& difference) const {
        int ids = 0;
        int direction = 0;
        int sides = 0;
        for (const auto& [atom, times] : difference.terms) {
            const bool isId = kernel_[atom].op == Op::GlobalId;
            if (isId) ids += std::abs(times);
            if (isId) direction = times;
            if (!isId && !radii_.contains(atom)) sides += times;
        }
        if (ids != 1) return 0;
        if (sides == 0 && std::abs(difference.constant) <= kLargestOffset) return direction;
        const bool isFarEnd = (sides == 0 ? difference.constant : sides) * direction < 0;
        return isFarEnd ? -direction : 0;
    }

    void consider(Value value) {
        const Node& node = kernel_[value];
        std::vector<Sum> needs;
        const auto left = boundsOf(node.args[0], kDeepest, needs);
        const auto right = left ? boundsOf(node.args[1], kDeepest, needs) : std::nullopt;
        if (!left || !right) return;
        const Bounds difference = left->minus(*right);
        const int sign = signInMiddle(difference.low);
        if (sign == 0 || sign != signInMiddle(difference.high)) return;
        const bool isTieFine =
            node.op == Op::Min || node.op == Op::Max || node.op == (sign < 0 ? Op::LessOrEqual : Op::Less);
        needs.push_back(Sum{{}, isTieFine ? 0 : -1}.plus(sign < 0 ? difference.high : difference.low, sign));
        settled_[value] = sign < 0;
        for (const Sum& need : needs) {
            std::int64_t& least = conditions_.try_emplace(need.terms, need.constant).first->second;
            least = std::min(least, need.constant);
        }
    }

    const ir::Function& kernel_;
    std::map<Value, analysis::CountedLoop> loops_;  ///< Those whose work is being walked, by counter.
    std::set<Value> radii_;                         ///< What the loops start from.
    std::map<Value, bool> settled_;
    std::map<Terms, std::int64_t> conditions_;
};

class InteriorVersioner : public ir::Copier {
public:
    InteriorVersioner(const Draft& draft, const InteriorFinder& interior)
        : Copier(draft.kernel, draft.fastMath), interior_(interior), tileSize_(draft.tiling.itemsPerTile()) {}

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
        for (const auto& [atom, times] : terms) {
            const Node& node = old()[atom];
            const auto axis = static_cast<int>(node.immediate);
            const bool isTiled = node.op == Op::GlobalId && axis < 2;
            if (isTiled && times < 0)
                sum = build().exact(Op::Add, sum, wide(std::int64_t{times} * (tileSize_.at(axis) - 1)));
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
                build()[lookUp(value)].immediate = static_cast<int>(ir::Unrolling::Never);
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
    const InteriorFinder interior(draft.kernel);
    if (interior.settled().empty()) return;
    for (const auto& [value, isLess] : interior.settled())
        draft.remark(draft.kernel[value], "Tiles away from the border skip this clamp or test.");
    draft.kernel = InteriorVersioner(draft, interior).run();
}

}  // namespace bytelift::variant
