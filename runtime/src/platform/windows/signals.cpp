#include "platform/signals.hpp"

namespace bytelift::platform {

void forbidSignalHandlers(bool (* /*isForbidden*/)(std::string_view path)) {}

struct SavedHandlers::State {};

SavedHandlers::SavedHandlers(const char* /*guestSymbol*/) {}

SavedHandlers::~SavedHandlers() = default;

}  // namespace bytelift::platform
