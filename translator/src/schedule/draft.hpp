// A kernel on its way to becoming one variant.
#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "analysis/formula.hpp"
#include "bytelift/internal/nest.hpp"
#include "ir/ir.hpp"

namespace bytelift::schedule {

/// What the kernel's coordinates range over.
struct Space {
    struct Axis {
        analysis::Formula extent;
        int dimension = -1;  ///< As in Nest::Axis.
        std::string name;
        std::set<int> writtenByFirst;  ///< For one that was a loop, the memories that only its first item touches.
    };
    std::vector<Axis> axes;
    std::array<analysis::Formula, 3> ids;       ///< Those of the work item, from its coordinates.
    std::vector<analysis::Formula> remainders;  ///< As in Nest.
};

/// What was done or could not be done, and the position in the Java that it is about.
struct Remark {
    enum class Kind : std::uint8_t {
        NoCheckRemains,
        MayThrow,
        IndexCheckOnData,
        IndexCheckUnproved,
        CheckOnData,
        CheckUnproved,
        CheckedBeforeLoop,
        CheckedWithoutBranch,
        Spread,
        SharedFreely,
        Reduced,
        Searched,
        Fed,
        Staged,
        TransposedInMemory,
        Unrolled,
        UnrolledForGroup,
        UnrolledInParts,
        BorderSkipped,
        DivisionReduced,
        Widened,
        Interleaved,
        TransposedInRegisters,
        Privatized,
    };
    int position = -1;
    Kind kind = Kind::NoCheckRemains;

    auto operator<=>(const Remark&) const = default;
};

struct Draft {
    ir::Function kernel;
    std::vector<ir::Memory> memories;
    const std::vector<ir::Position>* positions = nullptr;
    bool fastMath = false;
    Schedule schedule;
    Space space;
    bool holdsWholeArrays = true;
    bool hasAlignedBuffers = false;
    bool prefersBranches = false;  ///< A check that passes costs less as a branch than as a flag.
    int rareNodes = 0;             ///< About how many nodes run only when an item is to be handed over.
    std::set<Remark> remarks;

    void remark(const ir::Node& about, Remark::Kind kind) { remarks.insert({about.position, kind}); }
    /// "File.java:12", or empty.
    [[nodiscard]] std::string placeOf(int position) const;
    /// Adds memory that the threads of a tile share. It is private where there is only one.
    int addTileMemory(Primitive element, std::int64_t length, const std::string& name);
};

/// The axes that a tile spans, once they are assigned.
inline constexpr Causes kAlongX = 1;
inline constexpr Causes kAlongY = 2;
inline constexpr Causes kInTile = kAlongX | kAlongY;

/// The elements of a memory that has `lengthInputs`.
ir::Value lengthOf(ir::Builder& build, const ir::Memory& memory, ir::Type type);
/// The operand with which an atomic of this kind changes nothing.
ir::Value identityOf(ir::Builder& build, ir::AtomicKind kind, ir::Type type);

/// The number of this thread in its tile.
ir::Value threadInTile(ir::Builder& build, const Schedule& schedule);
/// The place of this item in its tile, along x or y.
ir::Value placeInTile(ir::Builder& build, int dimension);

}  // namespace bytelift::schedule
