#include "bytelift/runtime/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace bytelift {
namespace {

spdlog::logger& logger() {
    // Never destroyed: launches may still be running when the process exits.
    static spdlog::logger* const instance = [] {
        auto* created = new spdlog::logger("bytelift", std::make_shared<spdlog::sinks::stderr_sink_mt>());
        created->set_pattern("[%n] [%l] %v");
        created->set_level(spdlog::level::warn);
        return created;
    }();
    return *instance;
}

}  // namespace

void setLogLevel(int level) {
    logger().set_level(static_cast<spdlog::level::level_enum>(level));
}

bool logsInfo() {
    return logger().should_log(spdlog::level::info);
}

void logDebug(std::string_view message) {
    logger().log(spdlog::level::debug, spdlog::string_view_t(message.data(), message.size()));
}

void logInfo(std::string_view message) {
    logger().log(spdlog::level::info, spdlog::string_view_t(message.data(), message.size()));
}

}  // namespace bytelift
