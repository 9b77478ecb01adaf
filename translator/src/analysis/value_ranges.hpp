// The values that each integer can take, as steps of a range program that the host evaluates for each launch.
#pragma once

#include <map>
#include <optional>

#include "analysis/conditions.hpp"
#include "analysis/counted_loop.hpp"
#include "analysis/range_program.hpp"

namespace bytelift::analysis {

class ValueRanges {
public:
    ValueRanges(const ir::Module& module, const Conditions& conditions, const ir::Jumps& jumps, RangeProgram& program);

    /// Where `context` holds. Facts that came after the value's definition also narrow what it was computed from.
    RangeId of(ir::Value value, int context) { return range(value, context, kLookBack); }
    /// Empty if no work item gets to `context`.
    RangeId reachability(int context);
    /// Empty if `condition` cannot come out as `truth` in `context`.
    RangeId possibility(ir::Value condition, bool truth, int context);
    /// Whether `context` has the very fact `left < right`, or `left <= right` too if `orEqual`.
    [[nodiscard]] bool isOrdered(ir::Value left, ir::Value right, bool orEqual, int context) const;
    /// Whether the loop's test has passed in `context`.
    [[nodiscard]] bool hasPassed(const Counting& loop, int context) const;
    /// The number of the loop's last iteration, counted from zero, unless its counter wraps.
    RangeId lastIteration(const Counting& loop, int context);

private:
    static constexpr int kLookBack = 6;

    /// A carried value that advances in step with a loop's counter.
    struct Follower {
        ir::Value counter;
        std::int64_t counterStep = 1;
        RangeId counterStart = -1;
        RangeId counterMayWrap = -1;
        RangeId start = -1;
        RangeId step = -1;
        std::optional<Counting> counting;  ///< If the counter has a fixed bound.
        RangeId lastIteration = -1;
    };

    void define(const ir::Body& body);
    void defineCarried(ir::Value loop);
    void linkFollowers(ir::Value loop);
    /// The hull of `start` and the next value of `carried`, if it now lies in `supposed`.
    RangeId ofAlternating(ir::Value carried, RangeId start);
    RangeId afterIteration(ir::Value carried, RangeId start, RangeId supposed);
    RangeId range(ir::Value value, int context, int depth);
    RangeId compute(ir::Value value, int context, int depth);
    RangeId distance(ir::Value from, ir::Value to, const RangeOf& rangeOf, int depth);
    RangeId ofLaunchValue(const ir::Node& node);
    RangeId ofFollower(ir::Value carried, const Follower& follower, int context, int depth);
    RangeId narrowed(ir::Value value, RangeId range, int context, int depth);
    RangeId possibility(ir::Value condition, bool truth, int context, int depth);

    const ir::Module& module_;
    const ir::Function& function_;
    const Conditions& conditions_;
    const ir::Jumps& jumps_;
    RangeProgram& program_;
    ir::PerValue<RangeId> atDefinition_;
    std::map<ir::Value, Follower> followers_;
    AffineForms forms_;
    std::map<std::tuple<ir::Value, int, int>, RangeId> answers_;
    std::map<int, RangeId> reachability_;
    bool isLookingAhead_ = false;
};

}  // namespace bytelift::analysis
