#include "platform/signals.hpp"

namespace bytelift::platform {

void forbidSignalHandlers(bool (* /*isForbidden*/)(std::string_view path)) {}

struct SavedHandlers::State {};

SavedHandlers::SavedHandlers(const char* /*driverSymbol*/) {}

SavedHandlers::~SavedHandlers() = default;

}  // namespace bytelift::platform
