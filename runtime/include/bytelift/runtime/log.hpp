// The native half of the log. It has the levels and the format of the Java half.
#pragma once

#include <string_view>

namespace bytelift {

/// `level` counts spdlog's levels, from 0 for trace to 6 for off.
void setLogLevel(int level);

/// For messages that are costly to make.
bool logsInfo();

void logDebug(std::string_view message);
void logInfo(std::string_view message);

}  // namespace bytelift
