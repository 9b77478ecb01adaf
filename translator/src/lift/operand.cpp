#include "lift/operand.hpp"

#include <algorithm>
#include <set>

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
    Referent merged{.kind = first.kind,
                    .id = first.id,
                    .level = first.level,
                    .exactClass = first.exactClass,
                    .isException = first.isException};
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

using Sources = std::vector<const Referent*>;

/// The places that the exceptions of a merged operand share: one for their first int, one for their second, and so on.
/// An exception with a choice of referents among its parts keeps its own, since its list of values may yet grow.
class SharedPlaces {
public:
    explicit SharedPlaces(const MakeTag& makeTag) : makeTag_(makeTag) {}

    /// Returns whether the exception takes part.
    bool add(const Sources& sources) {
        std::vector<std::pair<Type, std::vector<Value>>> places;
        bool hasChoice = false;
        const Referent merged = mergeReferents(
            sources,
            [&](Type type, const std::vector<Value>& values) {
                places.emplace_back(type, values);
                return Value{};
            },
            makeTag_);
        for (const Operand& part : merged.parts)
            forEachOperand(part, [&](const Operand& each) { hasChoice = hasChoice || each.referents.size() > 1; });
        if (hasChoice) return false;
        std::map<Type, int> used;
        for (const auto& [type, values] : places) {
            std::vector<Value>& shared = sources_.try_emplace({type, used[type]++}, values.size()).first->second;
            for (std::size_t at = 0; at < values.size(); ++at) {
                if (shared[at] && values[at] && shared[at] != values[at])
                    internalError("exceptions do not share a value");
                shared[at] = std::max(shared[at], values[at]);
            }
        }
        return true;
    }

    void combineAll(const Combine& combine) {
        for (const auto& [place, values] : sources_) merged_[place] = combine(place.first, values);
    }

    [[nodiscard]] Referent merged(const Sources& sources) const {
        std::map<Type, int> used;
        return mergeReferents(
            sources,
            [&](Type type, const std::vector<Value>&) {
                return merged_.at({type, used[type]++});
            },
            makeTag_);
    }

private:
    using Place = std::pair<Type, int>;

    const MakeTag& makeTag_;
    std::map<Place, std::vector<Value>> sources_;
    std::map<Place, Value> merged_;
};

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
    SharedPlaces shared(makeTag);
    std::set<const Sources*> sharing;
    for (const auto& [key, sources] : referents) {
        const auto isException = [](const Referent* source) { return source != nullptr && source->isException; };
        if (referents.size() > 1 && std::ranges::any_of(sources, isException) && shared.add(sources))
            sharing.insert(&sources);
    }
    shared.combineAll(combine);
    for (const auto& [key, sources] : referents)
        merged.referents.push_back(sharing.contains(&sources) ? shared.merged(sources)
                                                              : mergeReferents(sources, combine, makeTag));
    return merged;
}

}  // namespace bytelift::lift
