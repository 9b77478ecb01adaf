#include "lift/flow.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "support/reversed.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

using classfile::Instruction;
using classfile::Opcode;

constexpr std::size_t kLargestLivenessTable = std::size_t{1} << 26;

class FlowBuilder {
public:
    explicit FlowBuilder(const classfile::Member& method) : method_(method), flow_{classfile::decode(method), {}} {}

    Flow build() {
        splitIntoBlocks();
        if (flow_.blocks.size() * flow_.code.maxLocals > kLargestLivenessTable) {
            overLimit("the method has too many branches and variables", kSizeAdvice);
        }
        orderBlocks();
        findDominators();
        findLoops();
        placeBlocks();
        findLiveLocals();
        findThrowingBlocks();
        return std::move(flow_);
    }

private:
    [[nodiscard]] const Instruction& skipGoto(std::size_t at) const {
        const std::vector<Instruction>& code = flow_.code.instructions;
        return code[at].opcode == Opcode::Goto ? code[code[at].targets[0]] : code[at];
    }

    /// Whether the code at `at` returns `value` when it finds that on the stack, as the end of `a || call()` does.
    [[nodiscard]] bool returnsBoolean(std::size_t at, int value) const {
        const std::vector<Instruction>& code = flow_.code.instructions;
        if (code[at].opcode != Opcode::IfZero || code[at].relation > classfile::Relation::NotEqual) return false;
        const std::size_t next =
            (value == 0) == (code[at].relation == classfile::Relation::Equal) ? code[at].targets[0] : at + 1;
        return code[next].opcode == Opcode::PushNumber && code[next].number == value &&
               skipGoto(next + 1).opcode == Opcode::Return;
    }

    [[nodiscard]] bool isSelfTailCall(std::size_t at) const {
        const std::vector<Instruction>& code = flow_.code.instructions;
        if (!code[at].isInvoke() || code[at].opcode == Opcode::InvokeDynamic) return false;
        if (std::ranges::any_of(flow_.code.tryBlocks,
                                [&](const auto& block) { return block.span.contains(code[at].pc); }))
            return false;
        const bool passesBoolean =
            method_.descriptor.ends_with(")Z") && returnsBoolean(at + 1, 0) && returnsBoolean(at + 1, 1);
        if (skipGoto(at + 1).opcode != Opcode::Return && !passesBoolean) return false;
        const classfile::MemberRef callee = method_.owner->pool.member(code[at].index);
        return callee.name == method_.name && callee.descriptor == method_.descriptor &&
               callee.owner == method_.owner->name;
    }

    /// The first instruction at or after `pc`.
    [[nodiscard]] int instructionAt(int pc) const {
        const std::vector<Instruction>& code = flow_.code.instructions;
        return static_cast<int>(std::ranges::lower_bound(code, pc, {}, &Instruction::pc) - code.begin());
    }

    void addHandlers(const std::vector<int>& blockOf) {
        for (const classfile::Code::TryBlock& guard : flow_.code.tryBlocks) {
            if (instructionAt(guard.handlerPc) == std::ssize(blockOf))
                badInput("an exception handler lies outside its method");
            const int handler = blockOf[instructionAt(guard.handlerPc)];
            flow_.blocks[handler].isHandler = true;
            for (int at = instructionAt(guard.span.start), end = instructionAt(guard.span.end); at < end;) {
                const int block = blockOf[at];
                spend(20 + guard.caught.size() / 2);
                // The handlers of finally and synchronized guard their own first instructions, which cannot throw.
                flow_.blocks[block].handlers.push_back({guard.caught, handler > block ? handler : -1});
                at = flow_.blocks[block].end;
            }
        }
    }

