// One source text of a kernel, built for one device.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bytelift/runtime/launch.hpp"
#include "device/device.hpp"

namespace bytelift {

struct ArgumentValue {
    enum class Kind : std::uint8_t { Unset, Scalar, Buffer, Local };
    Kind kind = Kind::Unset;
    /// The value, the bytes of local memory, or a number that no other buffer ever has. 0 for a buffer without one.
    std::int64_t bits = 0;
    cl_mem buffer = nullptr;
    int scalarBytes = 0;

    bool operator==(const ArgumentValue&) const = default;
};

inline ArgumentValue scalar(std::int64_t bits, int bytes = sizeof(cl_int)) {
    return {ArgumentValue::Kind::Scalar, bits, nullptr, bytes};
}

struct NdRange {
    std::array<std::size_t, 3> global;
    std::array<std::size_t, 3> local;
    std::array<std::size_t, 3> offset;
    cl_uint dimensions = 3;

    bool operator==(const NdRange&) const = default;
};

class BuiltVariant {
public:
    /// Loads the program from the cache, or else compiles it. Needs a large stack. Throws Refusal or cl::Error.
    BuiltVariant(Device& device, const KernelCode& code, VariantSpec variant);

    [[nodiscard]] const VariantSpec& variant() const { return variant_; }
    [[nodiscard]] const KernelLimits& limits() const { return limits_; }

    /// Any thread may call this. Returns the driver's status.
    cl_int enqueue(const cl::CommandQueue& queue, std::span<const ArgumentValue> arguments, const NdRange& ndRange,
                   cl::Event* done, const cl::Event* after = nullptr);

    /// Puts a compiled program in the cache. PoCL compiles it once more for that. Needs a large stack.
    void save();
    [[nodiscard]] bool isUnsaved();

private:
    struct Unsaved {
        cl::Program program;
        std::filesystem::path folder;
        std::string key;
        std::string platformName;
    };

    void build(Device& device, const KernelCode& code);

    VariantSpec variant_;
    cl::Kernel kernel_;
    KernelLimits limits_;
    std::mutex mutex_;  // A kernel's arguments are shared state until it is queued.
    std::vector<ArgumentValue> current_;
    std::optional<Unsaved> unsaved_;
};

/// Needs a large stack.
std::string sourceOf(const KernelCode& code, const VariantSpec& variant, const Device& device);

/// All that a built program depends on.
std::string cacheKey(const DeviceInfo& device, const KernelInterface& kernel, const std::string& source);

/// Throws Refusal if the device cannot give the JVM's answers for this kernel.
void checkNeeds(const KernelInterface& kernel, const DeviceInfo& device);

}  // namespace bytelift
