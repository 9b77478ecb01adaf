// Draws schedules for tests, whatever their estimates: any of them is the best for some device and size.
#include <algorithm>
#include <bit>
#include <map>
#include <random>

#include "bytelift/internal/cost_model.hpp"

namespace bytelift {
namespace {

/// A bit for each part that the schedule has.
unsigned partsOf(const Schedule& schedule) {
    unsigned parts = 0;
    for (const bool has : {schedule.form.splitsIds, schedule.form.hoistsChecks, schedule.form.spreads > 0,
                           schedule.form.spreads > 1, schedule.shared != 0, schedule.staged != 0,
                           schedule.shared != 0 && schedule.staged != 0, schedule.unrolled != 0, schedule.transposes,
                           schedule.bins > 0, schedule.tagsBins, schedule.lanes > 1, schedule.alignment > 0})
        parts = parts << 1 | (has ? 1 : 0);
    return parts;
}

}  // namespace

std::vector<Schedule> sampleSchedules(std::span<const Estimate> ranked, const LaunchSizes& sizes) {
    constexpr int kDraws = 7;
    constexpr int kTriesForShortCode = 3;
    // In the order of their keys, so that a change to the estimates does not change the draws.
    std::map<unsigned, std::map<std::string, Schedule>> kinds;
    for (const Estimate& each : ranked) {
        if (!each.schedule.isAsWritten) kinds[partsOf(each.schedule)][keyOf(each.schedule)] = each.schedule;
    }
    const std::vector<int> key = sizes.key();
    std::seed_seq seed(key.begin(), key.end());
    std::mt19937 random(seed);
    std::vector<Schedule> drawn;
    unsigned seen = 0;
    for (int draw = 0; draw < kDraws && !kinds.empty(); ++draw) {
        // A kind is the likelier the more parts it has, above all new ones and those that few kernels allow.
        std::vector<unsigned> lots;
        for (const auto& [parts, schedules] : kinds) {
            const Schedule& like = schedules.begin()->second;
            const bool isRare = like.staged != 0 || like.transposes || like.bins > 0;
            lots.insert(lots.end(), (1 + std::popcount(parts) + 8 * std::popcount(parts & ~seen)) * (isRare ? 5 : 1),
                        parts);
        }
        const unsigned parts = lots[random() % lots.size()];
        const auto any = [&, &all = kinds[parts]] {
            return std::next(all.begin(), static_cast<std::ptrdiff_t>(random() % all.size()))->second;
        };
        Schedule schedule = any();
        for (auto tries = random() % kTriesForShortCode; tries > 0; --tries)
            schedule = std::ranges::min(schedule, any(), {}, &Schedule::copyCount);
        drawn.push_back(schedule);
        seen |= parts;
    }
    drawn.emplace_back();
    return drawn;
}

}  // namespace bytelift
