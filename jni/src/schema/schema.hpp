// The C++ side of the Java declarations that carry @Mirrors or @Layout. Including it checks that the two sides agree.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/internal/view_question.hpp"
#include "bytelift/runtime/devices.hpp"
#include "bytelift/runtime/driver_registry.hpp"
#include "bytelift/runtime/errors.hpp"
#include "bytelift/runtime/hand_written.hpp"
#include "bytelift/runtime/launch.hpp"
#include "bytelift/runtime/log.hpp"

namespace bytelift::jni {

struct NumberedDevice : DeviceInfo {
    int index = 0;
};

struct LoadedMethod {
    std::string name;
    std::string descriptor;
    std::vector<std::uint8_t> code;
};

/// A check that has stopped has no report.
enum class CheckStatus : std::uint8_t { Passed, Failed, Stopped };

struct CheckOutcome {
    CheckStatus status = CheckStatus::Stopped;
    std::string text;
};

/// Has `kClass`, and `nameOf(value)` for an enum or `componentsOf(value)` for a record.
template <typename T>
struct JavaType;

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
#include "schema.inc"
#pragma GCC diagnostic pop

}  // namespace bytelift::jni
