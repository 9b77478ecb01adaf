//     a[max(x - 1, 0)]   =>   tile starts at 1 or later ? a[x - 1] : a[max(x - 1, 0)]
//     a[(x + 1) % n]     =>   tile ends before n - 1 ? a[x + 1] : a[(x + 1) % n]
#include "ir/copier.hpp"
#include "schedule/borders.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

/// Copies a kernel as it runs away from its borders.
class InteriorCopier : public ir::Copier {
public:
    InteriorCopier(const Draft& draft, const Borders& borders)
        : Copier(draft.kernel, draft.fastMath), borders_(borders) {}

protected:
    [[nodiscard]] const Borders& borders() const { return borders_; }

    bool rewrite(Value value) override {
        const Node& node = old()[value];
        if (const auto order = borders_.isLess.find(value); order != borders_.isLess.end()) {
            define(value, settled(node, order->second));
        } else if (const auto periods = borders_.periods.find(value); periods != borders_.periods.end()) {
            const Value rest =
                build().exact(Op::Subtract, lookUp(node.args[0]),
                              build().exact(Op::Multiply, lookUp(node.args[1]), build().integer(periods->second)));
            define(value, build().exact(Op::Subtract, rest, build().integer(node.op == Op::And ? periods->second : 0)));
        } else {
            return copyNode(value);
        }
        return true;
    }

private:
    Value settled(const Node& node, bool isLess) {
        if (ir::isComparison(node.op)) return build().boolean(truthOf(node.op, isLess));
        if (node.op != Op::Abs) return lookUp(node.args[isLess == (node.op == Op::Min) ? 0 : 1]);
        return isLess ? build().unary(Op::Negate, lookUp(node.args[0])) : lookUp(node.args[0]);
    }

    const Borders& borders_;
};

class InteriorVersioner : public InteriorCopier {
public:
    InteriorVersioner(const Draft& draft, const Borders& borders)
        : InteriorCopier(draft, borders), tileSize_{draft.schedule.tileSize(0), draft.schedule.tileSize(1)} {}

private:
    void rewriteBody() override {
        Value isInside = build().boolean(true);
        for (const auto& [terms, constant] : borders().conditions)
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

    Value leastInTile(const Borders::Terms& terms, std::int64_t constant) {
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
        if (isInterior_) return InteriorCopier::rewrite(value);
        const bool goesOn = copyNode(value);
        if (old()[value].op == Op::Loop) build()[lookUp(value)].immediate = static_cast<int>(ir::LoopMark::Rolled);
        return goesOn;
    }

    const std::array<int, 2> tileSize_;
    bool isInterior_ = false;
};

}  // namespace

void versionInterior(Draft& draft) {
    const Borders borders = findBorders(draft);
    if (borders.conditions.empty()) return;
    for (const auto& [value, isLess] : borders.isLess) draft.remark(draft.kernel[value], Remark::Kind::BorderSkipped);
    for (const auto& [value, periods] : borders.periods) draft.remark(draft.kernel[value], Remark::Kind::BorderSkipped);
    draft.kernel = InteriorVersioner(draft, borders).run();
}

Causes assumeInterior(Draft& draft) {
    const Borders borders = findBorders(draft);
    if (borders.axes != 0) draft.kernel = InteriorCopier(draft, borders).run();
    return borders.axes;
}

}  // namespace bytelift::schedule
