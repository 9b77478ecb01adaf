// Answers the translator's questions for a launch that is only supposed, and records which answers could have been
// others.
//
// Classes come from the flow of values where that is certain, and else from declared types. Arrays are rectangular,
// and distinct unless the code that assigns two fields shows otherwise. Nothing that a field holds is null.
#pragma once

#include "flow/origins.hpp"
#include "kernels/supposed_classes.hpp"

namespace bytelift::check {

/// A class that the object at some path may have.
struct Candidate {
    std::string className;
    Origins origins;       ///< Of the objects of that class, if they are known.
    bool isGuess = false;  ///< The class fits the declared type, but nothing shows that it comes here.
};

/// The lambdas and objects among `origins` that are of this type, by class.
std::vector<Candidate> candidatesAmong(const Origins& origins, const std::string& type, Program& program,
                                       SupposedClasses& supposedClasses);

/// One set of answers. Paths are named by keys that are stable across translations.
struct Scenario {
    std::map<std::string, std::string> classes;  ///< Where it is not the first candidate.
    std::map<std::string, std::string> types;    ///< What a cast has shown, in place of the declared type.
    std::map<std::string, bool> flags;           ///< The others may be either.
    std::string nullPath;
    bool hasSmallNumbers = false;  ///< Each number that is asked for is 1, instead of its maximum.
};

/// What one kernel's scenarios share.
struct Setting {
    Program& program;
    Tracer& tracer;
    SupposedClasses& supposedClasses;
    std::string className;          ///< The receiver's.
    std::optional<Candidate> body;  ///< What the receiver's field holds, if its class is from launchOf.
    bool isFromLibrary = false;     ///< If so, only scenarios that reach code of the targets count.
};

class SupposedFacts : public HostFacts {
public:
    SupposedFacts(const Setting& setting, Scenario scenario) : setting_(setting), scenario_(std::move(scenario)) {}

    struct Path {
        HostPath path;
        std::string key;
        std::string type;                   ///< Empty for a primitive.
        std::vector<Candidate> candidates;  ///< Empty until the translator asks.
        std::size_t chosen = 0;
        bool isFlag = false;
        bool isNumberAskedFor = false;
    };
    [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }

    /// As the programmer knows it: "this.size", or "weights" for a captured variable.
    [[nodiscard]] std::string describe(PathId id) const;

    void declare(const HostPath& path) override;
    ObjectFacts objects(PathId path) override;
    std::int64_t value(const Input& input) override;
    bool isStable(const Input& input) override;
    bool isGrid(PathId /*path*/) override { return true; }
    std::vector<int> storageGroups(const std::vector<PathId>& paths) override;

private:
    const Candidate& choose(PathId id);
    std::vector<Candidate> candidatesAt(PathId id);
    std::optional<Origins> originsAt(const Path& at);
    void addByType(const std::string& type, const std::string& key, bool isGuess, int depth,
                   std::vector<Candidate>& candidates);
    [[nodiscard]] const Member* fieldAt(const HostPath& path) const;
    [[nodiscard]] std::optional<int> knownLength(PathId id) const;
    [[nodiscard]] bool areOneArray(const HostPath& path, const HostPath& other) const;
    [[nodiscard]] const Origin* lambdaAt(PathId id) const;
    [[nodiscard]] std::string nameOfCapture(const Origin& lambda, int index) const;

    const Setting& setting_;
    Scenario scenario_;
    std::vector<Path> paths_;
};

}  // namespace bytelift::check
