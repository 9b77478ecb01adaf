#include "kernels/supposed_facts.hpp"

#include <algorithm>
#include <bit>

#include "classfile/descriptor.hpp"
#include "flow/fixed_fields.hpp"
#include "kernels/declarations.hpp"
#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::check {
namespace {

using PathKind = HostPath::Kind;

constexpr int kDeepestSealing = 8;
constexpr int kEnumConstant = 0x4000;

/// The translator has these built in, by their abstract classes.
bool isViewOrLayout(const std::string& type) {
    return (type.starts_with("java/nio/") && type.ends_with("Buffer")) || type == "java/lang/foreign/MemorySegment" ||
           type.starts_with("java/lang/foreign/ValueLayout");
}

void addOnce(std::vector<Candidate>& candidates, Candidate candidate) {
    const auto same = std::ranges::find(candidates, candidate.className, &Candidate::className);
    if (same == candidates.end()) return candidates.push_back(std::move(candidate));
    same->origins.insert(same->origins.end(), candidate.origins.begin(), candidate.origins.end());
}

}  // namespace

std::vector<Candidate> candidatesAmong(const Origins& origins, const std::string& type, Program& program,
                                       SupposedClasses& supposedClasses) {
    std::vector<Candidate> candidates;
    for (const Origin& origin : origins) {
        const bool isLambda = origin.kind == Origin::Kind::Lambda;
        if ((isLambda || origin.kind == Origin::Kind::Object) && program.classes().isSubtype(origin.className, type))
            addOnce(candidates, {isLambda ? supposedClasses.lambdaAt(origin.place) : origin.className, {origin}});
    }
    return candidates;
}

void SupposedFacts::declare(const HostPath& path) {
    Path added{path, std::to_string(static_cast<int>(path.kind)) + path.owner + "." + path.name};
    if (path.parent != kNoPath) added.key = paths_.at(path.parent).key + ";" + added.key;
    const std::string descriptor = path.descriptor.substr(path.descriptor.starts_with("()") ? 2 : 0);
    if (const auto cast = scenario_.types.find(added.key); cast != scenario_.types.end()) {
        added.type = cast->second;
    } else if (!classfile::primitiveOf(descriptor)) {
        added.type = classfile::classOfDescriptor(descriptor);
    }
    paths_.push_back(std::move(added));
}

const Origin* SupposedFacts::lambdaAt(PathId id) const {
    if (id == kNoPath || paths_[id].candidates.empty()) return nullptr;
    const Origins& origins = paths_[id].candidates[paths_[id].chosen].origins;
    return !origins.empty() && origins[0].kind == Origin::Kind::Lambda ? origins.data() : nullptr;
}

/// Null unless the path ends in a field.
const Member* SupposedFacts::fieldAt(const HostPath& path) const {
    if (path.kind != PathKind::Field && path.kind != PathKind::Static) return nullptr;
    const classfile::ClassFile* owner = setting_.program.classes().find(path.owner);
    return owner == nullptr ? nullptr : owner->findField(path.name, path.descriptor);
}

std::optional<int> SupposedFacts::knownLength(PathId id) const {
    const SeparateWork separate;
    const Member* field = fieldAt(paths_.at(id).path);
    if (field == nullptr || !field->is(classfile::kStatic)) return std::nullopt;
    // javac fills that array in a method of its own.
    if (field->name.ends_with("$VALUES")) {
        return static_cast<int>(std::ranges::count_if(
            field->owner->fields, [](const Member& each) { return (each.access & kEnumConstant) != 0; }));
    }
    return constantLength(setting_.program, *field);
}

bool SupposedFacts::areOneArray(const HostPath& path, const HostPath& other) const {
    const Member* field = fieldAt(path);
    const Member* otherField = fieldAt(other);
    if (field == nullptr || otherField == nullptr || !classfile::isArray(path.descriptor)) return false;
    const bool areInTwoObjects = path.parent != other.parent && path.parent != kNoPath && other.parent != kNoPath;
    return !areInTwoObjects && holdTheSame(setting_.program, *field, *otherField);
}

