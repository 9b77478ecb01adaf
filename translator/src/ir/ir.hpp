// A structured SSA form.
//
// A function is a body: a list of nodes that run in order. A region (Block, Loop, If, Switch) is a node that holds
// bodies. Every body ends in an exit, or in a region that never completes. `Break` completes any enclosing region and
// gives its results; `Continue` starts an enclosing loop again with new carried values. A value is visible in the
// rest of its own body, nested bodies included. Constants and launch values belong to no body and are always visible.
//
// Operations have Java's meaning: integers wrap, shift distances are masked, conversions saturate. There are no
// references: the lifter turns them into memories and integers. Checks are instructions, and whatever follows a
// check may rely on it.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"

namespace bytelift::ir {

/// No operation looks across values, so each extends lane by lane to vector types.
enum class Type : std::uint8_t { Void, Bool, Int, Long, Float, Double };

constexpr bool isInteger(Type type) {
    return type == Type::Int || type == Type::Long;
}
constexpr bool isFloating(Type type) {
    return type == Type::Float || type == Type::Double;
}
/// The type that the JVM computes with: int for everything narrower.
Type computationalType(Primitive type);
/// All values of an integral type.
Interval valuesOf(Primitive type);
Interval valuesOf(Type type);

/// The comments say what `args` and `immediate` hold.
enum class Op : std::uint8_t {
    // In no body.
    Constant,  ///< An integer with its sign, or floating-point bits.
    Input,     ///< The input's number.
    Pass,
    GlobalSize,  ///< The dimension, as for the five that follow.
    LocalSize,
    GroupCount,
    GroupId,
    LocalId,
    GlobalId,
    Lane,       ///< The place of a work item in its vector. Whatever depends on it is a vector.
    TileStart,  ///< The first item of the tile along a dimension. Tiling replaces it.
    Parameter,
    // Listed in `owner`. The position in that list.
    Carried,
    Result,
    // Pure.
    Add,
    Subtract,
    Multiply,
    Divide,  ///< An integer divisor has been checked not to be zero, as for Remainder.
    Remainder,
    Negate,
    And,
    Or,
    Xor,
    Not,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Min,
    Max,
    Abs,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Compare,  ///< Gives -1, 0 or 1. The result for NaN.
    Select,
    Convert,
    Narrow,  ///< An int cut to a Primitive and extended again.
    Bitcast,
    Any,          ///< Whether a condition holds in some lane.
    Pick,         ///< condition, value: the value in the first lane where the condition holds.
    InverseSqrt,  ///< 1 / sqrt(x), with both roundings.
    Builtin,      ///< A Builtin.
    Call,         ///< The number of a pure function.
    // On `memory`, with the index first. After proofs, Load and Store may take a condition as their last operand.
    Load,
    Store,
    Clear,   ///< start, count. On local memory the whole group shares the work, and count is its length.
    Atomic,  ///< index, operands; gives the old value. An AtomicKind.
    Print,   ///< Appends its operands to the log. The print site.
    // The failure site, as for Fail.
    CheckIndex,  ///< index, length
    Check,       ///< condition, operands of the site
    Barrier,     ///< Fence bits.
    // Regions.
    Block,
    Loop,    ///< The first carried values. An Unrolling.
    If,      ///< The condition. Two bodies. The one that its proof rules out.
    Switch,  ///< The selector. A body for each entry of `cases`, then the default.
    // Exits.
    Break,
    Continue,
    Return,
    Fail,  ///< The operands of the site. In tiled code, the item's three ids follow.
};

enum class Builtin : std::uint8_t {
    Sqrt,
    Floor,
    Ceil,
    Rint,
    Fma,
    CopySign,
    IeeeRemainder,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Expm1,
    Log,
    Log10,
    Log1p,
    Pow,
    Hypot,
    Cbrt,
    MultiplyHigh,
    UnsignedMultiplyHigh,
    BitCount,
    LeadingZeros,
    DivideUnsigned,
    RemainderUnsigned,
};

enum class AtomicKind : std::uint8_t { Get, Exchange, CompareAndExchange, Add, Min, Max, And, Or, Xor };

enum class Unrolling : std::uint8_t { Open, Never, ByDevice };

enum Fence : std::uint8_t { kLocalFence = 1, kGlobalFence = 2 };

std::string_view nameOf(Op op);
std::string_view nameOf(Type type);
/// The name of the Java method.
std::string_view nameOf(Builtin builtin);
std::string_view nameOf(AtomicKind kind);

constexpr bool isUnplaced(Op op) {
    return op <= Op::Parameter;
}
constexpr bool isPure(Op op) {
    return op >= Op::Add && op <= Op::Call;
}
constexpr bool isComparison(Op op) {
    return op >= Op::Equal && op <= Op::LessOrEqual;
}
constexpr bool touchesMemory(Op op) {
    return op >= Op::Load && op <= Op::Print;
}
constexpr bool writesMemory(Op op) {
    return op >= Op::Store && op <= Op::Print;
}
constexpr bool mayFail(Op op) {
    return op == Op::CheckIndex || op == Op::Check || op == Op::Fail;
}
constexpr bool isRegion(Op op) {
    return op >= Op::Block && op <= Op::Switch;
}
constexpr bool isExit(Op op) {
    return op >= Op::Break;
}
constexpr bool isJump(Op op) {
    return op == Op::Break || op == Op::Continue;
}

/// Names a node of a function, and the value it gives if it gives one.
struct Value {
    int id = -1;

