// What each operation is called, takes and does. Ask these functions; the order of the operations means nothing.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bytelift::ir {

enum class Op : std::uint8_t {
#define OP(name, text, operands, traits) name,
#include "ir/ops.def"
#undef OP
};

/// The operands of a node of type T.
enum class Operands : std::uint8_t {
    None,
    Unary,   ///< T
    Binary,  ///< T, T
    Shift,   ///< T, int
    Single,  ///< One of any type.
    Pair,    ///< Two of one type.
    Own,     ///< The verifier has a rule for the operation.
};

enum OpTrait : std::uint32_t {
    kUnplaced = 1U << 0,
    kLaunchWide = 1U << 1,  ///< One value for all items of a launch, whatever their pass id.
    kId = 1U << 2,
    kQuery = 1U << 3,  ///< Not an argument of the kernel: the thread works it out or asks for it.
    kSeesGroup = 1U << 4,
    kBound = 1U << 5,  ///< Given its value by a call, a loop or a jump.
    kPure = 1U << 6,
    kArithmetic = 1U << 7,
    kPolynomial = 1U << 8,
    kDivision = 1U << 9,
    kBitwise = 1U << 10,
    kExtreme = 1U << 11,
    kCommutative = 1U << 12,
    kComparison = 1U << 13,
    kOrdering = 1U << 14,
    kGivesScalar = 1U << 15,
    kMemory = 1U << 16,
    kWrites = 1U << 17,
    kEffect = 1U << 18,        ///< Needed even if its value is not.
    kSynchronizes = 1U << 19,  ///< The stores of other items may come into view here.
    kMayFail = 1U << 20,
    kRegion = 1U << 21,
    kBranch = 1U << 22,
    kExit = 1U << 23,
    kJump = 1U << 24,
};

struct OpInfo {
    Op op;
    std::string_view name;
    Operands operands;
    std::uint32_t traits;
};

inline constexpr std::array kOps{
#define OP(name, text, operands, traits) OpInfo{Op::name, text, Operands::operands, traits},
#include "ir/ops.def"
#undef OP
};

constexpr const OpInfo& infoOf(Op op) {
    return kOps[static_cast<std::size_t>(op)];
}
constexpr std::string_view nameOf(Op op) {
    return infoOf(op).name;
}
/// Whether it has any of `traits`.
constexpr bool has(Op op, std::uint32_t traits) {
    return (infoOf(op).traits & traits) != 0;
}

constexpr bool isUnplaced(Op op) {
    return has(op, kUnplaced);
}
constexpr bool isPure(Op op) {
    return has(op, kPure);
}
constexpr bool isComparison(Op op) {
    return has(op, kComparison);
}
constexpr bool isOrdering(Op op) {
    return has(op, kOrdering);
}
constexpr bool touchesMemory(Op op) {
    return has(op, kMemory);
}
constexpr bool writesMemory(Op op) {
    return has(op, kWrites);
}
constexpr bool mayFail(Op op) {
    return has(op, kMayFail);
}
constexpr bool isRegion(Op op) {
    return has(op, kRegion);
}
constexpr bool isBranch(Op op) {
    return has(op, kBranch);
}
constexpr bool isExit(Op op) {
    return has(op, kExit);
}
constexpr bool isJump(Op op) {
    return has(op, kJump);
}

}  // namespace bytelift::ir
