// Plain data that describes a translated kernel. Beside the source text, it is all that the runtime and the host see.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "bytelift/interface/diagnostic.hpp"
#include "bytelift/interface/host.hpp"
#include "bytelift/interface/ranges.hpp"

namespace bytelift {

/// A store that every launch performs at `base + sum(stride * n)`, for each n in each axis's `steps`.
struct SureStore {
    struct Axis {
        RangeId stride = -1;
        RangeId steps = -1;
    };
    RangeId base = -1;
    std::vector<Axis> axes;
};

/// Memory that the host provides. Booleans take one byte.
struct Buffer {
    enum class Kind : std::uint8_t {
        Array,        ///< The one primitive array that all of `paths` name.
        Grid,         ///< The innermost rows of the grid at paths[0], back to back in index order.
        Rows,         ///< Each array of `element` at the heap paths `paths`, once, back to back in any order.
        Direct,       ///< The bytes of the NIO buffers or segments at `paths`; of their arrays, if they have any.
        StaticField,  ///< One element: the static field at paths[0].
        Column,       ///< By handle: the field `owner.field`, or its handle if it is a reference. 0 for other objects.
        ClassIds,     ///< By handle: the index of the object's class in KernelInterface::heapClasses, else -1.
        Starts,       ///< By handle: where an array starts in its Rows buffer or in Elements (long).
        Lengths,      ///< By handle: an array's length.
        Elements,     ///< The handles of the elements of the reference arrays that an Element path looks into.
        PrintLog,     ///< See PrintLog.
        Result,       ///< By work item: what the entry method returned. Only the command translates such entries.
        HandOverRecord,  ///< See HandOvers.
        HandOverMarks,
        /// Indexed like Elements and zeroed: operand number `field` of KernelInterface::storedObject. Operand 0 is the
        /// number plus one of the item that has stored a reference in that element.
        StoredObjects,
    };
    enum class Space : std::uint8_t {
        Global,
        Constant,  ///< Never written; in constant memory if the variant says so.
        Local,     ///< No data moves. Each group gets `localLength` zeroed elements.
    };
    Kind kind = Kind::Array;
    Space space = Space::Global;
    Primitive element = Primitive::Int;
    std::string name;  ///< For messages.
    std::vector<PathId> paths;
    std::string owner;
    std::string field;

    bool mayRead = false;
    bool mayWrite = false;
    RangeId read = -1;
    RangeId written = -1;
    RangeId localLength = -1;
    std::vector<SureStore> sureStores;
};

/// One parameter of the OpenCL kernel function.
struct Argument {
    enum class Kind : std::uint8_t {
        Input,         ///< inputs[index]. Types narrower than int travel as an int.
        PackedInputs,  ///< A global buffer with all inputs as longs. Replaces Input arguments when there are many.
        Buffer,        ///< buffers[index]
        GlobalSize,    ///< int: LaunchShape::globalSize[index]
        Pass,          ///< int: the pass id, from 0.
        Failure,       ///< A global buffer that holds a FailureRecord.
    };
    Kind kind = Kind::Input;
    int index = 0;
};

/// Must start zeroed. The first failure fills it in, and later launch passes then do nothing.
struct FailureRecord {
    static constexpr int kMaxOperands = 29;
    std::int32_t sitePlusOne = 0;
    std::int32_t passPlusOne = 0;
    std::array<std::int32_t, 3> globalId{};
    std::int32_t padding = 0;
    std::array<std::int64_t, kMaxOperands> operands{};
};

/// An int buffer whose first element must start as 0 and counts the ints that the kernel wanted to append. An entry
/// is the print site's number, then the low and high half of each operand. Entries that do not fit are dropped, so
/// the host fills the rest with -1 beforehand.
struct PrintLog {
    static constexpr int kLength = 1 << 18;
};

/// An item that reaches code with no translation before it has had any effect stops there, and the host must run it.
/// It sets the bit of its number, with x counting fastest, in the ints of the marks, and fills in the record. Later
/// launch passes then do nothing. Both buffers must start zeroed.
struct HandOvers {
    static constexpr int kPassPlusOne = 0;
    static constexpr int kPoint = 1;  ///< An index into KernelInterface::handOverPoints.
};

/// Code with no translation that follows an effect. A launch may only run if `reached` is empty.
struct Gap {
    Diagnostic reason;
    RangeId reached = -1;
};

struct DeviceNeeds {
    bool floats = false;       ///< Float arithmetic, which is exact only with denormals.
    bool floatDivide = false;  ///< Float division or square root, which must be correctly rounded.
    bool doubles = false;
    bool longAtomics = false;
};

/// How work items are dealt out to device threads. Each thread runs lanes * columns * rows of them.
struct Tiling {
    /// Threads that take turns along x, so that a GPU's neighbouring threads touch neighbouring elements.
    static constexpr int kInterleavedThreads = 32;
    /// The threads that share staged data form a square, or a line if they have one row each.
    static constexpr int kStagingSide = 16;
    static constexpr int kStagingLine = 128;
    int lanes = 1;           ///< Neighbours along x, in one vector.
    int columns = 1;         ///< Vectors side by side, or single items that take turns with those of other threads.
    int rows = 1;            ///< The same along y.
    int depth = 0;           ///< The iterations of a loop whose loads a group stages in local memory at a time.
    bool splitsIds = false;  ///< A 1-D launch is read as rows: x is id % n and y is id / n.
    bool swapsAxes = false;  ///< x and y change places, after any split.

