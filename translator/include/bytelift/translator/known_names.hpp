// Classes and annotations of the layers above Bytelift's core that mean something to the translator.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bytelift {

struct KnownName {
    enum class Role : std::uint8_t {
        KernelClass,     ///< A class whose methods for ids, sizes and barriers are those of dev.bytelift.Kernel.
        LocalArray,      ///< An annotation that means what @Local does.
        ConstantArray,   ///< An annotation that means what @Constant does.
        PrivateArray,    ///< An annotation of an array field: each item gets a copy of its first `value` elements.
        UnclearedArray,  ///< An annotation of a local array that need not start as zeroes.
        SkippedMethod,   ///< An annotation of a void method whose calls do nothing on the device.
    };
    Role role = Role::KernelClass;
    std::string className;  ///< In internal form.
};

/// Those of the drop-in for Aparapi and of the built-in algorithms.
inline std::vector<KnownName> defaultKnownNames() {
    using enum KnownName::Role;
    return {{KernelClass, "com/aparapi/Kernel"},
            {LocalArray, "com/aparapi/Kernel$Local"},
            {ConstantArray, "com/aparapi/Kernel$Constant"},
            {PrivateArray, "com/aparapi/Kernel$PrivateMemorySpace"},
            {SkippedMethod, "com/aparapi/Kernel$NoCL"},
            {UnclearedArray, "dev/bytelift/internal/algorithms/Uncleared"}};
}

}  // namespace bytelift