/// Known only for captures, and for final fields that are assigned in code that we see. Others may hold anything.
std::optional<Origins> SupposedFacts::originsAt(const Path& at) {
    const HostPath& path = at.path;
    if ((path.kind != PathKind::Field && path.kind != PathKind::Static) || path.descriptor.starts_with('('))
        return std::nullopt;
    const Origins parents = path.kind == PathKind::Field ? choose(path.parent).origins : Origins{};
    Values values;
    if (lambdaAt(path.parent) != nullptr) {
        for (const Origin& lambda : parents) {
            std::ranges::copy(setting_.tracer.captured(lambda, SupposedClasses::captureIndex(path.name)),
                              std::back_inserter(values));
        }
    } else {
        const Member* field = fieldAt(path);
        const bool areAllSeen = !parents.empty() && std::ranges::count(parents, Place{}, &Origin::place) == 0;
        if (field == nullptr || !field->is(classfile::kFinal) ||
            !(field->is(classfile::kStatic) || field->is(classfile::kSynthetic) || areAllSeen))
            return std::nullopt;
        values = setting_.tracer.stored(*field, parents);
    }
    return setting_.tracer.trace(values);
}

void SupposedFacts::addByType(const std::string& type, const std::string& key, bool isGuess, int depth,
                              std::vector<Candidate>& candidates) {
    const classfile::ClassFile* declared = setting_.program.classes().find(type);
    const bool isOpen = type == classfile::kObject || (declared != nullptr && declared->is(classfile::kAbstract));
    if (!isOpen || isViewOrLayout(type)) {
        addOnce(candidates, {type, {Origin{}}, isGuess});
        for (const std::string& below : setting_.program.concreteSubtypes(type))
            addOnce(candidates, {below, {Origin{}}, true});
        return;
    }
    const std::vector<std::string> permitted =
        declared == nullptr || depth >= kDeepestSealing ? std::vector<std::string>{} : permittedSubclasses(*declared);
    for (const std::string& below : permitted) addByType(below, key, true, depth + 1, candidates);
    if (permitted.empty()) addOnce(candidates, {setting_.supposedClasses.unknown(type, key), {}, isGuess});
}

std::vector<Candidate> SupposedFacts::candidatesAt(PathId id) {
    const Path at = paths_[id];
    if (at.path.kind == PathKind::Receiver) return {{setting_.className}};
    if (at.path.kind == PathKind::Pooled && !scenario_.types.contains(at.key)) return {choose(at.path.parent)};
    if (setting_.body && at.path.parent == 0 && at.path.name == "body") return {*setting_.body};
    if (classfile::isArray(at.type)) return {{at.type}};

    std::vector<Candidate> candidates;
    const std::optional<Origins> origins = originsAt(at);
    if (origins) candidates = candidatesAmong(*origins, at.type, setting_.program, setting_.supposedClasses);
    // A wrapper that may wrap its own kind adds nothing the second time.
    for (PathId above = at.path.parent; above != kNoPath; above = paths_[above].path.parent) {
        if (lambdaAt(above) == nullptr) continue;
        const std::string& wrapper = choose(above).className;
        std::erase_if(candidates, [&](const Candidate& each) { return each.className == wrapper; });
    }
    const auto isLost = [](const Origin& origin) { return origin.kind >= Origin::Kind::Array; };
    if (candidates.empty() || std::ranges::any_of(*origins, isLost)) addByType(at.type, at.key, false, 0, candidates);
    return candidates;
}

const Candidate& SupposedFacts::choose(PathId id) {
    if (paths_[id].candidates.empty()) {
        std::vector<Candidate> candidates = candidatesAt(id);
        Path& at = paths_[id];
        at.candidates = std::move(candidates);
        if (const auto wanted = scenario_.classes.find(at.key); wanted != scenario_.classes.end()) {
            const auto found = std::ranges::find(at.candidates, wanted->second, &Candidate::className);
            if (found != at.candidates.end()) at.chosen = found - at.candidates.begin();
        }
    }
    return paths_[id].candidates[paths_[id].chosen];
}

