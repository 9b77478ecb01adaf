#include "tuning/host_race.hpp"

#include <doctest/doctest.h>

namespace bytelift {
namespace {

TEST_CASE("a device loses to the host only after three long launches in a row that were all far slower") {
    using namespace std::chrono_literals;
    HostRace race;
    for (const auto time : {1000ms, 1000ms, 50ms, 1000ms, 300ms}) {
        race.record(time, 100ms);
        CHECK_FALSE(race.isLost(64));
    }
    race.record(1000ms, 100ms);
    CHECK(race.isLost(4));
    CHECK_FALSE(race.isLost(2));
    CHECK_FALSE(race.isLost(0));
}

}  // namespace
}  // namespace bytelift
