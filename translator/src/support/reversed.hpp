#pragma once

namespace bytelift {

/// For a range-based for loop. Clang 14, and so its clang-tidy, cannot compile libstdc++'s views.
template <typename Container>
class Reversed {
public:
    explicit Reversed(const Container& container) : container_(container) {}

    [[nodiscard]] auto begin() const { return container_.rbegin(); }
    [[nodiscard]] auto end() const { return container_.rend(); }

private:
    const Container& container_;
};

}  // namespace bytelift
