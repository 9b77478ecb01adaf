// Bounds on the work and memory of one translation. All lie well above what real kernels need.
#pragma once

namespace bytelift::limits {

inline constexpr int kInstructions = 400'000;  ///< Bytecode instructions, with every call expanded.
inline constexpr int kWork = 60'000'000;       ///< Steps of reading classes and of all rounds of lifting: see work.hpp.
inline constexpr int kIrNodes = 1'000'000;
inline constexpr int kLiftedNesting = 1200;
inline constexpr int kEmittedNesting = 200;  ///< OpenCL compilers stop at 256 brackets.
inline constexpr int kCallDepth = 200;
inline constexpr int kRecursionDepth = 40;
inline constexpr int kClassDepth = 200;
inline constexpr int kLiftRounds = 300;
inline constexpr int kPrivateBytes = 256 * 1024;
inline constexpr int kObjectArrayLength = 256;
inline constexpr int kLiveObjectsPerSite = 33;
inline constexpr int kObjectNesting = 10;
// The usual room in the arena of one class.
inline constexpr int kArenaObjects = 512;
inline constexpr int kArenaReferences = 1024;
inline constexpr int kArenaPrimitives = 4096;

}  // namespace bytelift::limits
