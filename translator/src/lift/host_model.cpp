#include "lift/host_model.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "classfile/descriptor.hpp"
#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

using Assumed = Assumption::Kind;

std::optional<int> privateLengthOf(const Member& field, const NameTable& names) {
    if (const classfile::Annotation* mark = names.annotationOf(field, NameTable::Role::PrivateArray))
        return mark->intValue;
    constexpr std::string_view kSuffix = "_$private$";
    const std::size_t at = field.name.rfind(kSuffix);
    if (at == std::string::npos) return std::nullopt;
    const std::string_view digits = std::string_view{field.name}.substr(at + kSuffix.size());
    int length = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), length);
    return parsed.ec == std::errc{} ? std::optional(length) : std::nullopt;
}

std::string_view tableName(Buffer::Kind kind) {
    switch (kind) {
    case Buffer::Kind::ClassIds: return "class_ids";
    case Buffer::Kind::Starts: return "array_starts";
    case Buffer::Kind::Lengths: return "array_lengths";
    case Buffer::Kind::Elements: return "array_elements";
    case Buffer::Kind::PrintLog: return "print_log";
    case Buffer::Kind::HandOverRecord: return "hand_over_record";
    case Buffer::Kind::HandOverMarks: return "hand_over_marks";
    default: return "result";
    }
}

}  // namespace

HostModel::HostModel(Numberings& numberings, Guesses& guesses, const NameTable& names, HostFacts* facts,
                     ir::Module& module)
    : numberings_(numberings), guesses_(guesses), names_(names), facts_(facts), module_(module) {
    module_.interface.paths.assign(numberings_.paths.begin(), numberings_.paths.end());
}

PathId HostModel::intern(const HostPath& path) {
    const PathId id = numberings_.paths.intern(path);
    if (id == std::ssize(module_.interface.paths)) {
        // The host answers several questions about each.
        constexpr int kStepsPerPath = 3000;
        spend(kStepsPerPath);
        module_.interface.paths.push_back(path);
        if (facts_ != nullptr) facts_->declare(path);
    }
    return id;
}

PathId HostModel::pooled(PathId fixed) {
    return intern({.kind = HostPath::Kind::Pooled, .parent = fixed, .descriptor = (*this)[fixed].descriptor});
}

std::string HostModel::text(PathId path) const {
    return pathText(module_.interface.paths, path);
}

Placement HostModel::placementOf(PathId path) const {
    using enum KnownName::Role;
    const Member* field = numberings_.fieldOf(path);
    if (field == nullptr || !classfile::isArray(field->descriptor)) return {};
    const auto has = [&](NameTable::Role role) { return names_.annotationOf(*field, role) != nullptr; };
    if (has(LocalArray) || field->name.ends_with("_$local$"))
        return {.space = Buffer::Space::Local, .isCleared = !has(UnclearedArray)};
    if (has(ConstantArray) || field->name.ends_with("_$constant$")) return {.space = Buffer::Space::Constant};
    return {.privateLength = privateLengthOf(*field, names_)};
}

const ObjectFacts& HostModel::objectsAt(PathId path) {
    const auto known = guesses_.objects().find(path);
    if (known != guesses_.objects().end()) return known->second;
    ObjectFacts objects = facts_ != nullptr
                              ? facts_->objects(path)
                              : ObjectFacts{{classfile::classOfDescriptor((*this)[path].descriptor)}, true, false};
    std::ranges::sort(objects.classes);
    return guesses_.setObjects(path, std::move(objects));
}

bool HostModel::isNull(PathId fixed) {
    const bool isNull = objectsAt(fixed).classes.empty();
    assume({.kind = isNull ? Assumed::Null : Assumed::NonNull, .path = fixed});
    return isNull;
}

bool HostModel::isReceiver(PathId fixed) {
    const bool isReceiver = objectsAt(fixed).isReceiver;
    assume({.kind = isReceiver ? Assumed::IsReceiver : Assumed::NotReceiver, .path = fixed});
    return isReceiver;
}

bool HostModel::mayHoldNull(PathId heap) {
    if (objectsAt(heap).mayBeNull) return true;
    assume({.kind = Assumed::NoNulls, .path = heap});
    return false;
}

bool HostModel::isGrid(PathId fixed) {
    if (guesses_.pooledPaths.contains(fixed)) return false;
    const Assumption assumption{.kind = Assumed::Grid, .path = fixed};
    if (!assumptions_.contains(assumption) && facts_ != nullptr && !facts_->isGrid(fixed)) return false;
    assume(assumption);
    return true;
}

