// The ways in which the runtime fails. Each says whose problem it is.
#pragma once

#include <stdexcept>
#include <string_view>

namespace bytelift {

/// The launch cannot run on this device. Nothing has run, so it may be tried elsewhere.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Followed by an index into KernelInterface::gaps, it is the text of a refusal because of that gap.
inline constexpr std::string_view kGapPrefix = "gap ";

/// A refusal for want of device memory.
struct NoRoom : Refusal {
    using Refusal::Refusal;
};

/// The user's group size breaks a limit. Nothing has run.
struct BadGroupSize : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The driver failed, and work may have run.
struct DeviceError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Part of a mapped file is gone. Work may have run.
struct MemoryFault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace bytelift
