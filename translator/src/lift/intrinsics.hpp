// Methods that are not lifted from their own bytecode.
#pragma once

#include <optional>

#include "classfile/descriptor.hpp"
#include "lift/machine.hpp"

namespace bytelift::lift {

/// Empty if `method` is an ordinary one.
/// `isExact` is false for a virtual call whose target is not chosen yet.
std::optional<Operand> tryIntrinsic(Machine& machine, const MemberRef& method, const std::vector<Operand>& arguments,
                                    bool isExact = true);

struct IntrinsicCall {
    Machine& machine;
    const MemberRef& method;
    const std::vector<Operand>& arguments;  ///< The receiver first, if there is one.
    classfile::Signature signature;
    bool isExact = true;

    [[nodiscard]] bool isStatic() const { return arguments.size() == signature.parameters.size(); }
    [[nodiscard]] bool is(std::string_view name, std::string_view descriptor) const {
        return method.name == name && method.descriptor == descriptor;
    }
};

// The families of the table in intrinsics.cpp. Each gives nothing for a method that is not its own.
std::optional<Operand> liftNumeric(const IntrinsicCall& call);
std::optional<Operand> liftBoxing(const IntrinsicCall& call);
std::optional<Operand> liftWorkItem(const IntrinsicCall& call);
std::optional<Operand> liftArrayAtomic(const IntrinsicCall& call);
std::optional<Operand> liftObjectAtomic(const IntrinsicCall& call);
std::optional<Operand> liftAtomicArray(const IntrinsicCall& call);
std::optional<Operand> liftString(const IntrinsicCall& call);
/// Gives a null or a bad index the JDK's own message, and leaves the call to the next family.
std::optional<Operand> checkTextArgument(const IntrinsicCall& call);
std::optional<Operand> liftFormatting(const IntrinsicCall& call);
std::optional<Operand> liftPrinting(const IntrinsicCall& call);
std::optional<Operand> liftBuffer(const IntrinsicCall& call);
std::optional<Operand> liftByteOrder(const IntrinsicCall& call);
std::optional<Operand> liftSegment(const IntrinsicCall& call);
std::optional<Operand> liftLayout(const IntrinsicCall& call);

/// What the classes of the layouts of primitives start with.
inline constexpr std::string_view kValueLayoutPrefix = "java/lang/foreign/ValueLayout$Of";

}  // namespace bytelift::lift