    void splitIntoBlocks() {
        const std::vector<Instruction>& code = flow_.code.instructions;
        std::vector<bool> starts(code.size() + 1);
        starts[0] = true;
        for (std::size_t at = 0; at < code.size(); ++at) {
            for (const int target : code[at].targets) starts[target] = true;
            if (!code[at].targets.empty() || !code[at].fallsThrough() || isSelfTailCall(at)) starts[at + 1] = true;
        }
        for (const classfile::Code::TryBlock& guard : flow_.code.tryBlocks) {
            for (const int pc : {guard.span.start, guard.span.end, guard.handlerPc}) starts[instructionAt(pc)] = true;
        }
        std::vector<int> blockOf(code.size());
        for (int at = 0; at < std::ssize(code); ++at) {
            if (starts[at]) flow_.blocks.push_back({.first = at});
            flow_.blocks.back().end = at + 1;
            blockOf[at] = static_cast<int>(flow_.blocks.size()) - 1;
        }
        for (BasicBlock& block : flow_.blocks) {
            const Instruction& last = code[block.end - 1];
            if (last.fallsThrough()) block.successors.push_back(blockOf[block.end]);
            for (const int target : last.targets) block.successors.push_back(blockOf[target]);
            block.endsInSelfCall = isSelfTailCall(block.end - 1);
            if (block.endsInSelfCall) block.successors.push_back(0);
        }
        addHandlers(blockOf);
    }

    /// Reverse postorder, staying close to the order of the source.
    void orderBlocks() {
        rank_.assign(flow_.blocks.size(), -1);
        predecessors_.resize(flow_.blocks.size());
        std::vector<std::pair<int, std::vector<int>>> path;
        const auto visit = [&](int block) {
            rank_[block] = 0;
            std::vector<int> pending = flow_.blocks[block].successors;
            for (const Handler& handler : flow_.blocks[block].handlers) {
                if (handler.block >= 0) pending.push_back(handler.block);
            }
            std::ranges::sort(pending);
            if (flow_.code.instructions[flow_.blocks[block].end - 1].opcode == Opcode::Switch) {
                pending.erase(std::unique(pending.begin(), pending.end()), pending.end());
            }
            path.emplace_back(block, std::move(pending));
        };
        for (visit(0); !path.empty();) {
            auto& [block, pending] = path.back();
            if (pending.empty()) {
                order_.push_back(block);
                path.pop_back();
                continue;
            }
            const int next = pending.back();
            pending.pop_back();
            predecessors_[next].push_back(block);
            if (rank_[next] < 0) visit(next);
        }
        std::ranges::reverse(order_);
        for (int at = 0; at < std::ssize(order_); ++at) rank_[order_[at]] = at;
    }

    /// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". One sweep is enough for reducible flow.
    void findDominators() {
        dominator_.assign(flow_.blocks.size(), -1);
        for (const int block : order_) {
            for (const int from : predecessors_[block]) {
                if (rank_[from] >= rank_[block]) continue;
                dominator_[block] = dominator_[block] < 0 ? from : commonDominator(dominator_[block], from);
            }
        }
    }

    [[nodiscard]] int commonDominator(int a, int b) const {
        while (a != b) {
            spend(1);
            int& later = rank_[a] > rank_[b] ? a : b;
            later = dominator_[later];
        }
        return a;
    }

    /// Outer loops come first, so each block ends up with its innermost loop.
    void findLoops() {
        loopOf_.assign(flow_.blocks.size(), -1);
        outerLoop_ = loopOf_;
        lastInLoop_ = loopOf_;
        for (const int header : order_) {
            std::vector<int> pending;
            for (const int from : predecessors_[header]) {
                if (rank_[from] < rank_[header]) continue;
                if (commonDominator(from, header) != header) {
                    unsupported("this method has a loop with more than one entry (irreducible control flow)",
                                "Compile it from Java source, without an obfuscator.");
                }
                pending.push_back(from);
            }
            if (!pending.empty()) collectLoop(header, std::move(pending));
        }
    }

    void collectLoop(int header, std::vector<int> pending) {
        BasicBlock& head = flow_.blocks[header];
        head.isLoopHeader = true;
        head.isAssignedInLoop.resize(flow_.code.maxLocals);
        outerLoop_[header] = loopOf_[header];
        pending.push_back(header);
        while (!pending.empty()) {
            const int block = pending.back();
            pending.pop_back();
            if (loopOf_[block] == header) continue;
            loopOf_[block] = header;
            spend(1 + flow_.blocks[block].end - flow_.blocks[block].first);
            lastInLoop_[header] = std::max(lastInLoop_[header], block);
            for (int at = flow_.blocks[block].first; at < flow_.blocks[block].end; ++at) {
                const Instruction& instruction = flow_.code.instructions[at];
                if (instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Increment)
                    head.isAssignedInLoop[instruction.index] = true;
            }
            if (block != header)
                pending.insert(pending.end(), predecessors_[block].begin(), predecessors_[block].end());
        }
    }

