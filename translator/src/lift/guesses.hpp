// What one round of lifting passes on to the next.
//
// Lifting is optimistic: a loop changes no reference, an object is never modified, arrays do not overlap. When a round
// finds such a guess wrong it records the truth here. That spoils the round, which is then thrown away. Each member
// spoils the round itself when it changes. The record only grows, so the rounds end.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bytelift/translator/host_facts.hpp"
#include "lift/numberings.hpp"
#include "lift/operand.hpp"

namespace bytelift::lift {

/// Thrown to leave a spoiled round at once, where the rest of it would be useless.
struct SpoiledRound {};

/// What a wrong guess makes invalid.
enum class Spoils : std::uint8_t {
    Nothing,
    Code,
    Shapes,  ///< The code, and how references are represented.
};

/// Whether the current round still stands.
class Round {
public:
    void spoil(Spoils damage) { damage_ = std::max(damage_, damage); }
    [[nodiscard]] Spoils damage() const { return damage_; }

private:
    Spoils damage_ = Spoils::Nothing;
};

/// Guessed to be false.
class GuessedFlag {
public:
    GuessedFlag(Round& round, Spoils damage) : round_(round), damage_(damage) {}

    explicit operator bool() const { return isSet_; }
    /// Returns whether that is news.
    bool set() {
        if (isSet_) return false;
        round_.spoil(damage_);
        return isSet_ = true;
    }

private:
    Round& round_;
    Spoils damage_;
    bool isSet_ = false;
};

/// Guessed to be empty.
template <typename Key>
class GuessedSet {
public:
    GuessedSet(Round& round, Spoils damage) : round_(round), damage_(damage) {}

    [[nodiscard]] bool contains(const Key& key) const { return keys_.contains(key); }
    [[nodiscard]] const std::set<Key>& all() const { return keys_; }
    [[nodiscard]] const std::vector<Key>& inOrderFound() const { return order_; }
    /// Returns whether that is news.
    bool add(const Key& key) {
        if (!keys_.insert(key).second) return false;
        order_.push_back(key);
        round_.spoil(damage_);
        return true;
    }

private:
    Round& round_;
    Spoils damage_;
    std::set<Key> keys_;
    std::vector<Key> order_;
};

/// Something that may grow for free until the round has relied on it.
template <typename Contents>
class Growing {
public:
    /// For code that depends on the contents.
    const Contents& relyOn() {
        isReliedOn_ = true;
        return contents_;
    }
    /// For working out the next contents.
    [[nodiscard]] const Contents& peek() const { return contents_; }
    void growTo(Contents contents, Round& round) {
        contents_ = std::move(contents);
        if (isReliedOn_) round.spoil(Spoils::Code);
    }
    void startRound() { isReliedOn_ = false; }

private:
    Contents contents_;
    bool isReliedOn_ = false;
};

/// A shape is an operand without its values: the types and referents that some place may hold. The `widen` methods
/// take a shape that has grown.
class Shapes {
public:
    using LoopKey = std::pair<int, int>;  ///< A context and the loop's header block.

    explicit Shapes(Round& round) : round_(round) {}

    /// What a loop carries. An undefined operand is one that it does not change.
    const State& ofLoop(LoopKey loop) { return loops_[loop]; }
    void widenLoop(LoopKey loop, State shapes);

    /// Of the elements of an array of objects in private memory.
    const Operand& ofElements(int allocation);
    void widenElements(int allocation, Operand shape);

    /// Of what the kernel stores in the host's arrays of objects.
    [[nodiscard]] const Operand& ofStored() const { return stored_; }
    void widenStored(Operand shape);

    /// What all calls pass to a subroutine: the arguments as locals, and the cells that they reach, which also come
    /// back.
    const State& ofArguments(int subroutine) { return subroutines_[subroutine].arguments.relyOn(); }
    /// The value, and the exception or null. Empty until the subroutine is known to return.
    const std::vector<Operand>& ofResults(int subroutine) { return subroutines_[subroutine].results.relyOn(); }
    using Widen = std::function<Operand(const Operand& shape, const Operand& operand)>;
    void coverArguments(int subroutine, const std::vector<Operand>& arguments, const Cells& cells, const Widen& widen);
    void coverResults(int subroutine, const std::vector<Operand>& results, const Widen& widen);

    [[nodiscard]] bool isBetterExpanded(int subroutine) const { return betterExpanded_.contains(subroutine); }
    void preferExpanding(int subroutine);

    void startRound(bool forgetsAll);

private:
    struct OfSubroutine {
        Growing<State> arguments;
        Growing<std::vector<Operand>> results;
    };

    Round& round_;
    std::map<LoopKey, State> loops_;
    std::map<int, Operand> elements_;
    Operand stored_;
    std::map<int, OfSubroutine> subroutines_;
    std::set<int> betterExpanded_;  ///< This outlasts the shapes, since expanding is never wrong.
};

/// Which of the host's arrays and views lie in one buffer on the device. Each is guessed to have its own.
class StorageGroups {
public:
    explicit StorageGroups(Round& round) : round_(round) {}

    /// The same path for all members of a group.
    [[nodiscard]] PathId rootOf(PathId path) const;
    [[nodiscard]] bool isAlone(PathId path) const;
    void join(const std::vector<PathId>& paths);

