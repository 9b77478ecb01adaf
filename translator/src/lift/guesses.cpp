#include "lift/guesses.hpp"

#include <array>
#include <bit>

namespace bytelift::lift {
namespace {

/// Widens `shapes` to cover `operands`. Returns whether they had to grow.
bool coverRow(std::vector<Operand>& shapes, const std::vector<Operand>& operands, const Shapes::Widen& widen) {
    bool hasGrown = shapes.size() < operands.size();
    shapes.resize(std::max(shapes.size(), operands.size()));
    for (std::size_t at = 0; at < operands.size(); ++at) {
        Operand wider = widen(shapes[at], operands[at]);
        hasGrown = hasGrown || !haveSameShape(wider, shapes[at]);
        shapes[at] = std::move(wider);
    }
    return hasGrown;
}

}  // namespace

void Shapes::widenLoop(LoopKey loop, State shapes) {
    loops_[loop] = std::move(shapes);
    round_.spoil(Spoils::Code);
}

const Operand& Shapes::ofElements(int allocation) {
    return elements_.try_emplace(allocation, Operand{.type = Type::Int, .referents = {Referent{}}}).first->second;
}

void Shapes::widenElements(int allocation, Operand shape) {
    elements_[allocation] = std::move(shape);
    round_.spoil(Spoils::Code);
}

void Shapes::widenStored(Operand shape) {
    stored_ = std::move(shape);
    round_.spoil(Spoils::Code);
}

void Shapes::coverArguments(int subroutine, const std::vector<Operand>& arguments, const Cells& cells,
                            const Widen& widen) {
    Growing<State>& known = subroutines_[subroutine].arguments;
    State shapes = known.peek();
    bool hasGrown = coverRow(shapes.locals, arguments, widen);
    for (const auto& [cell, contents] : cells) {
        const auto [entry, isNew] = shapes.cells.try_emplace(cell);
        hasGrown = coverRow(entry->second, contents, widen) || isNew || hasGrown;
    }
    if (hasGrown) known.growTo(std::move(shapes), round_);
}

void Shapes::coverResults(int subroutine, const std::vector<Operand>& results, const Widen& widen) {
    Growing<std::vector<Operand>>& known = subroutines_[subroutine].results;
    std::vector<Operand> shapes = known.peek();
    if (coverRow(shapes, results, widen)) known.growTo(std::move(shapes), round_);
}

void Shapes::preferExpanding(int subroutine) {
    betterExpanded_.insert(subroutine);
    round_.spoil(Spoils::Code);
}

void Shapes::startRound(bool forgetsAll) {
    if (forgetsAll) {
        loops_.clear();
        elements_.clear();
        stored_ = {};
        subroutines_.clear();
    }
    for (auto& [key, subroutine] : subroutines_) {
        subroutine.arguments.startRound();
        subroutine.results.startRound();
    }
}

Primitive integerOfSize(int bytes) {
    constexpr std::array kTypes{Primitive::Byte, Primitive::Short, Primitive::Int, Primitive::Long};
    return kTypes.at(std::countr_zero(static_cast<unsigned>(bytes)));
}

PathId StorageGroups::rootOf(PathId path) const {
    for (auto next = parents_.find(path); next != parents_.end(); next = parents_.find(path)) path = next->second;
    return path;
}

bool StorageGroups::isAlone(PathId path) const {
    return std::ranges::none_of(parents_, [&](const auto& link) { return link.first == path || link.second == path; });
}

void StorageGroups::join(const std::vector<PathId>& paths) {
    for (const PathId path : paths) {
        const auto [first, second] = std::minmax({rootOf(paths[0]), rootOf(path)});
        if (first == second) continue;
        parents_[second] = first;
        round_.spoil(Spoils::Code);
    }
}

void StorageGroups::addViewedArray(PathId array, Primitive element) {
    if (viewedArrays_.emplace(array, element).second) round_.spoil(Spoils::Code);
}

Primitive StorageGroups::elementOfView(PathId view, Primitive wanted) {
    const auto common = [](Primitive one, Primitive other) {
        return one == other ? one : integerOfSize(std::min(byteSize(one), byteSize(other)));
    };
    std::optional<Primitive> before;
    for (const auto& [path, element] : viewElements_) {
        if (rootOf(path) == rootOf(view)) before = common(before.value_or(element), element);
    }
    const Primitive element = viewElements_[view] = common(before.value_or(wanted), wanted);
    if (before && before != element) round_.spoil(Spoils::Code);
    return element;
}

void Guesses::startRound() {
    shapes.startRound(hasStaleShapes());
    classObjects_.startRound();
    round_ = {};
}

void Guesses::addClassObject(const std::string& className) {
    if (classObjects_.peek().contains(className)) return;
    std::set<std::string> names = classObjects_.peek();
    names.insert(className);
    classObjects_.growTo(std::move(names), round_);
}

const ObjectFacts& Guesses::setObjects(PathId path, ObjectFacts objects) {
    const auto [entry, isNew] = objects_.insert_or_assign(path, std::move(objects));
    if (!isNew) round_.spoil(Spoils::Code);
    return entry->second;
}

std::optional<bool> Guesses::isOutlined(const Callee& callee) const {
    const auto found = isOutlined_.find(callee);
    return found == isOutlined_.end() ? std::nullopt : std::optional(found->second);
}

void Guesses::setOutlined(const Callee& callee, bool isOutlined) {
    // The method's first call has been expanded, and should use the function too.
    if (isOutlined_.insert_or_assign(callee, isOutlined).second && isOutlined) round_.spoil(Spoils::Code);
}

}  // namespace bytelift::lift
