// The native half of the log. Any thread may write to it at any time, even while it has a Java array pinned.
#pragma once

#include <cstdint>
#include <string_view>

namespace bytelift {

/// In the order of the Java half's levels.
enum class LogLevel : std::uint8_t { Trace, Debug, Info, Warning, Error, Critical, Off };

using LogSink = void (*)(LogLevel level, std::string_view message);

void setLogLevel(int level);

/// Until this is called, messages go to printLogMessage.
void setLogSink(LogSink sink);

/// Writes to standard error, in the format of the Java half.
void printLogMessage(LogLevel level, std::string_view message);

/// For messages that are costly to make.
bool logsInfo();

void logDebug(std::string_view message);
void logInfo(std::string_view message);

}  // namespace bytelift
