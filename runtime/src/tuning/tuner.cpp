#include "tuning/tuner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bytelift/internal/cost_model.hpp"
#include "bytelift/runtime/large_stack.hpp"
#include "program/background.hpp"
#include "program/built_variant.hpp"
#include "program/program_cache.hpp"

namespace bytelift {
namespace {

constexpr std::size_t kMostKinds = 64;
/// Change it with the lists of group rules or the order of trials, which a state points into.
constexpr std::string_view kFormat = "tuning 3";

}  // namespace

std::shared_ptr<Tuning> Tuner::find(const LaunchKind& kind) {
    const auto found = std::ranges::find(tunings_, kind, &Tuning::kind);
    if (found != tunings_.end()) return *found;
    if (tunings_.size() == kMostKinds) return nullptr;
    const Contest contest({static_cast<int>(kind.schedules.size()), kind.groups, device_->isCpu()}, recall(kind));
    return tunings_.emplace_back(std::make_shared<Tuning>(Tuning{kind, contest, contest.state().trials > 0}));
}

/// The kernel is identified by the source of its variant without proofs.
std::string Tuner::keyOf(const LaunchKind& kind) {
    if (identity_.empty()) {
        runOnLargeStack([&] {
            identity_ = checksum(cacheKey(device_->info(), *code_->interface, sourceOf(*code_, {}, *device_)));
        });
    }
    std::string key = fmt::format("{} {} {} {} {} ", kFormat, identity_, device_->info().computeUnits, kind.magnitudes,
                                  kind.givenGroup);
    for (const bool proved : kind.proved) key += proved ? '1' : '0';
    for (const Schedule& schedule : kind.schedules) key += " " + bytelift::keyOf(schedule);
    return key;
}

ContestState Tuner::recall(const LaunchKind& kind) {
    if (code_->cacheFolder.empty()) return {};
    const auto bytes = ProgramCache(code_->cacheFolder).load(keyOf(kind));
    if (!bytes || bytes->size() != 3) return {};
    return {{bytes->at(0), bytes->at(1)}, bytes->at(2)};
}

void Tuner::remember(const Tuning& tuning) {
    if (code_->cacheFolder.empty()) return;
    const ContestState& state = tuning.contest.state();
    const std::array bytes{static_cast<unsigned char>(state.champion.schedule),
                           static_cast<unsigned char>(state.champion.group), static_cast<unsigned char>(state.trials)};
    runInBackground(
        [cache = ProgramCache(code_->cacheFolder), key = keyOf(tuning.kind), bytes] { cache.store(key, bytes); });
}

}  // namespace bytelift