    /// The threads that share one tile, and the items in it, along x and y.
    [[nodiscard]] std::array<int, 2> threadsPerTile() const {
        if (depth > 0) return rows > 1 ? std::array{kStagingSide, kStagingSide} : std::array{kStagingLine, 1};
        return {lanes == 1 && columns > 1 ? kInterleavedThreads : 1, 1};
    }
    [[nodiscard]] std::array<int, 2> itemsPerTile() const {
        return {lanes * columns * threadsPerTile()[0], rows * threadsPerTile()[1]};
    }
    bool operator==(const Tiling&) const = default;
};

/// What the cost model needs to know of a kernel, for one way of laying its ids out as x and y.
struct TilingTraits {
    bool sharesLoadsAlongX = false;  ///< A loop loads something that is the same for neighbours along x.
    bool sharesLoadsAlongY = false;
    bool readsNeighbours = false;  ///< It is a stencil: items in neighbouring rows load some of the same elements.
    /// For each axis, the bytes that one item and iteration need in local memory. Zero if nothing can be staged.
    std::array<int, 2> stagedBytes{};
    int stagedBytesForAll = 0;  ///< The same for what all items load alike.
    /// The work of one item, and its accesses to elements far from those of its neighbour along x. Loops weigh more.
    std::int64_t work = 0;
    std::int64_t scatteredAccesses = 0;
};

struct TilingHints {
    int mostCopies = 0;     ///< The largest columns * rows that its size allows; 0 if it cannot be tiled at all.
    std::string obstacle;   ///< Why not, in that case.
    bool isInStep = false;  ///< All items take the same path, once the proofs in `guardProofs` hold.
    bool hasLoops = false;
    std::vector<int> guardProofs;
    /// By dimension, the n of an opening `if (id < n)`, or -1. Tiles cover only the items that get past it.
    std::array<RangeId, 3> idLimits{-1, -1, -1};
    RangeId rowLength = -1;  ///< The n of `id / n` and `id % n`, or -1.
    /// Indexed by [splitsIds][swapsAxes].
    std::array<std::array<TilingTraits, 2>, 2> traits{};
};

class Compiler;

/// What the kernel does to the atomic objects, or the elements of the arrays, at `path`. It tells the host how the
/// kernel's updates combine with those that other threads make meanwhile.
struct AtomicUse {
    /// All but Observe ignore the old value.
    enum class Kind : std::uint8_t { Observe, Set, Add, Min, Max, And, Or, Xor };
    Kind kind = Kind::Observe;
    PathId path = kNoPath;

    auto operator<=>(const AtomicUse&) const = default;
};

struct KernelInterface {
    /// Every device takes 1024 bytes of arguments, which is this many pointers.
    static constexpr std::size_t kMostArguments = 128;

    std::string functionName;
    std::vector<Argument> arguments;  ///< The same for every variant.
    std::vector<Input> inputs;
    std::vector<Buffer> buffers;

    std::vector<HostPath> paths;
    std::vector<Assumption> assumptions;
    std::vector<std::string> heapClasses;
    std::vector<std::string> initializedClasses;  ///< Those the JVM would initialise by running the kernel.

    std::vector<Site> failureSites;
    std::vector<Site> printSites;

    std::vector<RangeStep> ranges;
    /// Each is a check, a branch or a wrap-around guard that a launch does not need when its range is empty.
    std::vector<RangeId> proofs;
    /// A launch cannot fail when all of these are empty.
    std::vector<RangeId> failures;

    TilingHints tiling;
    DeviceNeeds needs;
    bool fastMath = false;
    /// The kernel sees its group (ids, sizes, barriers, local memory), so its grid must not be padded.
    /// Any other kernel ignores work items beyond the global size.
    bool usesGroup = false;
    bool hasBarriers = false;
    /// Some loop may run longer or shorter with what it loads or computes, and not only with ids and integer inputs.
    bool hasOpenLoops = true;
    /// Private arrays, plus an allowance for values that live across barriers, per work item.
    std::int64_t privateBytes = 0;
    std::shared_ptr<const Compiler> compiler;  ///< For Bytelift's own use.
    std::vector<AtomicUse> atomicUses;
    /// Both are empty unless the request allowed hand-overs.
    std::vector<Diagnostic> handOverPoints;
    std::vector<Gap> gaps;
    Recipe storedObject;  ///< What the host puts in an element of its arrays that the kernel has assigned.

    /// Whether a windowed variant has no room for an argument for each window, and takes one global buffer of them.
    [[nodiscard]] bool packsWindows() const { return arguments.size() + buffers.size() > kMostArguments; }
};

/// One source text of a kernel. It is right for every launch that proves at least `proved`.
struct Variant {
    std::vector<bool> proved;  ///< By proof. Missing entries are false.
    bool constantMemory = true;
    Tiling tiling;  ///< Only for launches whose tilingCandidates include it.
    /// Its buffers may hold only a part of their arrays. After `arguments` it takes a long for each Buffer argument
    /// that is not local, in their order: the index of the first element held (but see packsWindows). Any variant can
    /// run a slice, except that a kernel which uses its group needs a windowed one.
    bool windowed = false;
    /// The one group size that it is right for, or zeros. Knowing it pays for kernels with barriers.
    std::array<int, 3> groupSize{};
    /// The major version of PoCL whose compiler's faults it steers round, or 0. It is still right on any driver.
    int poclVersion = 0;
    bool isForIntelCpu = false;  ///< The same for Intel's runtime for CPUs.
    /// For devices that do not round float division and square roots correctly, but have doubles.
    bool dividesInDouble = false;

    bool operator==(const Variant&) const = default;
};

}  // namespace bytelift
