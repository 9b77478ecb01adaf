// Owners and access lists, which take the place of POSIX's modes.
#pragma once

#include "platform/windows/windows.hpp"

namespace bytelift::platform {

/// For a new file or folder: it is this user's, and inherits nobody else's rights. Throws std::system_error.
SECURITY_ATTRIBUTES* privateToUser();

/// Whether it is this user's, and no others may change it but the system and administrators, who can change anything.
bool onlyUserCanWrite(HANDLE file);

}  // namespace bytelift::platform
