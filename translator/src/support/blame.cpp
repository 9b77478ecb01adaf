#include "support/blame.hpp"

#include <algorithm>

namespace bytelift {

std::string_view organisationOf(std::string_view className) {
    if (className.starts_with("java/") || className.starts_with("jdk/") || className.starts_with("sun/")) return kJdk;
    const std::size_t first = className.find('/');
    if (first == std::string_view::npos) return {};
    const std::size_t second = className.find('/', first + 1);
    return className.substr(0, second == std::string_view::npos ? first : second);
}

bool isInternalFrame(const JavaFrame& frame) {
    return frame.className.starts_with("dev/bytelift/internal/") ||
           frame.className.find("$$Lambda") != std::string::npos;
}

bool mayBeUsers(const JavaFrame& frame) {
    return !isInternalFrame(frame) && organisationOf(frame.className) != kJdk;
}

std::size_t usersFrame(const std::vector<JavaFrame>& stack) {
    const auto outermost = std::find_if(stack.rbegin(), stack.rend(), mayBeUsers);
    if (outermost == stack.rend()) return 0;
    return std::ranges::find_if(stack,
                                [&](const JavaFrame& frame) {
                                    return mayBeUsers(frame) &&
                                           organisationOf(frame.className) == organisationOf(outermost->className);
                                }) -
           stack.begin();
}

const JavaFrame* libraryCall(const std::vector<JavaFrame>& stack) {
    for (std::size_t at = usersFrame(stack); at > 0; --at) {
        if (!isInternalFrame(stack[at - 1])) return &stack[at - 1];
    }
    return nullptr;
}

}  // namespace bytelift
