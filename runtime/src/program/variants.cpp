#include "program/variants.hpp"

#include <algorithm>

#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/log.hpp"

namespace bytelift {
namespace {

constexpr int kFreeBuilds = 3;
constexpr int kMostExactBuilds = 8;

bool serves(const Variant& built, const Variant& wanted) {
    if (built.constantMemory && !wanted.constantMemory) return false;
    if (built.tiling != wanted.tiling) return false;
    return std::ranges::equal(built.proved, wanted.proved,
                              [](bool assumed, bool proved) { return proved || !assumed; });
}

}  // namespace

int Variants::select(const Variant& wanted, LaunchReport& report) {
    if (wanted.tiling == Tiling{}) return selectUntiled(wanted, report);
    if (const int tiled = selectTiled(wanted, report); tiled >= 0) return tiled;
    return selectUntiled({wanted.proved, wanted.constantMemory}, report);
}

/// The built variant that serves with the fewest checks, or -1.
int Variants::bestBuilt(const Variant& wanted) {
    int best = -1;
    const auto strength = [&](int index) { return std::ranges::count(at(index).variant().proved, true); };
    for (int index = 0; index < size(); ++index) {
        if (at(index).variant() == wanted) return index;
        if (serves(at(index).variant(), wanted) && (best < 0 || strength(index) > strength(best))) best = index;
    }
    return best;
}

/// There are few tilings and each gains much, so the first variant of each is always built.
int Variants::selectTiled(const Variant& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if (tilingFailed_ || (best >= 0 && at(best).variant() == wanted)) return best;
    const auto hasTiling = [&](const BuiltVariant& built) { return built.variant().tiling == wanted.tiling; };
    if (!mayBuildExact() && std::ranges::any_of(built_, hasTiling)) return best;
    try {
        return build(wanted, report);
    } catch (const std::exception& error) {
        logInfo(code_->name + " stays untiled: " + error.what());
        tilingFailed_ = true;
        return best;
    }
}

int Variants::selectUntiled(const Variant& wanted, LaunchReport& report) {
    const int best = bestBuilt(wanted);
    if (best >= 0 && at(best).variant() == wanted) return best;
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
    return rejection_.empty() && !tilingFailed_ && mayBuildExact();
}

int Variants::build(const Variant& variant, LaunchReport& report) {
    if (!rejection_.empty()) throw Refusal(rejection_);
    const auto start = std::chrono::steady_clock::now();
    try {
        built_.emplace_back(*device_, *code_, variant);
    } catch (const Refusal& refusal) {
        if (variant.tiling == Tiling{}) rejection_ = refusal.what();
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
