#include "opencl/helpers.hpp"

#include <fmt/core.h>

#include <map>

#include "opencl/failure_record.hpp"

namespace bytelift::opencl {
namespace {

using ir::AtomicKind;
using ir::Type;

// In these texts $T is the type, $I and $U are the signed and unsigned integers of its size, $W is the power of two
// from which all its values are integers, and $N is the name.

// A GPU's own root and division each refine an estimate, and branch for extreme values. This does the same without a
// branch, for values that are not tiny. For zeros and infinity the refinement gives NaN, which fmax drops.
constexpr std::string_view kInverseSqrt = R"($T $N($T a) {
#ifdef __NV_CL_C_VERSION
    float estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(a));
    float root = a * estimate;
    float halved = 0.5f * estimate;
    root = fma(fma(-root, root, a), halved, root);
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(root));
    return fmax(fma(fma(-root, estimate, 1.0f), estimate, estimate), halved);
#else
    return 1 / sqrt(a);
#endif
})";
// Where the driver accepts inline assembly, this hides a value without costing an instruction.
constexpr std::string_view kHeld = R"(int $N(int a) {
#ifdef __NV_CL_C_VERSION
    asm("" : "+r"(a));
#endif
    return a;
})";

const std::map<std::string_view, std::string_view> kHelpers{
    // Signed overflow is undefined in OpenCL C.
    {"add", "$T $N($T a, $T b) { return as_$T(as_$U(a) + as_$U(b)); }"},
    {"subtract", "$T $N($T a, $T b) { return as_$T(as_$U(a) - as_$U(b)); }"},
    {"multiply", "$T $N($T a, $T b) { return as_$T(as_$U(a) * as_$U(b)); }"},
    {"negate", "$T $N($T a) { return as_$T(-as_$U(a)); }"},
    {"hidden", "$T $N($T a) { volatile $T hidden = a; return hidden; }"},
    {"held", kHeld},
    {"abs", "$T $N($T a) { return as_$T(a < 0 ? -as_$U(a) : as_$U(a)); }"},
    {"shift_left", "$T $N($T a, int b) { return as_$T(as_$U(a) << b); }"},
    {"shift_right_unsigned", "$T $N($T a, int b) { return as_$T(as_$U(a) >> b); }"},
    // The smallest value divided by -1 traps on a CPU.
    {"divide", "$T $N($T a, $T b) { return b == -1 ? as_$T(-as_$U(a)) : a / b; }"},
    {"remainder", "$T $N($T a, $T b) { return b == -1 ? 0 : a % b; }"},
    {"fmod", "$T $N($T a, $T b) { return fmod(a, b); }"},
    {"IEEEremainder", "$T $N($T a, $T b) { return remainder(a, b); }"},
    {"compare", "int $N($T a, $T b, int unordered) { return a < b ? -1 : a > b ? 1 : a == b ? 0 : unordered; }"},

    // fmin and fmax drop NaN and do not order the zeros.
    {"min", "$T $N($T a, $T b) { return a == b ? as_$T(as_$I(a) | as_$I(b)) : a < b || a != a ? a : b; }"},
    {"max", "$T $N($T a, $T b) { return a == b ? as_$T(as_$I(a) & as_$I(b)) : a > b || a != a ? a : b; }"},
    {"to_int", "int $N($T a) { return a != a ? 0 : convert_int_sat(a); }"},
    {"to_long", "long $N($T a) { return a != a ? 0 : convert_long_sat(a); }"},
    // Some drivers round constants through an integer, which is undefined for large values and NaN.
    {"rint", "$T $N($T a) { return fabs(a) < $W ? copysign(fabs(a) + $W - $W, a) : a; }"},
    {"floor", "$T $N($T a) { return fabs(a) < $W ? floor(fabs(a) < $W ? a : ($T)0) : a; }"},
    {"ceil", "$T $N($T a) { return fabs(a) < $W ? ceil(fabs(a) < $W ? a : ($T)0) : a; }"},
    {"inverse_sqrt", kInverseSqrt},
    {"scaled_inverse_sqrt", R"($T $N($T a) {
    bool is_tiny = a < 0x1p-100f;
    $T result = $T_inverse_sqrt(is_tiny ? a * 0x1p64f : a);
    return is_tiny ? result * 0x1p32f : result;
})"},
    // Java promises exact results in a few places where OpenCL allows an error, and (int) would make that error large.
    {"pow", R"($T $N($T a, $T b) {
    if (b != b || (isinf(b) && fabs(a) == 1)) return NAN;
    if (b == 1) return a;
    if (b == 2) return a * a;
    if (a == floor(a) && b == floor(b) && fabs(b) < 1075 && a != 0) {
        $T power = 1;
        bool exact = true;
        for (int bit = 31 - clz((int)fabs(b)); bit >= 0 && exact; bit--) {
            $T square = power * power;
            $T factor = ((int)fabs(b) >> bit & 1) != 0 ? a : 1;
            exact = fma(power, power, -square) == 0 && fma(square, factor, -(square * factor)) == 0;
            power = square * factor;
        }
        if (exact) return b < 0 ? 1 / power : power;
    }
    return pow(a, b);
})"},
    {"log10", R"($T $N($T a) {
    $T result = log10(a);
    $T whole = floor(result + 0.5f);
    if (!(whole >= 0 && whole <= 22 && fabs(result - whole) < 0.001f)) return result;
    $T power = 1;
    for (int digit = 0; digit < whole; digit++) power *= 10;
    return power == a ? whole : result;
})"},
    {"cbrt", R"($T $N($T a) {
    $T result = cbrt(a);
    $T whole = floor(result + 0.5f);
    return a != 0 && whole * whole * whole == a ? whole : result;
})"},
};

