#include "lift/operand.hpp"

#include <algorithm>

#include "support/errors.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

bool match(const Operand& a, const Operand& b, bool compareValues) {
    const auto partsMatch = [&](const Operand& x, const Operand& y) { return match(x, y, compareValues); };
    const auto referentsMatch = [&](const Referent& x, const Referent& y) {
        return x.key() == y.key() && x.origins == y.origins && x.exactClass == y.exactClass &&
               std::ranges::equal(x.parts, y.parts, partsMatch);
    };
    spend(1 + a.referents.size());
    return a.type == b.type && (!compareValues || a.value == b.value) &&
           std::ranges::equal(a.referents, b.referents, referentsMatch);
}

/// `sources` has an entry for each merged operand: null where that one lacks the referent.
Referent mergeReferents(const std::vector<const Referent*>& sources, const Combine& combine, const MakeTag& makeTag) {
    const Referent& first = **std::ranges::find_if(sources, [](const Referent* source) { return source != nullptr; });
    Referent merged{.kind = first.kind, .id = first.id, .level = first.level, .exactClass = first.exactClass};
    for (const Referent* source : sources) {
        if (source == nullptr) continue;
        merged.origins.insert(merged.origins.end(), source->origins.begin(), source->origins.end());
        if (source->exactClass != merged.exactClass) merged.exactClass = -1;
    }
    std::ranges::sort(merged.origins);
    merged.origins.erase(std::unique(merged.origins.begin(), merged.origins.end()), merged.origins.end());
    for (std::size_t index = 0; index < first.parts.size(); ++index) {
        std::vector<const Operand*> parts;
        parts.reserve(sources.size());
        for (const Referent* source : sources) parts.push_back(source == nullptr ? nullptr : &source->parts.at(index));
        merged.parts.push_back(mergeOperands(parts, combine, makeTag));
    }
    return merged;
}

}  // namespace

Value Referent::part(std::size_t index) const {
    return parts.at(index).value;
}

const Referent* Operand::sole(Referent::Kind kind) const {
    return referents.size() == 1 && referents[0].kind == kind ? referents.data() : nullptr;
}

bool haveSameShape(const Operand& a, const Operand& b) {
    return match(a, b, false);
}

bool areIdentical(const Operand& a, const Operand& b) {
    return match(a, b, true);
}

void forEachOperand(const Operand& operand, const std::function<void(const Operand&)>& visit) {
    spend(2 + 2 * operand.referents.size());
    visit(operand);
    for (const Referent& referent : operand.referents) {
        for (const Operand& part : referent.parts) forEachOperand(part, visit);
    }
}

Operand mergeOperands(const std::vector<const Operand*>& operands, const Combine& combine, const MakeTag& makeTag) {
    const Operand* first = nullptr;
    Operand merged;
    std::vector<Value> values(operands.size());
    std::map<std::tuple<Referent::Kind, int, int>, std::vector<const Referent*>> referents;
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const Operand* operand = operands[index];
        if (operand == nullptr || !operand->isDefined()) continue;
        if (first == nullptr) {
            first = operand;
            merged = {.type = operand->type, .producer = operand->producer};
        }
        if (operand->type != first->type || operand->isReference() != first->isReference()) {
            badInput("the bytecode is ill-typed: values of different types meet");
        }
        if (operand->producer != merged.producer) merged.producer = -1;
        values[index] = operand->value;
        for (const Referent& referent : operand->referents) {
            referents.try_emplace(referent.key(), operands.size()).first->second[index] = &referent;
        }
    }
    spend((4 + operands.size()) * (2 + 3 * referents.size()));
    if (first == nullptr) return merged;
    for (std::size_t index = 0; referents.size() > 1 && index < operands.size(); ++index) {
        if (operands[index] != nullptr && operands[index]->referents.size() == 1)
            values[index] = makeTag(operands[index]->referents[0]);
    }
    if (referents.size() != 1) merged.value = combine(merged.type, values);
    for (const auto& [key, sources] : referents) merged.referents.push_back(mergeReferents(sources, combine, makeTag));
    return merged;
}

}  // namespace bytelift::lift