    /// The arrays that a view shares its memory with, and their elements.
    [[nodiscard]] const std::map<PathId, Primitive>& viewedArrays() const { return viewedArrays_; }
    void addViewedArray(PathId array, Primitive element);
    /// The element of the buffer that holds `view`: `wanted`, or a narrower one that holdsType the group's other
    /// accesses.
    Primitive elementOfView(PathId view, Primitive wanted);

private:
    Round& round_;
    std::map<PathId, PathId> parents_;
    std::map<PathId, Primitive> viewedArrays_;
    std::map<PathId, Primitive> viewElements_;
};

Primitive integerOfSize(int bytes);

class Guesses {
    Round round_;

public:
    Guesses() = default;
    Guesses(const Guesses&) = delete;
    Guesses& operator=(const Guesses&) = delete;
    ~Guesses() = default;

    void startRound();
    [[nodiscard]] bool isSpoiled() const { return round_.damage() != Spoils::Nothing; }
    [[nodiscard]] bool hasStaleShapes() const { return round_.damage() == Spoils::Shapes; }

    // The objects that the kernel makes.
    Shapes shapes{round_};
    GuessedSet<std::string> mutableClasses{round_, Spoils::Shapes};
    GuessedFlag comparesIdentity{round_, Spoils::Code};
    GuessedFlag comparesExceptions{round_, Spoils::Shapes};  ///< See exception_identity.hpp.
    /// By origin: exceptions that the host must not build, since the device has not kept all that they suppress.
    GuessedSet<int> lostSuppressions{round_, Spoils::Shapes};
    GuessedSet<Shapes::LoopKey> peeledLoops{round_, Spoils::Shapes};  ///< Those that walk such objects.
    /// By context and instruction: arrays of objects that must be cells, since memory cannot hold their elements.
    GuessedSet<std::pair<int, int>> cellArrays{round_, Spoils::Shapes};
    // See arenas.hpp.
    GuessedSet<std::pair<MemberRef, int>> arenaSites{round_, Spoils::Shapes};  ///< By method and instruction.
    GuessedSet<std::string> chainedClasses{round_, Spoils::Shapes};            ///< All their objects lie in an arena.
    GuessedSet<std::string> arenas{round_, Spoils::Shapes};                    ///< By class.
    GuessedSet<std::pair<std::string, int>> arenaRooms{round_, Spoils::Shapes};
    /// The classes whose Class the kernel names or asks for.
    const std::set<std::string>& classObjects() { return classObjects_.relyOn(); }
    void addClassObject(const std::string& className);

    // The host's objects.
    GuessedSet<const Member*> privateFields{round_, Spoils::Shapes};  ///< The receiver's, that the kernel assigns.
    GuessedSet<PathId> privateArrays{round_, Spoils::Shapes};         ///< Each work item gets a copy of these.
    GuessedSet<PathId> localArrays{round_, Spoils::Code};
    /// Without facts, all other fixed paths are assumed not to be null.
    GuessedSet<PathId> nullTestedPaths{round_, Spoils::Code};
    GuessedSet<MemberRef> writtenFields{round_, Spoils::Code};
    GuessedSet<PathId> pooledPaths{round_, Spoils::Shapes};  ///< Fixed paths whose objects are reached by handles.
    GuessedSet<Input> demandedInputs{round_, Spoils::Code};  ///< The code is specialised on these.
    StorageGroups storage{round_};
    GuessedFlag followsIndices{round_, Spoils::Shapes};   ///< The host follows the array indices that it can work out.
    GuessedFlag loopsBreakFactors{round_, Spoils::Code};  ///< See multiples.hpp.
    /// What the host has said about the objects at each path.
    [[nodiscard]] const std::map<PathId, ObjectFacts>& objects() const { return objects_; }
    const ObjectFacts& setObjects(PathId path, ObjectFacts objects);
    /// For an answer of the host's that no longer holds, and that the next round will ask for again.
    void noteStaleAnswer() { round_.spoil(Spoils::Code); }

    // References that are stored in the host's arrays. See stored_objects.hpp.
    GuessedSet<std::string> storedArrayClasses{round_, Spoils::Shapes};
    GuessedFlag readsStoredObjects{round_, Spoils::Code};
    GuessedFlag storesMayCollide{round_, Spoils::Code};  ///< Some index is not the item's id.

    // Calls.
    /// Whether the method becomes a pure function. Empty until that has been tried.
    [[nodiscard]] std::optional<bool> isOutlined(const Callee& callee) const;
    void setOutlined(const Callee& callee, bool isOutlined);
    GuessedSet<const Member*> recursiveMethods{round_, Spoils::Code};  ///< No constant or field bounds their depth.
    GuessedFlag isTooLargeToExpand{round_, Spoils::Code};              ///< Expanding every call gives too much code.
    GuessedSet<const Member*> repeatedMethods{round_, Spoils::Code};   ///< Large ones that are then called repeatedly.
    /// Those with untranslated code even where they are expanded. A subroutine is no worse then.
    GuessedSet<const Member*> partlyRefusedMethods{round_, Spoils::Nothing};
    /// By the class through which the kernel enters: libraries whose calls are refused as a whole.
    GuessedSet<std::string> refusedLibraries{round_, Spoils::Shapes};
    /// By method and instruction: calls that only make the text or the exception of a throw. The host makes them.
    GuessedSet<std::pair<const Member*, int>> callsLeftToHost{round_, Spoils::Code};

private:
    Growing<std::set<std::string>> classObjects_;
    std::map<PathId, ObjectFacts> objects_;
    std::map<Callee, bool> isOutlined_;
};

}  // namespace bytelift::lift
