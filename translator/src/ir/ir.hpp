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
//
// A value with several lanes is a vector. Operations work lane by lane, and a scalar operand stands in each lane.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bytelift/interface/kernel_interface.hpp"
#include "ir/ops.hpp"

namespace bytelift::ir {

/// The type of a scalar, or of each lane of a vector.
enum class Type : std::uint8_t { Void, Bool, Int, Long, Float, Double };

constexpr bool isInteger(Type type) {
    return type == Type::Int || type == Type::Long;
}
constexpr bool isFloating(Type type) {
    return type == Type::Float || type == Type::Double;
}
/// The type that the JVM computes with: int for everything narrower.
Type computationalType(Primitive type);
Primitive primitiveOf(Type type);
/// All values of an integral type.
Interval valuesOf(Primitive type);
Interval valuesOf(Type type);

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

constexpr bool isUnsignedDivision(Builtin builtin) {
    return builtin == Builtin::DivideUnsigned || builtin == Builtin::RemainderUnsigned;
}
constexpr bool isRounding(Builtin builtin) {
    return builtin == Builtin::Floor || builtin == Builtin::Ceil || builtin == Builtin::Rint;
}
constexpr bool takesIntegers(Builtin builtin) {
    return builtin == Builtin::MultiplyHigh || builtin == Builtin::UnsignedMultiplyHigh ||
           builtin == Builtin::BitCount || builtin == Builtin::LeadingZeros || isUnsignedDivision(builtin);
}
/// Whether its result is only near the true one, so that the bits differ between implementations.
constexpr bool isApproximate(Builtin builtin) {
    return !takesIntegers(builtin) && !isRounding(builtin) && builtin != Builtin::Sqrt && builtin != Builtin::Fma &&
           builtin != Builtin::CopySign && builtin != Builtin::IeeeRemainder;
}

enum class AtomicKind : std::uint8_t { Get, Exchange, CompareAndExchange, Add, Min, Max, And, Or, Xor };

constexpr bool isBitwise(AtomicKind kind) {
    return kind == AtomicKind::And || kind == AtomicKind::Or || kind == AtomicKind::Xor;
}
/// Whether it moves bits without computing with them, and so is alike for all types of one size.
constexpr bool onlyMovesBits(AtomicKind kind) {
    return kind == AtomicKind::Get || kind == AtomicKind::Exchange || kind == AtomicKind::CompareAndExchange;
}

/// What later passes are to do with a loop.
enum class LoopMark : std::uint8_t {
    None,
    Rolled,           ///< Not to be unrolled.
    DriverUnrolls,    ///< The driver is asked to unroll it.
    Staged,           ///< The tile fetches its loads together.
    Shared,           ///< Its iterations are an axis of the tile.
    UnrolledInParts,  ///< Several iterations are written out, so that their accesses can be combined.
    MixedCounter,     ///< A counter is both an index and a value, which a driver may vectorise wrongly.
};

enum class Opacity : std::uint8_t { InRegister, InMemory };

enum Fence : std::uint8_t { kLocalFence = 1, kGlobalFence = 2 };

std::string_view nameOf(Type type);
/// The name of the Java method.
std::string_view nameOf(Builtin builtin);
std::string_view nameOf(AtomicKind kind);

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
    int lanes = 1;  ///< Of the value, or of what a Store stores.
    std::vector<Value> args;
    std::int64_t immediate = 0;
    int memory = -1;
    Value owner;  ///< The region that a jump targets, or that a Carried or Result belongs to.
    int position = -1;
    /// The proof that a check passes, that integer arithmetic does not overflow, or that an If always goes one way.
    int proof = kNeverProved;
    std::string name;  ///< Java's name for the value, if known.

    std::vector<Body> bodies;
    std::vector<Value> results;
    std::vector<Value> carried;
    std::vector<std::vector<int>> cases;

    /// The first name sticks. Constants and inputs need none.
    void suggestName(const std::string& suggested) {
        if (name.empty() && (!isUnplaced(op) || has(op, kQuery | kBound))) name = suggested;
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
    bool staysOutOfLine = false;  ///< The driver is asked not to expand its calls.

    /// References to nodes stay valid.
    Value add(Node node);
    Node& operator[](Value value) { return nodes_[value.id]; }
    const Node& operator[](Value value) const { return nodes_[value.id]; }
    [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }

    [[nodiscard]] std::optional<std::int64_t> constantOf(Value value) const;
    /// Whether the node is pure and harmless to run where Java would not have run it.
    [[nodiscard]] bool isSpeculable(Value value) const;
    /// Speculable, and no more expensive than a branch.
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
    struct Slot {  // Avoids the vector<bool> specialisation.
        Entry entry;
    };
    std::vector<Slot> entries_;
    Entry initial_;
};

/// Storage that no other memory overlaps.
struct Memory {
    /// Staged memory is local memory that a schedule adds.
    enum class Kind : std::uint8_t { Buffer, Private, Table, Staged };
    Kind kind = Kind::Buffer;
    Buffer buffer;            ///< Only the name and element type, unless the kind is Buffer.
    std::int64_t length = 0;  ///< Of private or staged memory.
    std::vector<int> table;   ///< The fixed contents of a Table.
    /// The inputs whose product is a buffer's length, if it has any. Loads ahead of their guard are kept within it.
    std::vector<int> lengthInputs;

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
    KernelInterface interface;           ///< Its buffers are in `memories` until the last pass.
    std::map<int, Diagnostic> gapSites;  ///< The failure sites that stand for gaps, until the footprint lists them.
    bool isUnchecked = false;            ///< Some indices may have neither a check nor a proof.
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

template <typename Test>
bool anyNode(const Function& function, const Body& body, Test&& test) {
    for (const Value value : body) {
        if (test(function[value])) return true;
        for (const Body& nested : function[value].bodies) {
            if (anyNode(function, nested, test)) return true;
        }
    }
    return false;
}

/// The `immediate` of a Load or Store.
enum class Layout : std::uint8_t {
    Indexed,     ///< Each lane has its own index.
    Contiguous,  ///< The lanes are neighbouring elements, from a scalar index on.
    Aligned,     ///< The same, at an address that is a multiple of their size.
};

/// The operands of a Load or Store.
struct Access {
    Value index;
    Value stored;
    Value predicate;  ///< Where there is one and it is false, nothing is touched, and a Load gives any value.

    Access(Op op, const std::vector<Value>& args) : index(args[0]), stored(op == Op::Store ? args[1] : Value{}) {
        if (args.size() > (stored ? 2U : 1U)) predicate = args.back();
    }
    explicit Access(const Node& node) : Access(node.op, node.args) {}
};

constexpr bool isAccess(Op op) {
    return op == Op::Load || op == Op::Store;
}

/// The carried values or results that the operands of a Loop or a jump become.
inline const std::vector<Value>& boundBy(const Function& function, const Node& node) {
    return node.op == Op::Loop    ? node.carried
           : node.op == Op::Break ? function[node.owner].results
                                  : function[node.owner].carried;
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
