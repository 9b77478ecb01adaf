// The values of a kernel's parameters in one launch.
#pragma once

#include <span>
#include <vector>

#include "launch/configuration.hpp"

namespace bytelift {

/// Buffers start as null pointers.
class Arguments {
public:
    Arguments(const KernelCode& code, const LaunchRequest& request, const Configuration& config);

    void setPass(int pass);
    void setBuffer(std::size_t buffer, const Allocation* allocation);
    /// For a buffer that lives no longer than the launch.
    void setBuffer(std::size_t buffer, const cl::Buffer& memory);
    void setPackedInputs(const Allocation* allocation);
    void setFailureRecord(const Stream& stream);

    /// For a windowed variant: the buffer holds its array from this byte on.
    void setWindow(std::size_t buffer, std::int64_t firstByte);
    /// Call after the last setWindow() of a slice.
    void packWindows(const cl::Context& context);

    [[nodiscard]] std::span<const ArgumentValue> values() const { return values_; }

private:
    void set(Argument::Kind kind, std::size_t index, const ArgumentValue& value);

    const KernelInterface* kernel_;
    std::vector<ArgumentValue> values_;
    std::vector<cl_long> windowStarts_;
    cl::Buffer windowTable_;  ///< The driver keeps an earlier slice's for as long as that runs.
};

}  // namespace bytelift