ObjectFacts SupposedFacts::objects(PathId path) {
    if (paths_.at(path).key == scenario_.nullPath) return {.mayBeNull = true};
    // Searching the program is no part of what the kernel costs.
    const SeparateWork separate;
    const PathKind kind = paths_[path].path.kind;
    return {.classes = {choose(path).className}, .mayBeNull = kind == PathKind::Element || kind == PathKind::AnyField};
}

bool SupposedFacts::isStable(const Input& input) {
    if (input.kind == Input::Kind::Length) return knownLength(input.path).has_value();
    if (input.kind != Input::Kind::Value || input.type != Primitive::Boolean) return false;
    paths_.at(input.path).isFlag = true;
    return scenario_.flags.contains(paths_[input.path].key);
}

std::int64_t SupposedFacts::value(const Input& input) {
    if (input.kind == Input::Kind::View) return 0;
    Path& at = paths_.at(input.path);
    if (const auto flag = scenario_.flags.find(at.key); flag != scenario_.flags.end()) return flag->second ? 1 : 0;
    if (const auto length = input.kind == Input::Kind::Length ? knownLength(input.path) : std::nullopt) return *length;
    at.isNumberAskedFor = true;
    const std::int32_t number = scenario_.hasSmallNumbers ? 1 : std::numeric_limits<std::int32_t>::max();
    switch (input.type) {
    case Primitive::Boolean: return 1;
    case Primitive::Byte: return std::min<std::int32_t>(number, std::numeric_limits<std::int8_t>::max());
    case Primitive::Short: return std::min<std::int32_t>(number, std::numeric_limits<std::int16_t>::max());
    case Primitive::Char: return std::min<std::int32_t>(number, std::numeric_limits<std::uint16_t>::max());
    case Primitive::Float: return std::bit_cast<std::int32_t>(static_cast<float>(number));
    case Primitive::Double: return std::bit_cast<std::int64_t>(static_cast<double>(number));
    default: return number;
    }
}

std::vector<int> SupposedFacts::storageGroups(const std::vector<PathId>& paths) {
    std::vector<int> groups(paths.size());
    const SeparateWork separate;
    for (std::size_t at = 0; at < paths.size(); ++at) {
        std::size_t first = 0;
        while (first < at && !areOneArray(paths_[paths[first]].path, paths_[paths[at]].path)) ++first;
        groups[at] = first == at ? static_cast<int>(at) : groups[first];
    }
    return groups;
}

std::string SupposedFacts::nameOfCapture(const Origin& lambda, int index) const {
    const LambdaFactory factory = setting_.program.lambdaAt(lambda.place).value();
    const Member* body = setting_.program.classes().resolveMethod(factory.body.member).member;
    const bool isLambdaBody = body != nullptr && body->is(classfile::kSynthetic) && !body->code.empty();
    if (isLambdaBody && index == 0 && !body->is(classfile::kStatic)) return "this";
    const std::vector<std::string> types = classfile::parseSignature(factory.descriptor).parameters;
    int slot = 0;
    for (int at = 0; at < index; ++at) slot += types[at] == "J" || types[at] == "D" ? 2 : 1;
    const std::string name = isLambdaBody ? setting_.program.codeOf(*body).variableName(slot, 0) : "";
    return name.empty() ? "(a captured " + classfile::sourceName(types.at(index)) + ")" : name;
}

std::string SupposedFacts::describe(PathId id) const {
    const HostPath& path = paths_[id].path;
    if (const Origin* lambda = lambdaAt(path.parent); lambda != nullptr && path.kind == PathKind::Field)
        return nameOfCapture(*lambda, SupposedClasses::captureIndex(path.name));
    switch (path.kind) {
    case PathKind::Receiver: return "this";
    case PathKind::Argument: return path.name;
    case PathKind::Field: return setting_.body && path.parent == 0 ? "this" : describe(path.parent) + "." + path.name;
    case PathKind::Pooled: return describe(path.parent);
    case PathKind::Indexed:
    case PathKind::Element: return describe(path.parent) + "[*]";
    default: break;
    }
    return setting_.supposedClasses.isUnknown(path.owner) ? "what a method of unknown class returns"
                                                          : simpleName(path.owner) + "." + path.name;
}

}  // namespace bytelift::check
