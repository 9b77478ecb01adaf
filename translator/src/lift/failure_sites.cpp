#include "lift/failure_sites.hpp"

#include "lift/advice.hpp"
#include "lift/numberings.hpp"
#include "support/errors.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

std::size_t stepsToCopy(const JavaFrame& frame) {
    return (sizeof frame + frame.className.size() + frame.method.size() + frame.file.size()) / 8;
}

}  // namespace

void Positions::moveTo(const classfile::Member& method, int line, int callerPosition) {
    const classfile::ClassFile& owner = *method.owner;
    // Our stand-ins for JDK methods have no lines that a user could look up.
    if (isStandIn(owner.name)) {
        current_ = callerPosition;
        return;
    }
    const auto [entry, isNew] = numbers_.try_emplace({callerPosition, &method, line}, all_.size());
    if (isNew) {
        all_.push_back({{owner.name, method.name, owner.sourceFile, line}, callerPosition});
        spend(stepsToCopy(all_.back().frame));
    }
    current_ = entry->second;
}

std::vector<JavaFrame> Positions::javaStack() const {
    std::vector<JavaFrame> stack;
    for (int at = current_; at >= 0; at = all_[at].caller) stack.push_back(all_[at].frame);
    return stack;
}

Recipe textRecipe(std::string text) {
    return {.kind = Recipe::Kind::Text, .text = std::move(text)};
}

Recipe operandRecipe(int index, Primitive type) {
    return {.kind = Recipe::Kind::Operand, .type = type, .index = index};
}

Recipe exceptionRecipe(const std::string& className, std::vector<Recipe> message) {
    Recipe exception{.kind = Recipe::Kind::Call,
                     .owner = className,
                     .text = "<init>",
                     .descriptor = message.empty() ? "()V" : "(Ljava/lang/String;)V"};
    if (!message.empty()) exception.parts.push_back({.kind = Recipe::Kind::Concat, .parts = std::move(message)});
    return exception;
}

Recipe unreachableRecipe() {
    return exceptionRecipe("java/lang/InternalError", {textRecipe("the kernel's objects changed during the launch")});
}

int FailureSites::add(Recipe recipe, std::size_t operandCount) {
    if (operandCount > FailureRecord::kMaxOperands)
        overLimit("this exception is built from too many values", kShortMessageAdvice);
    sites_.push_back({std::move(recipe), static_cast<int>(operandCount), positions_.javaStack()});
    for (const JavaFrame& each : sites_.back().stack) spend(stepsToCopy(each));
    return static_cast<int>(sites_.size()) - 1;
}

int FailureSites::addUntranslated(Untranslated code, Recipe recipe) {
    const int site = add(std::move(recipe), 0);
    untranslated_[site] = std::move(code);
    return site;
}

void FailureSites::blameLaunchOn(const std::vector<JavaFrame>& stack) {
    for (auto& [site, code] : untranslated_) {
        if (code.concernsLaunch) code.reason.stack = stack;
    }
}

}  // namespace bytelift::lift
