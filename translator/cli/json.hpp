// The documents that --json prints for one kernel. docs/command.md describes them.
#pragma once

#include <string>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "commands.hpp"

namespace bytelift::cli {

std::string sourceJson(const std::string& className, const KernelInterface& kernel, const std::string& source);
std::string stagesJson(const std::string& className, const KernelInterface& kernel, const std::vector<Stage>& stages);
std::string explanationJson(const std::string& className, const KernelInterface& kernel,
                            const std::vector<DeviceExplanation>& devices);

}  // namespace bytelift::cli
