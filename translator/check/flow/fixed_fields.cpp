#include "flow/fixed_fields.hpp"

#include <algorithm>

namespace bytelift::check {
namespace {

using classfile::Opcode;

constexpr int kLongestChainOfCopies = 8;

bool isStaticFinal(const Member& field) {
    return field.is(classfile::kStatic) && field.is(classfile::kFinal);
}

/// The producer of a field's value, by the constructor or static initialiser that assigns it. Empty if not certain.
using Sources = std::map<const Member*, Place>;

class SourceFinder {
public:
    explicit SourceFinder(Program& program) : program_(program) {}

    Sources of(const Member& field, int depth = 0) {
        const bool isStatic = field.is(classfile::kStatic);
        const bool isOpen =
            !field.is(classfile::kFinal) && (field.is(classfile::kPublic) || field.is(classfile::kProtected));
        if (isOpen || depth > kLongestChainOfCopies) return {};
        Sources sources;
        for (const Place store : storesTo(program_, field)) {
            const std::vector<Producers>& taken = program_.operandsAt(store);
            if (store.method->owner != field.owner || store.method->name != (isStatic ? "<clinit>" : "<init>") ||
                taken.empty() || taken.back().size() != 1 || !(isStatic || isOnThis(store)))
                return {};
            const std::optional<Place> source = behindCopies({store.method, taken.back()[0]}, depth);
            if (!source || !sources.emplace(store.method, *source).second) return {};
        }
        return sources;
    }

private:
    bool isOnThis(Place access) {
        return access.method->name == "<init>" && program_.operandsAt(access)[0] == Producers{parameterProducer(0)};
    }

    std::optional<Place> behindCopies(Place producer, int depth) {
        if (producer.instruction == kCaught) return std::nullopt;
        if (producer.instruction < 0) return producer;
        const Opcode opcode = program_.at(producer).opcode;
        if (opcode == Opcode::PushNull) return std::nullopt;
        if (opcode != Opcode::GetStatic && !(opcode == Opcode::GetField && isOnThis(producer))) return producer;
        const Sources copied = of(program_.classes().resolveField(program_.memberAt(producer).value()), depth + 1);
        const auto found = opcode == Opcode::GetStatic ? copied.begin() : copied.find(producer.method);
        return found == copied.end() ? producer : found->second;
    }

    Program& program_;
};

Sources sourcesOf(Program& program, const Member& field) {
    try {
        return SourceFinder(program).of(field);
    } catch (const TranslationError&) {
        return {};  // A class is missing or damaged.
    }
}

/// The producer that all sources share, if it runs only once.
std::optional<Place> staticSource(const Sources& sources) {
    if (sources.empty()) return std::nullopt;
    const Place first = sources.begin()->second;
    const bool isShared = std::ranges::all_of(sources, [&](const auto& each) { return each.second == first; });
    return isShared && first.method->name == "<clinit>" ? std::optional(first) : std::nullopt;
}

}  // namespace

std::vector<Place> storesTo(Program& program, const Member& field) {
    std::vector<Place> stores;
    const auto addIfStore = [&](Place use) {
        if (program.at(use).opcode != (field.is(classfile::kStatic) ? Opcode::PutStatic : Opcode::PutField)) return;
        const MemberRef named = program.memberAt(use).value();
        if (named.name == field.name && program.classes().isSubtype(named.owner, field.owner->name) &&
            &program.classes().resolveField(named) == &field)
            stores.push_back(use);
    };
    // The index of uses lacks the JDK, whose static finals a kernel may well reach.
    if (!isStaticFinal(field)) {
        std::ranges::for_each(program.usesOf(field.name, field.descriptor), addIfStore);
    } else if (const Member* initialiser = field.owner->findMethod("<clinit>", "()V")) {
        const auto count = std::ssize(program.codeOf(*initialiser).instructions);
        for (Place place{initialiser, 0}; place.instruction < count; ++place.instruction) addIfStore(place);
    }
    return stores;
}

std::optional<int> constantLength(Program& program, const Member& field) {
    const std::optional<Place> made = isStaticFinal(field) ? staticSource(sourcesOf(program, field)) : std::nullopt;
    if (!made || made->instruction <= 0) return std::nullopt;
    const std::vector<classfile::Instruction>& code = program.codeOf(*made->method).instructions;
    const Opcode opcode = code[made->instruction].opcode;
    const classfile::Instruction& length = code[made->instruction - 1];
    const auto jumpsThere = [&](const auto& each) { return std::ranges::count(each.targets, made->instruction) > 0; };
    if ((opcode != Opcode::NewPrimitiveArray && opcode != Opcode::NewReferenceArray) ||
        length.opcode != Opcode::PushNumber || length.number < 0 || std::ranges::any_of(code, jumpsThere))
        return std::nullopt;
    return length.number;
}

bool holdTheSame(Program& program, const Member& field, const Member& other) {
    const Sources sources = sourcesOf(program, field);
    const Sources others = sourcesOf(program, other);
    const std::optional<Place> shared = staticSource(sources);
    return shared ? shared == staticSource(others) : !sources.empty() && sources == others;
}

}  // namespace bytelift::check