std::vector<std::string> HostModel::classesAt(PathId path) {
    const std::string& declared = (*this)[path].descriptor;
    if (path == kReceiverPath || classfile::innermostPrimitive(declared))
        return {classfile::classOfDescriptor(declared)};
    const std::vector<std::string>& classes = objectsAt(path).classes;
    assume({.kind = Assumed::Classes, .path = path, .classes = classes});
    return classes;
}

void HostModel::trustCast(PathId path, const std::string& className) {
    guesses_.setObjects(path, {{className}, true, false});
}

Value HostModel::read(ir::Builder& builder, const Input& input) {
    const Type type = ir::computationalType(input.type);
    if (facts_ != nullptr) {
        const Member* field = numberings_.fieldOf(input.path);
        const bool isFinal = field != nullptr && field->is(classfile::kStatic) && field->is(classfile::kFinal);
        // A known flag spares us the code that it turns off, which may have no translation.
        // So does the shared empty array that a collection starts with.
        const bool isWanted = input.kind == Input::Kind::Value ? isFinal || input.type == Primitive::Boolean
                                                               : input.kind == Input::Kind::Length && isFinal &&
                                                                     input.dimension == 0 && facts_->value(input) == 0;
        if (guesses_.demandedInputs.contains(input) || (isWanted && facts_->isStable(input))) {
            const std::int64_t bits = facts_->value(input);
            assume({.kind = Assumed::Equals, .input = input, .value = bits});
            return builder.constant(type, bits);
        }
    }
    return builder.pure({Op::Input, type, {}, inputs_.intern(input)});
}

Interval HostModel::bound(const Input& input, bool exactly) {
    if (facts_ == nullptr) return {};
    const std::int64_t value = facts_->value(input);
    if (exactly || value < 0 || facts_->isStable(input)) {
        guesses_.demandedInputs.add(input);
        return {value, value};
    }
    return roundedBound(input);
}

Interval HostModel::roundedBound(const Input& input) {
    const std::int64_t value = roundedInputs_[input] = facts_->value(input);
    const auto roundedUp = static_cast<std::int64_t>(
        std::bit_ceil(static_cast<std::uint64_t>(std::min<std::int64_t>(value, std::int64_t{1} << 62))));
    assume({.kind = Assumed::AtMost, .input = input, .value = std::max(roundedUp, value)});
    return {0, std::max(roundedUp, value)};
}

std::int64_t HostModel::ask(PathId path, ir::ViewQuestion question, std::int64_t n) {
    const Input input = ir::viewInput(path, question, n);
    const auto [known, isNew] = roundedInputs_.try_emplace(input, 0);
    if (isNew && facts_ != nullptr) known->second = facts_->value(input);
    assume({.kind = Assumed::Equals, .input = input, .value = known->second});
    return known->second;
}

int HostModel::memory(Buffer buffer, PathId key) {
    const auto [entry, isNew] =
        memories_.try_emplace({buffer.kind, buffer.element, key, buffer.owner, buffer.field}, module_.memories.size());
    if (isNew) module_.memories.push_back({.buffer = std::move(buffer)});
    return entry->second;
}

int HostModel::storage(Buffer::Kind kind, const std::vector<PathId>& paths, Primitive element) {
    guesses_.storage.join(paths);
    const int index =
        memory({.kind = kind, .space = placementOf(paths[0]).space, .element = element, .name = text(paths[0])},
               guesses_.storage.rootOf(paths[0]));
    std::vector<PathId>& held = module_.memories[index].buffer.paths;
    for (const PathId path : paths) {
        if (std::ranges::find(held, path) == held.end()) held.push_back(path);
        storedPaths_[path] = kind;
        storedElements_[path] = element;
    }
    return index;
}

int HostModel::viewStorage(const std::vector<PathId>& paths, Primitive wanted) {
    guesses_.storage.join(paths);
    const PathId root = guesses_.storage.rootOf(paths[0]);
    for (const auto& [array, element] : guesses_.storage.viewedArrays()) {
        if (guesses_.storage.rootOf(array) != root) continue;
        // The array comes first, because the memory's length is the first path's.
        storage(Buffer::Kind::Array, {array}, element);
        const int index = storage(Buffer::Kind::Array, paths, element);
        if (!guesses_.storage.viewedArrays().contains(paths[0])) storedPaths_[paths[0]] = Buffer::Kind::Direct;
        return index;
    }
    return storage(Buffer::Kind::Direct, paths, guesses_.storage.elementOfView(paths[0], wanted));
}

bool HostModel::hasMemoryToItself(const std::vector<PathId>& paths) const {
    return !(*this)[paths[0]].inHeap() && guesses_.storage.isAlone(paths[0]);
}

