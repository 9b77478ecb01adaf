// OpenCL C that the user wrote: what its kernels declare, and how to launch one like a translated kernel.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "bytelift/runtime/launch.hpp"

namespace bytelift {

enum class AddressSpace : std::uint8_t { Private, Global, Constant, Local };

struct DeclaredParameter {
    std::string name;
    AddressSpace space = AddressSpace::Private;
    bool isConst = false;  ///< Of what it points to.
    std::string type;      ///< As written, without the star.
    std::string builtIn;   ///< The scalar or vector type that `type` is or stands for; empty if there is none.
};

struct DeclaredKernel {
    std::string name;
    std::array<int, 3> requiredGroup{};  ///< Zeros if any group will do.
    std::vector<DeclaredParameter> parameters;
};

/// Builds the source to see its kernels. Throws DeviceError, with the driver's log if the source is at fault.
std::vector<DeclaredKernel> declaredKernels(int device, const std::string& source);

/// Where one parameter's value comes from. Parameters that are given the same array share a buffer.
struct ParameterUse {
    AddressSpace space = AddressSpace::Private;
    Primitive type = Primitive::Int;
    int input = 0;   ///< The value of a scalar, or the length of a local array.
    int buffer = 0;  ///< For a pointer.
    bool mayWrite = false;
};

/// Nothing is known of the kernel's indices, so whole arrays move.
KernelCode handWrittenCode(const std::string& name, const std::string& source, std::span<const ParameterUse> uses,
                           const std::filesystem::path& cacheFolder);

}  // namespace bytelift
