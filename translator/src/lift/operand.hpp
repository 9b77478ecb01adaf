// What the lifter knows of a JVM value.
//
// OpenCL C has no objects and no generic pointers, so a reference is a short list of the things it may denote, with
// an int tag that says which one it denotes at run time. Nearly always the list has one entry and needs no tag.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "ir/ir.hpp"
#include "support/work.hpp"

namespace bytelift::lift {

using ir::Op;
using ir::Type;
using ir::Value;

struct Operand;

struct Referent {
    /// The comments say what `id` and `parts` hold.
    enum class Kind : std::uint8_t {
        Null,
        Fixed,        ///< A fixed host path.
        GridRow,      ///< The grid's path, indexed `level` times. Offset.
        LocalAtomic,  ///< The path of a local array of atomics. Index.
        Heap,         ///< One of the host objects at `origins`. Handle.
        Scratch,      ///< The allocation of an array in private memory. Slot, offset, length.
        Cell,         ///< A mutable object or reference array of the kernel's own; its contents are in Cells.
        Arena,        ///< The class of an object in an arena. Index.
        Immutable,    ///< The class of an object whose fields never change. Identity, fields.
        Lambda,       ///< A LambdaSite. Captured values.
        Text,         ///< A string literal.
        ClassObject,  ///< The number of its name among the strings.
        Deferred,     ///< A DeferredCall, which only the host can evaluate. Arguments.
        View,         ///< The class of a buffer or segment that the kernel has made. See views.cpp.
        Unbuilt,      ///< The `new` instruction of an object whose constructor has not returned.
    };
    Kind kind = Kind::Null;
    int id = 0;
    int level = 0;
    std::vector<Operand> parts;
    std::vector<PathId> origins;
    int exactClass = -1;       ///< Of a heap object, once a dispatch has found it.
    bool isException = false;  ///< Of a deferred call.
    [[no_unique_address]] CostOfCopy cost;

    [[nodiscard]] std::tuple<Kind, int, int> key() const { return {kind, id, level}; }
    [[nodiscard]] Value part(std::size_t index) const;
    [[nodiscard]] bool isOnHost() const { return kind >= Kind::Fixed && kind <= Kind::Heap; }
};

struct Operand {
    Type type = Type::Void;  ///< Void when undefined; Int for a reference.
    Value value;             ///< The primitive; or the tag, if there are several referents.
    std::vector<Referent> referents;
    int producer = -1;  ///< The instruction that pushed it, for the text of a NullPointerException.
    [[no_unique_address]] CostOfCopy cost;

    [[nodiscard]] bool isDefined() const { return type != Type::Void; }
    [[nodiscard]] bool isReference() const { return !referents.empty(); }
    [[nodiscard]] bool isWide() const { return type == Type::Long || type == Type::Double; }
    /// The only referent, if there is just one and it is of this kind.
    [[nodiscard]] const Referent* sole(Referent::Kind kind) const;
};

/// The fields or elements of each cell.
using Cells = std::map<int, std::vector<Operand>>;

/// The variables of a method, or the part of them that some point needs.
struct State {
    std::vector<Operand> locals;
    std::vector<Operand> stack;
    Cells cells;
};

/// The same referents and types, whatever the values.
bool haveSameShape(const Operand& a, const Operand& b);
bool areIdentical(const Operand& a, const Operand& b);

/// Calls `visit` for `operand` and for each operand among the parts of its referents.
void forEachOperand(const Operand& operand, const std::function<void(const Operand&)>& visit);

/// Gives one value for the values that the merged operands have in one place. An operand that lacks the place has none.
using Combine = std::function<Value(Type, const std::vector<Value>&)>;

using MakeTag = std::function<Value(const Referent&)>;

/// An operand that can stand for each of `operands`. Null or undefined entries impose nothing.
/// Its exceptions share their places, as the members of a union do, since each check in a `try` makes another one.
Operand mergeOperands(const std::vector<const Operand*>& operands, const Combine& combine, const MakeTag& makeTag);

}  // namespace bytelift::lift
