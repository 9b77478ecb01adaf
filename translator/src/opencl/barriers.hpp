#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "ir/ir.hpp"
#include "opencl/lines.hpp"

namespace bytelift::opencl {

/// A condition that is always false, though no driver can prove it. A branch on it makes the code after it look
/// divergent, which keeps a driver from adding barriers of its own to loops there.
constexpr std::string_view kNeverInGroup = "get_local_id(0) >= get_local_size(0)";

enum class BarrierStyle : std::uint8_t {
    Plain,
    /// For drivers that miscompile barriers which a group may branch round, even by running a loop no times. So here
    /// every item passes every barrier, and goes round each loop at least once. One that has jumped notes where to, and
    /// skips the code in between. It requires simple, uniform barriers and no failures.
    Unskipped,
    /// A work item may not return while others wait at a barrier. So one that fails raises a flag and goes to the next
    /// barrier, after which the group leaves together. It requires that the group reaches that one without a branch.
    Voted,
    /// Where items may take different ways to a barrier, the kernel
    /// becomes a loop around one barrier: each item runs up to its next barrier, failure or end, notes where to
    /// resume, and meets the rest. The group leaves together once an item has failed or all have ended.
    Rendezvous,
};

/// Writes a function's barriers in one style, and the jumps that the style needs round them.
class BarrierWriter {
public:
    BarrierWriter(Lines& lines, BarrierStyle style, bool branchesFirst);

    /// For a kernel that may start with `skip_to` set.
    void startSkipped();
    void barrier(std::int64_t fences);
    void leaveKernel();
    /// With `isOfAll`, no item of the group will get to another barrier.
    void leaveAfterFailure(bool isOfAll);
    /// A Block or Loop that holds barriers, in a style other than the plain one.
    void region(ir::Value value, ir::Op op, const std::function<void()>& writeBody);
    /// Writes a jump, if the style has its own way to make it.
    bool jump(const ir::Node& node);
    /// A statement that gets out of the code between two barriers, for a path that is never taken.
    [[nodiscard]] std::string escape() const;
    /// The whole body of the function.
    std::string finish();

private:
    [[nodiscard]] std::string call(std::int64_t fences);

    void vote(std::int64_t fences);

    void unskippedRegion(ir::Value value, ir::Op op, const std::function<void()>& writeBody);
    /// Where items that skip code meet those that ran it.
    void stop();
    void skipToNextStop();
    void startSkipping(int goal);

    void resumableLoop(ir::Value value, const std::function<void()>& writeBody);
    [[nodiscard]] std::string resumeJumps() const;

    Lines& lines_;
    const BarrierStyle style_;
    const bool branchesFirst_;
    int nextImpossibleSize_ = 1000000;
    int nextStop_ = 1;
    bool awaitsVote_ = false;  ///< Some item may have failed since the last barrier.
    std::set<ir::Value> unskippedRegions_;
    int resumePoints_ = 0;
    std::map<int, std::string> resumeLabels_;  ///< Where to go from the top of the current loop, by barrier.
    std::int64_t fences_ = ir::kLocalFence;
};

}  // namespace bytelift::opencl
