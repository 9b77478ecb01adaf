// What the translator may ask of its surroundings. An exception from any method passes through translate().
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bytelift/interface/host.hpp"

namespace bytelift {

class ClassSource {
public:
    virtual ~ClassSource() = default;

    /// The class file of `name` ("a/b/C$D"), if there is one. Asked at most once per name and translation.
    virtual std::optional<std::vector<std::uint8_t>> find(const std::string& name) = 0;
};

struct ObjectFacts {
    std::vector<std::string> classes;  ///< The exact classes of the non-null objects.
    bool mayBeNull = false;
    bool isReceiver = false;
};

/// The data of the launch that is about to happen. Answers that the code relies on become Assumptions.
class HostFacts {
public:
    virtual ~HostFacts() = default;

    /// Announces the next path, numbered from 0, before any question about it. A new heap path may enlarge the heap
    /// and so change the answers for other heap paths; the translator asks again until they settle.
    virtual void declare(const HostPath& path) = 0;

    /// For a fixed path: one class, or none and mayBeNull. For a heap path: at least what it reaches now. Adding what
    /// it reached in earlier launches keeps the number of translations small.
    virtual ObjectFacts objects(PathId path) = 0;

    virtual std::int64_t value(const Input& input) = 0;

    /// Whether `input` is expected to keep its value, so that code may be specialised on it.
    virtual bool isStable(const Input& input) = 0;

    /// Whether the fixed path `path` meets Assumption::Kind::Grid.
    virtual bool isGrid(PathId path) = 0;

    /// A number for each path, equal for paths that share a primitive array or off-heap bytes, directly or
    /// through other paths in the list. A fixed path to a grid stands for its innermost rows.
    virtual std::vector<int> storageGroups(const std::vector<PathId>& paths) = 0;
};

}  // namespace bytelift
