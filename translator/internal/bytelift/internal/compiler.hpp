// The second half of the translator, which runs for each kind of launch.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "bytelift/internal/nest.hpp"
#include "bytelift/internal/target.hpp"

namespace bytelift {

using StageObserver = std::function<void(std::string_view stage, const std::string& ir)>;

/// Immutable, so any thread with a large stack may use it.
class Compiler {
public:
    Compiler() = default;
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;
    virtual ~Compiler() = default;

    [[nodiscard]] virtual Nests nests(const std::vector<bool>& proved) const = 0;
    [[nodiscard]] virtual GroupForm groupForm(const std::vector<bool>& /*proved*/,
                                              const std::array<int, 3>& /*size*/) const {
        return {.obstacle = "it is written in OpenCL C"};
    }
    /// `onStage`, if set, receives the IR after each pass.
    [[nodiscard]] virtual std::string openCl(const VariantSpec& variant, const Target& target,
                                             const StageObserver& onStage = {}) const = 0;
    /// The schedule, what became of each loop, and the other remarks, a sentence to a line.
    [[nodiscard]] virtual std::string explain(const VariantSpec& variant) const = 0;
    /// Whether the kernel needs 64-bit atomics that pairs of 32-bit ones cannot replace.
    [[nodiscard]] virtual bool needsLongAtomics() const { return false; }
};

}  // namespace bytelift
