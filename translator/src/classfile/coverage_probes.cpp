#include "classfile/coverage_probes.hpp"

#include <algorithm>
#include <span>

namespace bytelift::classfile {
namespace {

using enum Opcode;

constexpr int kProbeLength = 4;

/// Classes of Java 11 and later fetch the flags by a dynamic constant, and older ones by a method.
bool fetchesFlags(const Instruction& first, const ConstantPool& pool) {
    if (first.opcode == InvokeStatic) return pool.member(first.index).name == "$jacocoInit";
    return first.opcode == PushConstant && pool.tag(first.index) == Tag::Dynamic &&
           pool.dynamic(first.index).name == "$jacocoData";
}

/// flags[number] = true
bool isProbe(std::span<const Instruction> code, int flags) {
    return code.size() > kProbeLength && code[0].opcode == Load && code[0].type == 'A' && code[0].index == flags &&
           (code[1].opcode == PushNumber || code[1].opcode == PushConstant) && code[2].opcode == PushNumber &&
           code[3].opcode == StoreElement && code[3].type == 'B';
}

/// A conditional jump gets its probe by becoming the opposite jump, over the probe and a goto.
bool isDetour(const std::vector<Instruction>& code, int probe, const std::vector<int>& jumpsTo) {
    const Instruction& before = code[probe - 1];
    const int after = probe + kProbeLength;
    return (before.opcode == IfZero || before.opcode == IfCompare) && before.targets[0] == after + 1 &&
           code[after].opcode == Goto && jumpsTo[probe] == 0 && jumpsTo[after] == 0;
}

Relation opposite(Relation relation) {
    return static_cast<Relation>(static_cast<unsigned>(relation) ^ 1U);
}

/// Jumps to a removed instruction lead to the next that stays.
void removeMarked(std::vector<Instruction>& code, const std::vector<bool>& isRemoved) {
    std::vector<Instruction> kept;
    std::vector<int> newNumbers;
    for (std::size_t at = 0; at < code.size(); ++at) {
        newNumbers.push_back(static_cast<int>(kept.size()));
        if (!isRemoved[at]) kept.push_back(std::move(code[at]));
    }
    for (Instruction& instruction : kept) {
        for (int& target : instruction.targets) target = newNumbers[target];
    }
    code = std::move(kept);
}

}  // namespace

void removeCoverageProbes(std::vector<Instruction>& code, const ConstantPool& pool) {
    if (code.size() < kProbeLength || !fetchesFlags(code[0], pool)) return;
    const int store = code[1].opcode == CheckCast ? 2 : 1;
    if (code[store].opcode != Store || code[store].type != 'A') return;
    std::vector<int> jumpsTo(code.size());
    for (const Instruction& instruction : code) {
        for (const int target : instruction.targets) ++jumpsTo[target];
    }
    std::vector<bool> isRemoved(code.size());
    std::fill_n(isRemoved.begin(), store + 1, true);
    for (int at = store + 1; at < std::ssize(code); ++at) {
        if (!isProbe(std::span(code).subspan(at), code[store].index)) continue;
        std::fill_n(isRemoved.begin() + at, kProbeLength, true);
        if (!isDetour(code, at, jumpsTo)) continue;
        code[at - 1].relation = opposite(code[at - 1].relation);
        code[at - 1].targets = code[at + kProbeLength].targets;
        isRemoved[at + kProbeLength] = true;
    }
    removeMarked(code, isRemoved);
}

}  // namespace bytelift::classfile
