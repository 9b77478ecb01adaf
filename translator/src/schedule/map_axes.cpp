//     if (id < n * m) c[id] = a[id / n] * b[id % n];   =>   c[y * n + x] = a[y] * b[x];   for x below n, y below m
//     c[y * n + x]   =>   c[x * n + y]   when the schedule lays the second axis along x
#include <fmt/format.h>

#include "analysis/variance.hpp"
#include "ir/copier.hpp"
#include "schedule/describe_nest.hpp"
#include "schedule/passes.hpp"

namespace bytelift::schedule {
namespace {

using analysis::Formula;
using analysis::IdSpace;
using ir::Op;
using ir::Value;

Formula coordinate(int axis) {
    return {Op::Coordinate, axis};
}

class IdMapper : public ir::Copier {
public:
    IdMapper(Draft& draft, const IdSpace& ids)
        : Copier(draft.kernel, draft.fastMath), space_(draft.space), ids_(ids), splits_(draft.schedule.form.splitsIds) {
        space_ = {};
        for (const int dimension : {0, 1, 2}) addAxes(dimension);
    }

private:
    [[nodiscard]] int cutsOf(int dimension) const {
        return splits_ ? static_cast<int>(ids_.cuts.at(dimension).size()) : 0;
    }

    /// The place value of a digit.
    [[nodiscard]] Formula unitOf(int dimension, int digit) const {
        return digit == 0 ? Formula::number(1) : ids_.cuts.at(dimension)[digit - 1];
    }

    void addAxes(int dimension) {
        Formula size{Op::GlobalSize, dimension};
        if (const auto& guard = ids_.guards.at(dimension)) size = Formula::of(Op::Min, size, guard->limit);
        firstAxis_.at(dimension) = static_cast<int>(space_.axes.size());
        for (int digit = 0; digit <= cutsOf(dimension); ++digit) {
            const Formula whole = digit == cutsOf(dimension) ? size : unitOf(dimension, digit + 1);
            const std::string name = cutsOf(dimension) == 0 ? fmt::format("id {}", dimension)
                                                            : fmt::format("part {} of id {}", digit, dimension);
            space_.axes.push_back({Formula::of(Op::Divide, whole, unitOf(dimension, digit)), dimension, name});
            if (digit > 0) space_.remainders.push_back(Formula::of(Op::Remainder, whole, unitOf(dimension, digit)));
        }
        space_.ids.at(dimension) = numberOf({dimension, 0, cutsOf(dimension) + 1});
    }

    [[nodiscard]] Formula numberOf(const IdSpace::Digits& digits) const {
        const int dimension = digits.dimension;
        Formula sum = coordinate(firstAxis_.at(dimension) + digits.first);
        for (int digit = digits.first + 1; digit < digits.end; ++digit) {
            const Formula unit = Formula::of(Op::Divide, unitOf(dimension, digit), unitOf(dimension, digits.first));
            sum = Formula::of(Op::Add, Formula::of(Op::Multiply, coordinate(firstAxis_.at(dimension) + digit), unit),
                              sum);
        }
        return sum;
    }

    void rewriteBody() override {
        for (Value value{0}; value.id < old().size(); ++value.id) {
            if (old()[value].op == Op::GlobalId)
                define(value, space_.ids.at(old()[value].immediate).spell(build(), true));
        }
        copy(old().body);
    }

    bool rewrite(Value value) override {
        for (const auto& guard : ids_.guards) {
            if (!guard || guard->test != value) continue;
            define(value, build().boolean(guard->truth));
            return true;
        }
        const auto digits = ids_.digits.find(value);
        if (!splits_ || digits == ids_.digits.end()) return copyNode(value);
        define(value, numberOf(digits->second).spell(build(), true));
        return true;
    }

    Space& space_;
    const IdSpace& ids_;
    const bool splits_;
    std::array<int, 3> firstAxis_{};
};

class AxisAssigner : public ir::Copier {
public:
    AxisAssigner(const Draft& draft, const std::vector<Formula>& coordinates)
        : Copier(draft.kernel, draft.fastMath),
          draft_(draft),
          coordinates_(coordinates),
          variance_(draft.kernel, draft.memories) {}

private:
    void rewriteBody() override {
        const int alignment = draft_.schedule.alignment;
        // The mask changes nothing, and shows later passes what the launch has checked.
        for (const Value stride : alignment > 0 ? findLaunchStrides(draft_) : ir::Values{})
            define(stride, build().binary(Op::And, lookUp(stride), build().integer(-alignment)));
        for (Value value{0}; value.id < old().size(); ++value.id) {
            if (old()[value].op == Op::Coordinate)
                define(value, coordinates_.at(old()[value].immediate).spell(build(), true));
        }
        copy(old().body);
    }

    void openLoop(Value value, Value copy) override {
        const Schedule& schedule = draft_.schedule;
        const int number = variance_.numberOf(value);
        const auto isIn = [&](LoopSet loops) { return number < kMostLoops && (loops >> number & 1) != 0; };
        const ir::LoopMark mark = isIn(schedule.shared)     ? ir::LoopMark::Shared
                                  : isIn(schedule.staged)   ? ir::LoopMark::Staged
                                  : isIn(schedule.unrolled) ? ir::LoopMark::UnrolledInParts
                                                            : old()[value].as<ir::LoopMark>();
        build()[copy].immediate = static_cast<int>(mark);
    }

    const Draft& draft_;
    const std::vector<Formula>& coordinates_;
    const analysis::Variance variance_;
};

}  // namespace

void mapIds(Draft& draft, const IdSpace& ids) {
    draft.kernel = IdMapper(draft, ids).run();
}

void assignAxes(Draft& draft) {
    const Schedule& schedule = draft.schedule;
    const std::vector<Space::Axis> axes = std::move(draft.space.axes);
    std::vector<Formula> coordinates(axes.size(), Formula::number(0));
    draft.space.axes.assign(3, {Formula::number(1)});
    for (const int dimension : {0, 1}) {
        const int axis = schedule.axes.at(dimension);
        if (axis == Schedule::kIterations)
            draft.space.axes[dimension].extent = Formula::number(schedule.tileSize(dimension));
        if (axis < 0) continue;
        draft.space.axes[dimension] = axes.at(axis);
        coordinates[axis] = coordinate(dimension);
    }
    Formula& depth = draft.space.axes[2].extent;
    const std::vector<int> alongZ = schedule.axesAlongZ(static_cast<int>(axes.size()));
    for (const int axis : alongZ) {
        coordinates[axis] = Formula::of(Op::Divide, coordinate(2), depth);
        if (axis != alongZ.back()) coordinates[axis] = Formula::of(Op::Remainder, coordinates[axis], axes[axis].extent);
        depth = Formula::of(Op::Multiply, depth, axes[axis].extent);
    }
    for (Formula& id : draft.space.ids) id = id.at(coordinates);
    draft.kernel = AxisAssigner(draft, coordinates).run();
}

}  // namespace bytelift::schedule
