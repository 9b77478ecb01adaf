#include "bytelift/runtime/large_stack.hpp"

#include <exception>

#include "platform/threads.hpp"

namespace bytelift {

void runOnLargeStack(const std::function<void()>& work, const std::function<void()>& meanwhile) {
    std::exception_ptr error;
    const auto keepingError = [&] {
        try {
            work();
        } catch (...) {
            error = std::current_exception();
        }
    };
    platform::runOnStackOf(kLargeStackBytes, keepingError, meanwhile);
    if (error) std::rethrow_exception(error);
}

}  // namespace bytelift