int HostModel::viewColumn(const Input& question) {
    return memory({.kind = Buffer::Kind::Column,
                   .element = question.type,
                   .name = "view_" + std::string(ir::nameOfQuestion(question)),
                   .field = std::to_string(question.dimension)},
                  kNoPath);
}

int HostModel::column(const MemberRef& field) {
    return memory({.kind = Buffer::Kind::Column,
                   .element = classfile::primitiveOf(field.descriptor).value_or(Primitive::Int),
                   .name = simpleName(field.owner) + "#" + field.name,
                   .owner = field.owner,
                   .field = field.name},
                  kNoPath);
}

int HostModel::storedObjects(int operand, Primitive element) {
    return memory({.kind = Buffer::Kind::StoredObjects,
                   .element = element,
                   .name = "stored_objects",
                   .field = std::to_string(operand)},
                  kNoPath);
}

int HostModel::staticField(PathId path, Primitive type) {
    return memory({.kind = Buffer::Kind::StaticField, .element = type, .name = text(path), .paths = {path}}, path);
}

int HostModel::table(Buffer::Kind kind, Primitive element) {
    return memory({.kind = kind, .element = element, .name = std::string(tableName(kind))}, kNoPath);
}

void HostModel::initialize(const std::string& className) {
    initializedClasses_.intern(className);
}

void HostModel::joinViews(const std::vector<PathId>& overlapping) {
    const bool anyInHeap = std::ranges::any_of(overlapping, [&](PathId path) { return (*this)[path].inHeap(); });
    for (const PathId path : overlapping) {
        if (storedPaths_[path] == Buffer::Kind::Direct) continue;
        if (storedPaths_[path] != Buffer::Kind::Array || anyInHeap || placementOf(path).space == Buffer::Space::Local) {
            unsupported(text(path) + " shares memory with a buffer or segment, and one of them is chosen at run time",
                        "Reach that memory either as arrays or as buffers.");
        }
        guesses_.storage.addViewedArray(path, storedElements_[path]);
    }
    guesses_.storage.join(overlapping);
}

void HostModel::separateOrJoin(const std::vector<PathId>& overlapping) {
    const auto count = [&](auto test) { return std::ranges::count_if(overlapping, test); };
    if (count([&](PathId path) { return storedPaths_[path] == Buffer::Kind::Direct; }) > 0)
        return joinViews(overlapping);
    const auto locals = count([&](PathId path) { return placementOf(path).space == Buffer::Space::Local; });
    const auto plain = count([&](PathId path) { return storedPaths_[path] == Buffer::Kind::Array; });
    if (locals > 0 && (locals < std::ssize(overlapping) || plain < locals)) {
        unsupported(text(overlapping[0]) + " and " + text(overlapping[1]) + " share an array that is marked as local",
                    "Give each local field an array of its own.");
    }
    if (plain == std::ssize(overlapping) ||
        count([&](PathId path) { return (*this)[path].inHeap(); }) == std::ssize(overlapping)) {
        guesses_.storage.join(overlapping);
        return;
    }
    for (const PathId path : overlapping) {
        if (!(*this)[path].inHeap()) guesses_.pooledPaths.add(path);
    }
}

void HostModel::checkOverlap() {
    std::vector<PathId> paths;
    for (const auto& [path, kind] : storedPaths_) paths.push_back(path);
    if (paths.size() < 2) return;
    const std::vector<int> groupOf = facts_->storageGroups(paths);
    std::map<int, std::vector<PathId>> groups;
    for (std::size_t at = 0; at < paths.size(); ++at) groups[groupOf.at(at)].push_back(paths[at]);
    for (const auto& [group, members] : groups) {
        if (members.size() > 1) separateOrJoin(members);
    }
}

void HostModel::finish() {
    if (facts_ != nullptr) {
        for (const auto& [path, known] : guesses_.objects()) {
            if (!(*this)[path].inHeap()) continue;
            ObjectFacts now = facts_->objects(path);
            std::ranges::sort(now.classes);
            if (now.classes != known.classes || now.mayBeNull != known.mayBeNull)
                guesses_.setObjects(path, std::move(now));
        }
        for (const auto& [input, value] : roundedInputs_) {
            if (facts_->value(input) != value) guesses_.noteStaleAnswer();
        }
        checkOverlap();
    }
    KernelInterface& kernel = module_.interface;
    kernel.inputs.assign(inputs_.begin(), inputs_.end());
    kernel.assumptions.assign(assumptions_.begin(), assumptions_.end());
    kernel.heapClasses.assign(heapClasses_.begin(), heapClasses_.end());
    kernel.initializedClasses.assign(initializedClasses_.begin(), initializedClasses_.end());
}

}  // namespace bytelift::lift
