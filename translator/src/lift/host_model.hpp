// The host as one round of lifting sees it: paths, the facts asked about them, and the memories that hold their data.
// Every answer that rests on a fact records an assumption.
#pragma once

#include <optional>
#include <set>

#include "ir/builder.hpp"
#include "ir/view_questions.hpp"
#include "lift/guesses.hpp"
#include "lift/name_table.hpp"

namespace bytelift::lift {

inline constexpr PathId kReceiverPath = 0;

/// Where an annotation or a name suffix puts an array field.
struct Placement {
    Buffer::Space space = Buffer::Space::Global;
    std::optional<int> privateLength;
    bool isCleared = true;  ///< Whether a local array starts as zeroes.
};

class HostModel {
public:
    HostModel(Numberings& numberings, Guesses& guesses, const NameTable& names, HostFacts* facts, ir::Module& module);

    PathId intern(const HostPath& path);
    PathId pooled(PathId fixed);
    [[nodiscard]] const HostPath& operator[](PathId path) const { return numberings_.paths[path]; }
    [[nodiscard]] std::string text(PathId path) const;
    [[nodiscard]] bool hasFacts() const { return facts_ != nullptr; }
    [[nodiscard]] Placement placementOf(PathId path) const;

    bool isNull(PathId fixed);
    bool isReceiver(PathId fixed);
    bool mayHoldNull(PathId heap);
    bool isGrid(PathId fixed);
    std::vector<std::string> classesAt(PathId path);
    /// Without facts, takes a cast's word for the class at `path`.
    void trustCast(PathId path, const std::string& className);

    /// A constant if the code is specialised on it.
    Value read(ir::Builder& builder, const Input& input);
    [[nodiscard]] const Input& input(std::int64_t index) const { return inputs_[static_cast<int>(index)]; }
    /// The values that `input` is assumed to stay within. Empty if there is no telling.
    Interval bound(const Input& input, bool exactly);

    /// The same, up to the next power of two, for an input that is not negative now.
    Interval roundedBound(const Input& input);

    /// The code is specialised on the answer.
    std::int64_t ask(PathId path, ir::ViewQuestion question, std::int64_t n = 1);

    /// The memory for the primitive arrays at `paths`.
    int storage(Buffer::Kind kind, const std::vector<PathId>& paths, Primitive element);
    /// The memory for the views at `paths`. Its element is `wanted`, or narrower, or that of an array that it shares.
    int viewStorage(const std::vector<PathId>& paths, Primitive wanted);
    /// Whether that memory holds one view and nothing else.
    [[nodiscard]] bool hasMemoryToItself(const std::vector<PathId>& paths) const;
    /// By handle: the answer to `question` for each view in the heap.
    int viewColumn(const Input& question);
    int column(const MemberRef& field);
    int storedObjects(int operand, Primitive element);
    int staticField(PathId path, Primitive type);
    /// A buffer that belongs to no path: a heap table, the print log or the result.
    int table(Buffer::Kind kind, Primitive element);
    int classId(const std::string& className) { return heapClasses_.intern(className); }
    void initialize(const std::string& className);

    /// Checks the round's guesses about the heap and about overlap, and completes the module's interface.
    void finish();

private:
    const ObjectFacts& objectsAt(PathId path);
    void assume(Assumption assumption) { assumptions_.insert(std::move(assumption)); }
    int memory(Buffer buffer, PathId key);
    void checkOverlap();
    void joinViews(const std::vector<PathId>& overlapping);
    void separateOrJoin(const std::vector<PathId>& overlapping);

    Numberings& numberings_;
    Guesses& guesses_;
    const NameTable& names_;
    HostFacts* facts_;
    ir::Module& module_;
    Interner<Input> inputs_;
    Interner<std::string> heapClasses_;
    Interner<std::string> initializedClasses_;
    std::set<Assumption> assumptions_;
    std::map<Input, std::int64_t> roundedInputs_;  ///< These may change as the heap grows.
    std::map<std::tuple<Buffer::Kind, Primitive, PathId, std::string, std::string>, int> memories_;
    std::map<PathId, Buffer::Kind> storedPaths_;
    std::map<PathId, Primitive> storedElements_;
};

}  // namespace bytelift::lift
