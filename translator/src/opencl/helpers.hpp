#pragma once

#include <set>
#include <string>
#include <string_view>

#include "ir/ir.hpp"

namespace bytelift::opencl {

/// The OpenCL function that does what a builtin does, where there is one.
std::string_view builtinName(ir::Builtin builtin);
/// The same under @FastMath.
std::string fastName(ir::Builtin builtin, ir::Type type);
bool isWide(ir::Type type);
/// Whether Java promises more than that function does.
bool needsHelper(ir::Builtin builtin);

/// The small OpenCL C functions that give operations Java's meaning. Only those that are used get printed.
class Helpers {
public:
    /// The name of the helper `operation` for `type`, such as int_add.
    std::string use(std::string_view operation, ir::Type type, int lanes = 1);
    /// A helper with the given text, in which $N stands for its name.
    std::string define(std::string name, std::string text, ir::Type type = ir::Type::Int, int lanes = 1);
    /// `space` is the address space of the pointer. With `inHalves`, a long is updated as two ints, and the result is
    /// 0.
    std::string useAtomic(ir::AtomicKind kind, ir::Type type, std::string_view space, bool isShared, bool inHalves);
    /// An identity function that hides from the driver the temporary of a swap.
    std::string useApart(const std::string& typeName);
    /// The first statement of a loop with LoopMark::MixedCounter.
    std::string useMixedCounterMark();
    /// The function that gives a local id. With `isGuarded`, the driver cannot take it for the counter of its own loop.
    std::string useLocalId(bool isGuarded);
    /// The first use decides whether the driver is asked not to expand it.
    std::string useFailure(bool staysOutOfLine = false);

    [[nodiscard]] const std::string& definitions() const { return definitions_; }

private:
    std::set<std::string> defined_;
    std::string definitions_;
};

}  // namespace bytelift::opencl
