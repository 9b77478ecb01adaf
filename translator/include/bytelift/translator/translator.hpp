// Class files in, OpenCL C out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "bytelift/translator/diagnostic.hpp"
#include "bytelift/translator/host_facts.hpp"
#include "bytelift/translator/known_names.hpp"

namespace bytelift {

/// The translator recurses over nested code. Within its limits it needs at most this much stack.
inline constexpr std::size_t kTranslatorStackBytes = std::size_t{8} << 20;

struct TranslationRequest {
    std::string className;      ///< The exact class of the receiver, in internal form.
    std::string entry = "run";  ///< A method name, followed by a descriptor if it is overloaded: "step(I)V".
    bool fastMath = false;      ///< As if the class had @FastMath.
    bool unchecked = false;     ///< As if the class had @Unchecked.
    /// If set, receives the IR as text after lifting and after each pass.
    std::function<void(std::string_view stage, const std::string& ir)> onStage;
    /// The caller heeds the interface's hand-over points and gaps, so code that only some items reach may lack a
    /// translation.
    bool allowsHandOvers = false;
    std::vector<KnownName> knownNames = defaultKnownNames();
};

/// An optimised kernel. Immutable, so any thread may use it.
class Translation {
public:
    struct Contents;
    explicit Translation(std::shared_ptr<const Contents> contents);

    [[nodiscard]] const KernelInterface& interface() const;
    [[nodiscard]] std::string openCl(const Variant& variant) const;
    /// What the optimiser does to that variant and what it cannot do, a sentence to a line.
    [[nodiscard]] std::string explain(const Variant& variant) const;
    [[nodiscard]] std::string ir() const;

private:
    std::shared_ptr<const Contents> contents_;
};

/// Throws TranslationError. Without `facts`, the translation rests on declared types alone.
Translation translate(const TranslationRequest& request, ClassSource& classes, HostFacts* facts = nullptr);

struct ClassSummary {
    std::string name;
    std::string superName;  ///< Empty for java/lang/Object.
    bool isAbstract = false;
};

/// Throws TranslationError for a damaged class file.
ClassSummary summarizeClass(std::span<const std::uint8_t> classFile);

}  // namespace bytelift
