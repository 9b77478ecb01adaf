// Where in the Java source the lifter is, and the sites there at which the kernel can fail.
#pragma once

#include <map>
#include <vector>

#include "bytelift/translator/diagnostic.hpp"
#include "classfile/class_file.hpp"
#include "ir/ir.hpp"

namespace bytelift::lift {

/// Numbers the module's positions, and knows the current one.
class Positions {
public:
    explicit Positions(ir::Module& module) : all_(module.positions) {}

    [[nodiscard]] int current() const { return current_; }
    void moveTo(const classfile::Member& method, int line, int callerPosition);
    /// Moves to a position that was current earlier, if it is one of this round's.
    void blame(int position) {
        if (position >= 0 && position < std::ssize(all_)) current_ = position;
    }
    [[nodiscard]] std::vector<JavaFrame> javaStack() const;

private:
    std::vector<ir::Position>& all_;
    std::map<std::tuple<int, const classfile::Member*, int>, int> numbers_;
    int current_ = -1;
};

Recipe textRecipe(std::string text);
Recipe operandRecipe(int index, Primitive type);
/// With no message if `message` is empty.
Recipe exceptionRecipe(const std::string& className, std::vector<Recipe> message);
/// For code that no launch can reach while its assumptions hold.
Recipe unreachableRecipe();

/// Something that the device cannot do. See hand_overs.hpp.
struct Untranslated {
    Diagnostic reason;
    bool isOverflow = false;    ///< Where the item cannot be handed over, it fails instead.
    bool isLackOfRoom = false;  ///< Most items never get there.
    bool leadsOnlyToThrow = false;
    bool concernsLaunch = false;  ///< The JVM could not take over just this item.
};

class FailureSites {
public:
    FailureSites(ir::Module& module, const Positions& positions)
        : sites_(module.interface.failureSites), positions_(positions) {}

    /// At the current position.
    int add(Recipe recipe, std::size_t operandCount);
    int addUntranslated(Untranslated code, Recipe recipe);
    /// By site.
    [[nodiscard]] const std::map<int, Untranslated>& untranslated() const { return untranslated_; }
    /// Gives a place to the sites that concern the launch, which come before any Java line.
    void blameLaunchOn(const std::vector<JavaFrame>& stack);

private:
    std::vector<Site>& sites_;
    const Positions& positions_;
    std::map<int, Untranslated> untranslated_;
};

}  // namespace bytelift::lift
