// What the code for one device must allow for. docs/drivers.md has the faults behind the workarounds.
#pragma once

#include <cstdint>

namespace bytelift {

struct Driver {
    /// An unknown driver gets the code that NVIDIA's does.
    enum class Kind : std::uint8_t { Other, Pocl, IntelCpu, Llvmpipe };
    Kind kind = Kind::Other;
    int version = 0;  ///< The major one.
};

/// There is no default, because code for the wrong driver can give wrong answers.
struct Target {
    explicit Target(Driver driver) {
        const bool isPocl = driver.kind == Driver::Kind::Pocl;
        hidesWidening = hidesCounters = zeroesVariables = driver.kind == Driver::Kind::Other;
        hidesNegation = forbidsVectorizing = hasVolatileResumePoint = driver.kind == Driver::Kind::IntelCpu;
        restrictsOnlyReadMemory = driver.kind != Driver::Kind::Other;
        hidesZeros = roundsNatively = driver.kind == Driver::Kind::Llvmpipe;
        barriersMustNotBeSkipped = loopsNeedWayOut = hidesSwaps = holdsFlagsInMemory = avoidsVectorLibrary = isPocl;
        guardsMixedCounters = isPocl;
        branchesBeforeBarriers = isPocl && (driver.version == 4 || driver.version == 5);
        hasVolatileMemory = touchesPrivateArrays = isPocl && driver.version >= 7;
    }

    bool lacksDenormals = false;      ///< Of floats, and the program wants them.
    bool lacksExactDivision = false;  ///< Of floats, and exact roots.
    bool lacksDoubles = false;
    bool lacksLongAtomics = false;
    bool hasAlignedBuffers = false;  ///< Each starts at a multiple of 16 bytes, which a Java array does not.

    bool hidesWidening;
    bool hidesCounters;
    bool zeroesVariables;
    bool hidesNegation;
    bool restrictsOnlyReadMemory;
    bool hidesZeros;
    bool roundsNatively;
    bool forbidsVectorizing;
    bool hasVolatileResumePoint;
    bool barriersMustNotBeSkipped;
    bool loopsNeedWayOut;
    bool hidesSwaps;
    bool holdsFlagsInMemory;
    bool avoidsVectorLibrary;
    bool guardsMixedCounters;
    bool branchesBeforeBarriers;
    bool hasVolatileMemory;
    bool touchesPrivateArrays;
};

}  // namespace bytelift