constexpr std::string_view kFailure =
    R"(// The first failure of a launch fills in the record. Returns whether this is the first.
bool record_failure(volatile global int* record, int site, int pass, int x, int y, int z, long first, long second) {{
    if (atomic_cmpxchg(record, 0, site + 1) != 0) return false;
    atomic_xchg(record + {pass}, pass + 1);
    record[{x}] = x;
    record[{y}] = y;
    record[{z}] = z;
    ((volatile global long*)record)[{first}] = first;
    ((volatile global long*)record)[{second}] = second;
    return true;
}})";

constexpr std::string_view kApart = R"(// LLVM 19's vectoriser mixes up values that trade places in a loop.
{0} $N({0} a) {{
#if __clang_major__ > 15
    volatile {0} held = a;
    return held;
#else
    return a;
#endif
}})";

// A pragma would not do, since the driver can lose it as it simplifies the loop.
constexpr std::string_view kMixedCounters =
    R"(// Without fast gathers, LLVM 15's vectoriser restarts a counter that is both an index and a value.
#if __clang_major__ == 15 && !defined(__AVX512F__)
#define MIXED_COUNTER { volatile int keeps_loop_scalar = 0; }
#define GUARDED_LOCAL_ID(axis) (get_local_id(axis) + (get_group_id(axis) >> 63))
#else
#define MIXED_COUNTER
#define GUARDED_LOCAL_ID get_local_id
#endif)";

constexpr std::string_view kAtomicLoop = R"({{
    volatile {0} $I* bits = (volatile {0} $I*)at;
    $I seen = {1}_add(bits, 0);
    for (;;) {{
        $T old = as_$T(seen);
        $I found = {1}_cmpxchg(bits, seen, as_$I({2}));
        if (found == seen) return old;
        seen = found;
    }}
}})";

constexpr std::string_view kAtomicHalves = R"({{
    volatile {0} uint* halves = (volatile {0} uint*)at;
    uint low = (uint)value;
    uint old = atomic_{1}(halves, low);
    atomic_{1}(halves + 1, (uint)(value >> 32){2});
    return 0;
}})";

void substitute(std::string& text, std::string_view marker, std::string_view replacement) {
    for (std::size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at + replacement.size()))
        text.replace(at, marker.size(), replacement);
}

std::string withLanes(std::string_view type, int lanes) {
    return lanes == 1 ? std::string(type) : fmt::format("{}{}", type, lanes);
}

}  // namespace

bool isWide(Type type) {
    return type == Type::Long || type == Type::Double;
}

std::string fastName(ir::Builtin builtin, Type type) {
    using ir::Builtin;
    const bool isNative = builtin == Builtin::Sqrt || builtin == Builtin::Sin || builtin == Builtin::Cos ||
                          builtin == Builtin::Exp || builtin == Builtin::Log || builtin == Builtin::Log10;
    return (isNative && type == Type::Float ? "native_" : "") + std::string(builtinName(builtin));
}

std::string_view builtinName(ir::Builtin builtin) {
    switch (builtin) {
    case ir::Builtin::CopySign: return "copysign";
    case ir::Builtin::IeeeRemainder: return "remainder";
    case ir::Builtin::MultiplyHigh: return "mul_hi";
    case ir::Builtin::BitCount: return "popcount";
    case ir::Builtin::LeadingZeros: return "clz";
    default: return ir::nameOf(builtin);
    }
}

