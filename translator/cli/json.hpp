// The documents that --json prints. docs/command.md describes them.
#pragma once

#include <string>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/translator/diagnostic.hpp"
#include "commands.hpp"

namespace bytelift::cli {

std::string sourceJson(const std::string& className, const KernelInterface& kernel, const std::string& source);
std::string stagesJson(const std::string& className, const KernelInterface& kernel, const std::vector<Stage>& stages);
std::string explanationJson(const std::string& className, const KernelInterface& kernel,
                            const std::vector<DeviceExplanation>& devices);
std::string reportJson(const CheckReport& report);
std::string failureJson(const Diagnostic& diagnostic);

}  // namespace bytelift::cli
