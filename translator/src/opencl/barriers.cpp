#include "opencl/barriers.hpp"

#include <fmt/format.h>

#include <utility>

namespace bytelift::opencl {
namespace {

// The values of skip_to, which is 0 while an item runs.
constexpr int kEndOfKernel = 1;

int goalOf(ir::Op jump, ir::Value region) {
    return kEndOfKernel + 1 + 2 * region.id + (jump == ir::Op::Continue ? 1 : 0);
}

std::string_view fenceFlags(std::int64_t fences) {
    if (fences == (ir::kLocalFence | ir::kGlobalFence)) return "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE";
    return fences == ir::kLocalFence ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

// The flags alternate between two slots, so a fast item's next round cannot disturb a slow item's reading.
constexpr std::string_view kBeforeVotes = R"(    int vote_number = 0;
    if (item_in_group == 0) group_failed[0] = group_failed[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
)";
constexpr std::string_view kRendezvous =
    R"(    if (item_in_group == 0) group_failed[0] = group_failed[1] = last_busy_round[0] = last_busy_round[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint round_number = 1;; round_number++) {{
        if (resume_at < 0) goto meet_group;
{}{}    meet_group:
        {}
        if (group_failed[round_number & 1] != 0 || last_busy_round[round_number & 1] != round_number) return;
    }}
)";

}  // namespace

BarrierWriter::BarrierWriter(Lines& lines, BarrierStyle style, bool branchesFirst)
    : lines_(lines), style_(style), branchesFirst_(branchesFirst) {
    if (style == BarrierStyle::Rendezvous) ++lines_.indent;
}

std::string BarrierWriter::call(std::int64_t fences) {
    std::string text = fmt::format("barrier({});", fenceFlags(fences));
    if (!branchesFirst_) return text;
    // A branch that the driver later folds away keeps nested ones from all ending at the barrier.
    // Each tests another size, or the first would decide the rest and remove them.
    return fmt::format("if (get_local_size(0) == {}) {{ volatile int never_used = 0; }} {}", nextImpossibleSize_++,
                       text);
}

void BarrierWriter::startSkipped() {
    if (style_ == BarrierStyle::Unskipped) skipToNextStop();
}

void BarrierWriter::barrier(std::int64_t fences) {
    switch (style_) {
    case BarrierStyle::Plain: return lines_.add(call(fences));
    case BarrierStyle::Voted: return awaitsVote_ ? vote(fences) : lines_.add(call(fences));
    case BarrierStyle::Unskipped:
        stop();
        lines_.add(call(fences));
        return skipToNextStop();
    case BarrierStyle::Rendezvous:
        fences_ |= fences;
        lines_.add(fmt::format("resume_at = {}; last_busy_round[round_number & 1] = round_number; goto meet_group;",
                               ++resumePoints_));
        resumeLabels_[resumePoints_] = fmt::format("resume_{}", resumePoints_);
        lines_.add(resumeLabels_[resumePoints_] + ": resume_at = 0;");
    }
}

std::string BarrierWriter::escape() const {
    if (style_ == BarrierStyle::Unskipped) return fmt::format("goto stop_{};", nextStop_);
    return style_ == BarrierStyle::Rendezvous ? "resume_at = -1; goto meet_group;" : "return;";
}

void BarrierWriter::leaveKernel() {
    if (style_ == BarrierStyle::Unskipped) return startSkipping(kEndOfKernel);
    lines_.add(escape());
}

void BarrierWriter::leaveAfterFailure(bool isOfAll) {
    if (style_ == BarrierStyle::Voted && !isOfAll) {
        awaitsVote_ = true;
        return lines_.add(fmt::format("group_failed[vote_number] = 1; goto stop_{};", nextStop_));
    }
    if (style_ == BarrierStyle::Rendezvous) lines_.add("group_failed[round_number & 1] = 1;");
    leaveKernel();
}

void BarrierWriter::vote(std::int64_t fences) {
    awaitsVote_ = false;
    stop();
    lines_.add(call(fences | ir::kLocalFence));
    lines_.add("if (group_failed[vote_number] != 0) return;");
    lines_.add("vote_number ^= 1;");
}

void BarrierWriter::region(ir::Value value, ir::Op op, const std::function<void()>& writeBody) {
    if (style_ == BarrierStyle::Unskipped) return unskippedRegion(value, op, writeBody);
    if (op == ir::Op::Loop) return resumableLoop(value, writeBody);
    writeBody();
}

bool BarrierWriter::jump(const ir::Node& node) {
    if (!unskippedRegions_.contains(node.owner)) return false;
    startSkipping(goalOf(node.op, node.owner));
    return true;
}

std::string BarrierWriter::finish() {
    if (style_ == BarrierStyle::Rendezvous) return fmt::format(kRendezvous, resumeJumps(), lines_.text, call(fences_));
    if (style_ == BarrierStyle::Unskipped || awaitsVote_) stop();
    if (style_ == BarrierStyle::Voted) lines_.text.insert(0, kBeforeVotes);
    return std::move(lines_.text);
}

void BarrierWriter::unskippedRegion(ir::Value value, ir::Op op, const std::function<void()>& writeBody) {
    unskippedRegions_.insert(value);
    if (op == ir::Op::Loop) {
        stop();
        lines_.open("for (;;) {");
        skipToNextStop();
    }
    writeBody();
    stop();
    if (op == ir::Op::Loop) {
        // Between two barriers, the test cannot merge with other branches. The loop must have one exit.
        lines_.add(call(ir::kLocalFence));
        lines_.add(fmt::format("if (skip_to != {}) break;", goalOf(ir::Op::Continue, value)));
        lines_.add("skip_to = 0;");
        lines_.close();
        lines_.add(call(ir::kLocalFence));
    }
    lines_.add(fmt::format("if (skip_to == {}) skip_to = 0;", goalOf(ir::Op::Break, value)));
    skipToNextStop();
}

void BarrierWriter::stop() {
    lines_.add(fmt::format("stop_{}:;", nextStop_++));
}

void BarrierWriter::skipToNextStop() {
    lines_.add("if (skip_to != 0) " + escape());
}

void BarrierWriter::startSkipping(int goal) {
    lines_.add(fmt::format("skip_to = {}; {}", goal, escape()));
}

/// A work item resumes through the top of each loop round its barrier. A loop must have one entry.
void BarrierWriter::resumableLoop(ir::Value value, const std::function<void()>& writeBody) {
    const std::string entry = fmt::format("enter_{}", value.id);
    lines_.add(entry + ":");
    lines_.open("for (;;) {");
    const std::size_t top = lines_.text.size();
    std::map<int, std::string> outerLabels = std::exchange(resumeLabels_, {});
    writeBody();
    lines_.text.insert(top, resumeJumps());
    lines_.close();
    for (const auto& [point, inner] : resumeLabels_) outerLabels[point] = entry;
    resumeLabels_ = std::move(outerLabels);
}

std::string BarrierWriter::resumeJumps() const {
    std::string jumps;
    for (const auto& [point, name] : resumeLabels_)
        jumps += lines_.indented(fmt::format("if (resume_at == {}) goto {};", point, name));
    return jumps;
}

}  // namespace bytelift::opencl
