#include "program/variants.hpp"

#include <algorithm>

#include "bytelift/runtime/errors.hpp"

namespace bytelift {
namespace {

constexpr int kFreeBuilds = 3;
constexpr int kMostExactBuilds = 8;

bool serves(const Variant& built, const Variant& wanted) {
    if (built.constantMemory && !wanted.constantMemory) return false;
    return std::ranges::equal(built.proved, wanted.proved,
                              [](bool assumed, bool proved) { return proved || !assumed; });
}

}  // namespace

int Variants::select(const Variant& wanted, LaunchReport& report) {
    int best = -1;
    const auto strength = [&](int index) { return std::ranges::count(at(index).variant().proved, true); };
    for (int index = 0; index < size(); ++index) {
        if (at(index).variant() == wanted) return index;
        if (serves(at(index).variant(), wanted) && (best < 0 || strength(index) > strength(best))) best = index;
    }
    if (mayBuildExact() && (best < 0 || rejection_.empty())) return build(wanted, report);
    if (best >= 0) return best;

    // Each such build proves strictly less than all before it, so their number is bounded.
    Variant common = wanted;
    for (const BuiltVariant& built : built_) {
        for (std::size_t proof = 0; proof < common.proved.size(); ++proof) {
            common.proved[proof] = common.proved[proof] && built.variant().proved[proof];
        }
    }
    return build(common, report);
}

bool Variants::mayBuildExact() const {
    return size() < kFreeBuilds || (size() < kMostExactBuilds && inexactTime_ > 4 * slowestBuild_);
}

bool Variants::chargeInexact(std::chrono::nanoseconds kernelTime) {
    inexactTime_ += kernelTime;
    return rejection_.empty() && mayBuildExact();
}

int Variants::build(const Variant& variant, LaunchReport& report) {
    if (!rejection_.empty()) throw Refusal(rejection_);
    const auto start = std::chrono::steady_clock::now();
    try {
        built_.emplace_back(*device_, *code_, variant);
    } catch (const Refusal& refusal) {
        rejection_ = refusal.what();
        throw;
    }
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
    slowestBuild_ = std::max(slowestBuild_, time);
    inexactTime_ = {};
    report.built = true;
    report.buildTime += time;
    return size() - 1;
}

}  // namespace bytelift