    explicit operator bool() const { return id >= 0; }
    auto operator<=>(const Value&) const = default;
};

using Body = std::vector<Value>;

/// Values of Node::proof, beside the numbers of the kernel's proofs.
inline constexpr int kNeverProved = -1;
inline constexpr int kAlwaysProved = -2;

struct Node {
    Op op = Op::Constant;
    Type type = Type::Void;
    std::vector<Value> args;
    std::int64_t immediate = 0;
    int memory = -1;
    Value owner;  ///< The region that a jump targets, or that a Carried or Result belongs to.
    int position = -1;
    /// For a check, that it passes; for integer arithmetic, that it does not overflow.
    int proof = kNeverProved;
    std::string name;  ///< Java's name for the value, if known.

    std::vector<Body> bodies;
    std::vector<Value> results;
    std::vector<Value> carried;
    std::vector<std::vector<int>> cases;

    /// The first name sticks. Constants and inputs need none.
    void suggestName(const std::string& suggested) {
        if (name.empty() && op > Op::GlobalSize) name = suggested;
    }

    template <typename Enum>
    [[nodiscard]] Enum as() const {
        return static_cast<Enum>(immediate);
    }
};

class Function {
public:
    std::string name;
    Type resultType = Type::Void;
    std::vector<Value> parameters;
    Body body;

    /// References to nodes stay valid.
    Value add(Node node);
    Node& operator[](Value value) { return nodes_[value.id]; }
    const Node& operator[](Value value) const { return nodes_[value.id]; }
    [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }

    [[nodiscard]] std::optional<std::int64_t> constantOf(Value value) const;
    /// Whether the node is pure and harmless to run where Java would not have run it.
    [[nodiscard]] bool isSpeculable(Value value) const;
    /// Speculable, and no dearer than a branch.
    [[nodiscard]] bool isCheap(Value value) const;

private:
    std::deque<Node> nodes_;
};

/// A side table with an entry for each node.
template <typename Entry>
class PerValue {
public:
    explicit PerValue(const Function& function, Entry initial = {})
        : entries_(function.size(), {initial}), initial_(initial) {}

    /// Covers nodes that were added since.
    void grow(const Function& function) { entries_.resize(function.size(), {initial_}); }
    Entry& operator[](Value value) { return entries_[value.id].entry; }
    const Entry& operator[](Value value) const { return entries_[value.id].entry; }

private:
    struct Slot {  // Keeps vector<bool> away.
        Entry entry;
    };
    std::vector<Slot> entries_;
    Entry initial_;
};

/// Storage that no other memory overlaps.
struct Memory {
    /// Staged memory is local memory that the optimiser adds.
    enum class Kind : std::uint8_t { Buffer, Private, Table, Staged };
    Kind kind = Kind::Buffer;
    Buffer buffer;            ///< Only the name and element type, unless the kind is Buffer.
    std::int64_t length = 0;  ///< Of private or staged memory.
    std::vector<int> table;   ///< The fixed contents of a Table.

    [[nodiscard]] bool isLocal() const { return buffer.space == Buffer::Space::Local; }
};

/// A Java line, and the call that led to it.
struct Position {
    JavaFrame frame;
    int caller = -1;
};

struct Module {
    Function kernel;
    std::vector<Function> functions;  ///< Pure. Each calls only earlier ones.
    std::vector<Memory> memories;
    std::vector<Position> positions;
    KernelInterface interface;  ///< Its buffers are in `memories` until the last pass.
};

inline float asFloat(std::int64_t bits) {
    return std::bit_cast<float>(static_cast<std::int32_t>(bits));
}
inline double asDouble(std::int64_t bits) {
    return std::bit_cast<double>(bits);
}
inline std::int64_t bitsOf(float value) {
    return std::bit_cast<std::int32_t>(value);
}
inline std::int64_t bitsOf(double value) {
    return std::bit_cast<std::int64_t>(value);
}

/// Calls `visit(value)` for each node of `body` and of its nested bodies, in order.
template <typename Visit>
void forEachNode(const Function& function, const Body& body, Visit&& visit) {
    for (const Value value : body) {
        visit(value);
        for (const Body& nested : function[value].bodies) forEachNode(function, nested, visit);
    }
}

/// The jumps that target each region.
class Jumps {
public:
    explicit Jumps(const Function& function);

    [[nodiscard]] const std::vector<Value>& breaks(Value region) const { return breaks_[region]; }
    [[nodiscard]] const std::vector<Value>& continues(Value loop) const { return continues_[loop]; }

private:
    PerValue<std::vector<Value>> breaks_;
    PerValue<std::vector<Value>> continues_;
};

}  // namespace bytelift::ir
