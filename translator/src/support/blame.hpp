// Whose code a diagnostic is about.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "bytelift/interface/host.hpp"

namespace bytelift {

inline constexpr std::string_view kJdk = "java";

/// The first two names of the class's package, or kJdk.
std::string_view organisationOf(std::string_view className);

/// Bytelift's own frames, and those of the classes behind lambdas.
bool isInternalFrame(const JavaFrame& frame);

bool mayBeUsers(const JavaFrame& frame);

/// The innermost frame that is the user's, in a stack that starts with the innermost; 0 if none is. The user's
/// classes are taken to be those of the outermost frame's organisation.
std::size_t usersFrame(const std::vector<JavaFrame>& stack);

/// For a refusal of the kernel as a whole: the frame of the first position that is the user's, or else of the first.
template <typename Position>
JavaFrame firstUsersFrame(const std::vector<Position>& positions) {
    const auto found = std::ranges::find_if(positions, mayBeUsers, &Position::frame);
    return (found == positions.end() ? positions.at(0) : *found).frame;
}

/// The frame of the library method that the user's innermost frame calls, or null.
const JavaFrame* libraryCall(const std::vector<JavaFrame>& stack);

}  // namespace bytelift
