#include "lift/numberings.hpp"

#include <fmt/format.h>

namespace bytelift::lift {
namespace {

std::string textOf(const Recipe& recipe) {
    std::string text =
        fmt::format("{} {} {} {} {} {}:{}(", static_cast<int>(recipe.kind), static_cast<int>(recipe.type), recipe.index,
                    recipe.owner, recipe.descriptor, recipe.text.size(), recipe.text);
    for (const Recipe& part : recipe.parts) text += textOf(part);
    spend(text.size());
    return text + ")";
}

}  // namespace

int Numberings::originOf(int deferredCall) {
    if (deferredCalls[deferredCall].suppressed == 0) return deferredCall;
    DeferredCall origin = deferredCalls[deferredCall];
    origin.suppressed = 0;
    return deferredCalls.intern(origin);
}

int Numberings::internRecipe(const Recipe& recipe) {
    return recipes_.try_emplace(recipeTexts_.intern(textOf(recipe)), recipe).first->first;
}

const Flow& Numberings::flowOf(const Member& method) {
    const auto known = flows_.find(&method);
    return known != flows_.end() ? known->second : flows_.emplace(&method, buildFlow(method)).first->second;
}

const Member* Numberings::fieldOf(PathId path) const {
    const auto found = fields_.find(path);
    return found == fields_.end() ? nullptr : found->second;
}

}  // namespace bytelift::lift
