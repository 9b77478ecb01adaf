#include "bytelift/runtime/log.hpp"

#include <atomic>
#include <cstdio>

namespace bytelift {
namespace {

std::atomic<LogLevel> logThreshold = LogLevel::Warning;
std::atomic<LogSink> logSink = printLogMessage;

void writeLog(LogLevel level, std::string_view message) {
    if (level >= logThreshold) logSink.load()(level, message);
}

}  // namespace

void setLogLevel(int level) {
    logThreshold = static_cast<LogLevel>(level);
}

void setLogSink(LogSink sink) {
    logSink = sink;
}

void printLogMessage(LogLevel level, std::string_view message) {
    constexpr const char* kNames[] = {"trace", "debug", "info", "warning", "error", "critical", "off"};
    std::fprintf(stderr, "[bytelift] [%s] %.*s\n", kNames[static_cast<int>(level)], static_cast<int>(message.size()),
                 message.data());
}

bool logsInfo() {
    return LogLevel::Info >= logThreshold;
}

void logDebug(std::string_view message) {
    writeLog(LogLevel::Debug, message);
}

void logInfo(std::string_view message) {
    writeLog(LogLevel::Info, message);
}

}  // namespace bytelift