bool needsHelper(ir::Builtin builtin) {
    return builtin == ir::Builtin::Pow || builtin == ir::Builtin::Log10 || builtin == ir::Builtin::Cbrt ||
           isRounding(builtin);
}

std::string Helpers::define(std::string name, std::string text, Type type, int lanes) {
    if (!defined_.insert(name).second) return name;
    substitute(text, "$N", name);
    substitute(text, "$T", withLanes(ir::nameOf(type), lanes));
    substitute(text, "$I", withLanes(isWide(type) ? "long" : "int", lanes));
    substitute(text, "$U", withLanes(isWide(type) ? "ulong" : "uint", lanes));
    substitute(text, "$W", isWide(type) ? "0x1p52" : "0x1p23f");
    definitions_ += text + "\n";
    return name;
}

std::string Helpers::use(std::string_view operation, Type type, int lanes) {
    return define(fmt::format("{}_{}", withLanes(ir::nameOf(type), lanes), operation),
                  std::string(kHelpers.at(operation)), type, lanes);
}

std::string Helpers::useFailure(bool staysOutOfLine) {
    std::string text = fmt::format(kFailure, fmt::arg("pass", kFailedPassSlot), fmt::arg("x", kFailedIdSlot),
                                   fmt::arg("y", kFailedIdSlot + 1), fmt::arg("z", kFailedIdSlot + 2),
                                   fmt::arg("first", kFirstOperandSlot), fmt::arg("second", kFirstOperandSlot + 1));
    if (staysOutOfLine) text.insert(text.find("\nbool") + 1, "__attribute__((noinline)) ");
    return define("record_failure", text, Type::Int);
}

std::string Helpers::useApart(const std::string& typeName) {
    return define(typeName + "_apart", fmt::format(kApart, typeName));
}

std::string Helpers::useMixedCounterMark() {
    return define("MIXED_COUNTER", std::string(kMixedCounters));
}

std::string Helpers::useLocalId(bool isGuarded) {
    if (isGuarded) useMixedCounterMark();
    return isGuarded ? "GUARDED_LOCAL_ID" : "get_local_id";
}

std::string Helpers::useAtomic(AtomicKind kind, Type type, std::string_view space, bool isShared, bool inHalves) {
    const std::string_view family = isWide(type) ? "atom" : "atomic";
    const std::string_view operation = kind == AtomicKind::CompareAndExchange ? "cmpxchg"
                                       : kind == AtomicKind::Exchange         ? "xchg"
                                                                              : ir::nameOf(kind);
    const std::string_view parameters = kind == AtomicKind::Get                  ? ""
                                        : kind == AtomicKind::CompareAndExchange ? ", $T expected, $T value"
                                                                                 : ", $T value";
    const auto updated = [&]() -> std::string {
        switch (kind) {
        case AtomicKind::Get: return "old";
        case AtomicKind::Exchange: return "value";
        case AtomicKind::CompareAndExchange: return "as_$I(old) == as_$I(expected) ? value : old";
        case AtomicKind::Add: return ir::isFloating(type) ? "old + value" : use("add", type) + "(old, value)";
        case AtomicKind::Min:
        case AtomicKind::Max:
            return (ir::isFloating(type) ? use(operation, type) : std::string(operation)) + "(old, value)";
        default: return fmt::format("old {} value", kind == AtomicKind::And ? '&' : kind == AtomicKind::Or ? '|' : '^');
        }
    };
    // Only the basic 64-bit atomics are asked of the device.
    const bool isNative =
        ir::onlyMovesBits(kind) || type == Type::Int || (type == Type::Long && kind == AtomicKind::Add);
    std::string body;
    if (!isShared) {
        body = fmt::format("{{ $T old = *at; *at = {}; return old; }}", updated());
    } else if (inHalves && isWide(type)) {
        body = fmt::format(kAtomicHalves, space, operation, kind == AtomicKind::Add ? " + (old + low < low)" : "");
    } else if (isNative) {
        const std::string_view operands = kind == AtomicKind::Get                  ? "0"
                                          : kind == AtomicKind::CompareAndExchange ? "as_$I(expected), as_$I(value)"
                                                                                   : "as_$I(value)";
        body = fmt::format("{{ return as_$T({}_{}((volatile {} $I*)at, {})); }}", family,
                           kind == AtomicKind::Get ? "add" : operation, space, operands);
    } else {
        body = fmt::format(kAtomicLoop, space, family, updated());
    }
    return define(fmt::format("{}_{}_{}", space, ir::nameOf(type), operation),
                  fmt::format("$T $N({}{} $T* at{}) {}", isShared ? "volatile " : "", space, parameters, body), type);
}

}  // namespace bytelift::opencl
