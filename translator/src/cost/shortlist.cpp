// Picks the few ranked schedules that the tuner times.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift {
namespace {

/// Whether the same schedule without wide accesses is as good, and so has the same code.
bool isWidenedInVain(const Estimate& estimate, std::span<const Estimate> ranked) {
    Schedule narrow = estimate.schedule;
    narrow.alignment = 0;
    return estimate.schedule.alignment > 0 && &estimate != ranked.data() &&
           std::ranges::any_of(ranked, [&](const Estimate& other) {
               return other.seconds <= estimate.seconds && other.schedule == narrow;
           });
}

}  // namespace

std::vector<Schedule> shortlist(std::span<const Estimate> ranked, const DeviceCosts& device, bool isForTests) {
    constexpr std::size_t kMost = 6;
    // How wrong an estimate can be. That of the kernel as written may be far worse, since the driver optimises it.
    constexpr double kMargin = 2;
    constexpr double kCostOfLikeness = 1.2;
    const auto kindOf = [&](const Schedule& each) {
        return std::tuple(each.isAsWritten, each.form.spreads, each.shared, each.staged != 0, each.unrolled != 0,
                          each.transposes, each.bins > 0, each.lanes > 1, each.alignment > 0,
                          isForTests && each.shared == 0 ? 0 : each.axes[0]);
    };
    const std::ptrdiff_t mostOfAKind = isForTests ? 1 : device.isCpu ? 2 : 3;
    std::vector<Estimate> left;
    std::ranges::copy_if(ranked, std::back_inserter(left), [&](const Estimate& each) {
        if (isForTests || each.schedule.isAsWritten) return true;
        return each.seconds <= ranked[0].seconds * kMargin && !isWidenedInVain(each, ranked);
    });
    std::vector<Schedule> chosen;
    const auto chosenLike = [&](const Estimate& each) {
        return std::ranges::count(chosen, kindOf(each.schedule), kindOf);
    };
    while (!left.empty()) {
        // The model errs alike for schedules of one kind, so another kind is worth more than its estimate says.
        const auto best = std::ranges::min_element(
            left, {}, [&](const Estimate& each) { return each.seconds * std::pow(kCostOfLikeness, chosenLike(each)); });
        chosen.push_back(best->schedule);
        left.erase(best);
        const bool isFull = chosen.size() + 1 - std::ranges::count(chosen, true, &Schedule::isAsWritten) == kMost;
        std::erase_if(left, [&](const Estimate& each) {
            return !each.schedule.isAsWritten && (isFull || chosenLike(each) == mostOfAKind);
        });
    }
    return chosen;
}

}  // namespace bytelift
