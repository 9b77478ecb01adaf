// The drivers that the OpenCL loader will find on Linux, by the rules of ocl-icd and of Khronos's loader.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bytelift {

inline constexpr std::string_view kUsualIcdFolder = "/etc/OpenCL/vendors";
inline constexpr std::string_view kIcdListVariable = "OCL_ICD_FILENAMES";

struct RegisteredDriver {
    std::string source;   ///< The ICD file or the environment variable that names it.
    std::string library;  ///< Empty if the file is empty or cannot be read.
};

struct DriverRegistry {
    std::string place;  ///< The folder, ICD file or library where the loader looks.
    std::vector<RegisteredDriver> drivers;
};

/// Loads nothing.
DriverRegistry readDriverRegistry();

}  // namespace bytelift