    [[nodiscard]] bool isInLoop(int block, int header) const {
        int loop = loopOf_[block];
        for (; loop >= 0 && loop != header; loop = outerLoop_[loop]) spend(1);
        return loop == header;
    }

    void placeBlocks() {
        for (const int block : std::span(order_).subspan(1)) {
            int leftLoop = -1;
            for (int loop = loopOf_[dominator_[block]]; loop >= 0 && !isInLoop(block, loop); loop = outerLoop_[loop])
                leftLoop = loop;
            const bool isJoin =
                flow_.blocks[block].isHandler ||
                std::ranges::count_if(predecessors_[block], [&](int from) { return rank_[from] < rank_[block]; }) > 1;
            // Code such as `found = i; break;` lies among the loop's own blocks, and reads best there.
            const bool followsLoop = leftLoop >= 0 && (isJoin || block > lastInLoop_[leftLoop]);
            if (followsLoop) {
                flow_.blocks[leftLoop].afterLoop.push_back(block);
            } else if (isJoin) {
                flow_.blocks[dominator_[block]].joins.push_back(block);
            }
            flow_.blocks[block].isPlacedLater = followsLoop || isJoin;
        }
    }

    void findLiveLocals() {
        for (const int block : order_) flow_.blocks[block].isLive.resize(flow_.code.maxLocals);
        for (bool changed = true; changed;) {
            changed = false;
            for (const int index : Reversed(order_)) {
                std::vector<bool> live = liveAt(flow_, flow_.blocks[index], flow_.blocks[index].first);
                changed = changed || live != flow_.blocks[index].isLive;
                flow_.blocks[index].isLive = std::move(live);
            }
        }
        for (const int index : order_) {
            BasicBlock& block = flow_.blocks[index];
            const Instruction& first = flow_.code.instructions[block.first];
            block.dropsException =
                block.isHandler &&
                (first.opcode == Opcode::Pop ||
                 (first.opcode == Opcode::Store && !liveAt(flow_, block, block.first + 1)[first.index]));
        }
    }

    void findThrowingBlocks() {
        std::vector<int> pending;
        for (const int index : order_) {
            const BasicBlock& block = flow_.blocks[index];
            if (flow_.code.instructions[block.end - 1].opcode == Opcode::Return || !block.handlers.empty())
                pending.push_back(index);
        }
        while (!pending.empty()) {
            const int index = pending.back();
            pending.pop_back();
            if (std::exchange(flow_.blocks[index].leadsOnlyToThrow, false))
                pending.insert(pending.end(), predecessors_[index].begin(), predecessors_[index].end());
        }
    }

    const classfile::Member& method_;
    Flow flow_;
    std::vector<int> order_;
    // By block.
    std::vector<int> rank_;
    std::vector<std::vector<int>> predecessors_;
    std::vector<int> dominator_;
    std::vector<int> loopOf_;
    std::vector<int> outerLoop_;
    std::vector<int> lastInLoop_;
};

}  // namespace

std::vector<bool> liveAt(const Flow& flow, const BasicBlock& block, int instruction) {
    std::vector<bool> live(flow.code.maxLocals);
    spend(5 + live.size() * (1 + block.successors.size() + block.handlers.size()) / 3 + block.end - block.first);
    const auto addLiveIn = [&](int next) {
        for (std::size_t slot = 0; slot < live.size(); ++slot)
            live[slot] = live[slot] || flow.blocks[next].isLive[slot];
    };
    // A tail call assigns the parameters afresh, so nothing lives along its edge.
    std::ranges::for_each(std::span(block.successors).first(block.endsInSelfCall ? 1 : block.successors.size()),
                          addLiveIn);
    for (int at = block.end - 1; at >= instruction; --at) {
        const Instruction& each = flow.code.instructions[at];
        if (each.opcode >= Opcode::Load && each.opcode <= Opcode::Increment)
            live[each.index] = each.opcode != Opcode::Store;
    }
    for (const Handler& handler : block.handlers) {
        if (handler.block >= 0) addLiveIn(handler.block);
    }
    return live;
}

Flow buildFlow(const classfile::Member& method) {
    return FlowBuilder(method).build();
}

}  // namespace bytelift::lift
