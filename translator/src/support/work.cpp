#include "support/work.hpp"

#include "support/errors.hpp"
#include "support/limits.hpp"

namespace bytelift {
namespace {

struct Meter {
    bool isRunning = false;
    std::uint64_t steps = 0;
};

thread_local Meter meter;

}  // namespace

WorkLimit::WorkLimit() : isOutermost_(!meter.isRunning) {
    if (isOutermost_) meter = {.isRunning = true};
}

WorkLimit::~WorkLimit() {
    if (isOutermost_) meter = {};
}

bool WorkLimit::isReached() {
    return meter.isRunning && meter.steps > limits::kWork;
}

bool WorkLimit::isMostlySpent() {
    return meter.isRunning && meter.steps > limits::kWork / 5 * 4;
}

SeparateWork::SeparateWork() : wasRunning_(meter.isRunning), steps_(meter.steps) {
    meter = {};
}

SeparateWork::~SeparateWork() {
    meter = {wasRunning_, steps_};
}

void spend(std::uint64_t steps) {
    meter.steps += steps;
    if (WorkLimit::isReached()) {
        overLimit("the kernel is too large once its calls and objects are expanded", kSizeAdvice);
    }
}

}  // namespace bytelift
