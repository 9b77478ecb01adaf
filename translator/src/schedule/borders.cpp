#include "schedule/borders.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "analysis/counted_loop.hpp"
#include "analysis/variance.hpp"

namespace bytelift::schedule {
namespace {

using analysis::Affine;
using ir::Node;
using ir::Op;
using ir::Value;

struct Bounds {
    Affine low;
    Affine high;

    static Bounds exactly(const Affine& form) { return {form, form}; }
    [[nodiscard]] Bounds times(int factor) const { return {Affine{}.plus(low, factor), Affine{}.plus(high, factor)}; }
    [[nodiscard]] Bounds minus(const Bounds& other) const { return {low.minus(other.high), high.minus(other.low)}; }
};

class BorderFinder {
public:
    explicit BorderFinder(const Draft& draft)
        : kernel_(draft.kernel), variance_(kernel_, draft.memories), forms_(kernel_) {}

    Borders find() && {
        walk(kernel_.body);
        return std::move(found_);
    }

private:
    static constexpr int kDeepest = 8;
    static constexpr std::int64_t kLargestOffset = 64;
    static constexpr std::size_t kMostConditions = 24;

    void walk(std::span<const Value> nodes) {
        for (const Value value : nodes) {
            const Node& node = kernel_[value];
            if (found_.conditions.size() < kMostConditions) {
                if (ir::isComparison(node.op) || ir::has(node.op, ir::kExtreme) || node.op == Op::Abs)
                    settleOrder(value);
                if (node.op == Op::Remainder || node.op == Op::And) settleWrapping(value);
            }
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
                product.empty() ? Bounds::exactly(Affine::number(1)) : boundsOfAtom(product[0], depth, needs);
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
        const auto operand = [&](int at) { return boundsOf(node.args[at], depth - 1, needs); };
        if (const auto known = found_.isLess.find(atom); known != found_.isLess.end()) {
            if (node.op != Op::Abs) return operand(known->second == (node.op == Op::Min) ? 0 : 1);
            return known->second ? std::nullopt : operand(0);
        }
        if (const auto known = found_.periods.find(atom); known != found_.periods.end()) {
            const auto whole = operand(0);
            const auto period = periodOf(node, needs);
            return whole && period ? std::optional(whole->minus(period->times(known->second))) : std::nullopt;
        }
        if (node.op == Op::Select) {
            const auto known = found_.isLess.find(node.args[0]);
            if (known == found_.isLess.end()) return std::nullopt;
            return operand(truthOf(kernel_[known->first].op, known->second) ? 1 : 2);
        }
        if (const auto loop = loops_.find(atom); loop != loops_.end())
            return boundsOfCounter(loop->second, depth, needs);
        if (node.op == Op::Constant) return Bounds::exactly(Affine::number(node.immediate));
        if (!isCoordinate(atom) && !isFixed(atom)) return std::nullopt;
        return Bounds::exactly(Affine::atom(atom));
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

    /// The sign of the one coordinate in the form, or 0 if it has none or several.
    [[nodiscard]] int directionOf(const Affine& form) const {
        int ids = 0;
        int direction = 0;
        for (const auto& [product, times] : form.terms) {
            if (product.empty() || !isCoordinate(product[0])) continue;
            ++ids;
            direction = times > 0 ? 1 : -1;
        }
        return ids == 1 ? direction : 0;
    }

    /// What the form adds to its coordinate: 0 for an offset, and else the sign of something as long as an axis.
    [[nodiscard]] int lengthsIn(const Affine& form) const {
        std::int64_t lengths = 0;
        for (const auto& [product, times] : form.terms) {
            if (!product.empty() && !isCoordinate(product[0]) && !radii_.contains(product[0])) lengths += times;
        }
        if (lengths == 0 && std::abs(form.offset()) > kLargestOffset) lengths = form.offset();
        return lengths > 0 ? 1 : lengths < 0 ? -1 : 0;
    }

    /// The sign that `difference` has in the middle of the grid, or 0 if it is no test of a border.
    [[nodiscard]] int signInMiddle(const Affine& difference) const {
        const int direction = directionOf(difference);
        const int lengths = lengthsIn(difference);
        return lengths == 0 ? direction : lengths * direction < 0 ? -direction : 0;
    }

    /// The same for `left - right`. Where one is a plain limit, it tells which end is meant, however far the other
    /// reaches.
    [[nodiscard]] int signInMiddle(const Bounds& left, const Bounds& right) const {
        const auto isLimit = [&](const Bounds& bounds) {
            const auto moves = [&](Value atom) { return isCoordinate(atom); };
            return !bounds.low.hasAtom(moves) && !bounds.high.hasAtom(moves);
        };
        for (const int sign : {1, -1}) {
            const Bounds& moving = sign > 0 ? left : right;
            const Bounds& limit = sign > 0 ? right : left;
            if (!isLimit(limit) || directionOf(moving.low) != 1 || directionOf(moving.high) != 1) continue;
            if (lengthsIn(limit.low) == 0) return sign;
            if (lengthsIn(limit.low) > 0) return -sign;
        }
        const Bounds difference = left.minus(right);
        const int sign = signInMiddle(difference.low);
        return sign == signInMiddle(difference.high) ? sign : 0;
    }

    void settleOrder(Value value) {
        const Node& node = kernel_[value];
        std::vector<Affine> needs;
        const auto left = boundsOf(node.args[0], kDeepest, needs);
        const auto right = !left                ? std::nullopt
                           : node.op == Op::Abs ? Bounds{}
                                                : boundsOf(node.args[1], kDeepest, needs);
        const int sign = right ? signInMiddle(*left, *right) : 0;
        if (sign == 0) return;
        const Bounds difference = left->minus(*right);
        const bool isTieFine = !ir::isComparison(node.op) || node.op == (sign < 0 ? Op::LessOrEqual : Op::Less);
        needs.push_back(Affine::number(isTieFine ? 0 : -1).plus(sign < 0 ? difference.high : difference.low, sign));
        found_.isLess[value] = sign < 0;
        require(needs);
    }

    /// The divisor of a remainder, or one more than a mask of low bits, if it could be the length of an axis.
    std::optional<Bounds> periodOf(const Node& node, std::vector<Affine>& needs) {
        if (const auto fixed = kernel_.constantOf(node.args[1])) {
            const std::int64_t period = *fixed + (node.op == Op::And ? 1 : 0);
            const bool isPeriod = period > kLargestOffset &&
                                  (node.op == Op::Remainder || std::has_single_bit(static_cast<std::uint64_t>(period)));
            return isPeriod ? std::optional(Bounds::exactly(Affine::number(period))) : std::nullopt;
        }
        return node.op == Op::Remainder && isFixed(node.args[1]) ? boundsOf(node.args[1], kDeepest, needs)
                                                                 : std::nullopt;
    }

    /// For `(x + dx + width) % width`. A bare coordinate is not wrapped round, but taken apart.
    void settleWrapping(Value value) {
        const Node& node = kernel_[value];
        if (node.type != ir::Type::Int || isCoordinate(node.args[0])) return;
        std::vector<Affine> needs;
        const auto period = periodOf(node, needs);
        const auto whole = period ? boundsOf(node.args[0], kDeepest, needs) : std::nullopt;
        for (int periods = 0; whole && periods < 2; ++periods) {
            const Bounds rest = whole->minus(period->times(periods));
            const auto isNearItem = [&](const Affine& form) {
                return directionOf(form) == 1 && lengthsIn(form) == 0 &&
                       std::ranges::all_of(form.terms, [](const auto& term) {
                           return term.first.empty() || std::abs(term.second) == 1;
                       });
            };
            if (!isNearItem(rest.low) || !isNearItem(rest.high)) continue;
            needs.insert(needs.end(), {rest.low, period->low.plus(-1).minus(rest.high)});
            found_.periods[value] = periods;
            return require(needs);
        }
    }

    void require(const std::vector<Affine>& needs) {
        for (const Affine& need : needs) {
            std::int64_t& least =
                found_.conditions.try_emplace(need.plus(-need.offset()).terms, need.offset()).first->second;
            least = std::min(least, need.offset());
            for (const Value atom : need.atoms()) found_.axes |= variance_.of(atom) & kAllAxes;
        }
    }

    const ir::Function& kernel_;
    const analysis::Variance variance_;
    analysis::AffineForms forms_;
    std::map<Value, analysis::CountedLoop> loops_;  ///< Those whose work is being walked, by counter.
    std::set<Value> radii_;                         ///< What the loops start from.
    Borders found_;
};

}  // namespace

Borders findBorders(const Draft& draft) {
    return BorderFinder(draft).find();
}

}  // namespace bytelift::schedule
