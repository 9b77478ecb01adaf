#include "lift/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lift/arrays.hpp"
#include "lift/checks.hpp"
#include "lift/fields.hpp"
#include "lift/multiples.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;
using ir::ViewQuestion;

constexpr int kByteBits = 8;

/// The parts of a View referent.
enum ViewPart : std::uint8_t { kHostPart, kRecipePart, kOffsetPart, kLimitPart, kCapacityPart, kPositionPart };

Type bitsTypeOf(Primitive type) {
    return byteSize(type) == byteSize(Primitive::Long) ? Type::Long : Type::Int;
}

Value reinterpreted(ir::Builder& build, Value value, Type type) {
    return build[value].type == type ? value : build.pure({Op::Bitcast, type, {value}});
}

/// The lowest `bytes` of an integer, without their sign.
Value lowBytes(ir::Builder& build, Value bits, int bytes) {
    const Type type = build[bits].type;
    if (bytes == byteSize(type == Type::Long ? Primitive::Long : Primitive::Int)) return bits;
    return build.binary(Op::And, bits, build.constant(type, (std::int64_t{1} << (kByteBits * bytes)) - 1));
}

Value inOrder(ir::Builder& build, Value bits, const View::Element& element) {
    const int size = byteSize(element.type);
    if (size == 1 || build.constantOf(element.isSwapped) == 0) return bits;
    Value reversed = build.constant(build[bits].type, 0);
    for (int at = 0; at < size; ++at) {
        const Value byte = lowBytes(build, build.binary(Op::ShiftRight, bits, build.integer(kByteBits * at)), 1);
        reversed = build.binary(Op::Or, reversed,
                                build.binary(Op::ShiftLeft, byte, build.integer(kByteBits * (size - 1 - at))));
    }
    return build.select(element.isSwapped, reversed, bits);
}

/// `scale * input + offset`, or a constant.
struct HostIndex {
    PathId input = kNoPath;
    std::int64_t scale = 1;
    std::int64_t offset = 0;
};

std::optional<HostIndex> hostIndexOf(Machine& machine, Value index) {
    const ir::Builder& build = machine.build();
    HostIndex found;
    if (const auto constant = build.constantOf(index)) return HostIndex{.offset = *constant};
    for (const auto& [op, part] : {std::pair{Op::Add, &found.offset}, std::pair{Op::Multiply, &found.scale}}) {
        const auto constant = build[index].op == op ? build.constantOf(build[index].args[1]) : std::nullopt;
        if (!constant) continue;
        *part = *constant;
        index = build[index].args[0];
    }
    if (build[index].op != Op::Input) return std::nullopt;
    const Input& input = machine.host.input(build[index].immediate);
    found.input = input.path;
    return input.kind == Input::Kind::Value ? std::optional(found) : std::nullopt;
}

}  // namespace

View::View(Machine& machine, Referent host, bool isSegment, std::optional<Derived> own)
    : machine_(machine), build_(machine.build()), host_(std::move(host)), isSegment_(isSegment), own_(std::move(own)) {
    if (host_.kind != Kind::Fixed && host_.kind != Kind::Heap) illTyped();
    if (host_.kind == Kind::Heap && machine.host.hasFacts()) machine.guesses.followsIndices.set();
}

Operand View::forEach(Machine& machine, const Operand& operand, bool isSegment,
                      const std::function<Operand(View&)>& body) {
    return machine.forEachReferent(operand, [&](const Referent& referent) {
        const bool isMade = referent.kind == Kind::View;
        std::optional<Derived> own;
        if (isMade) {
            own = {referent.parts.at(kRecipePart), referent.part(kOffsetPart),   referent.part(kLimitPart),
                   referent.part(kCapacityPart),   referent.part(kPositionPart), static_cast<Order>(referent.level / 2),
                   referent.level % 2 != 0};
        }
        const Operand hosts = isMade ? referent.parts.at(kHostPart) : Machine::reference(referent);
        return machine.forEachReferent(hosts, [&](const Referent& host) {
            View view(machine, host, isSegment, own);
            return body(view);
        });
    });
}

View::Derived View::own() {
    return own_ ? *own_ : Derived{host(), offset(), limit(), capacity(), position()};
}

Operand View::derive(const std::string& className, const Derived& own) {
    return Machine::reference(
        {.kind = Kind::View,
         .id = machine_.numberings.strings.intern(className),
         .level = 2 * static_cast<int>(own.order) + (own.isReadOnly ? 1 : 0),
         .parts = {host(), own.recipe, machine_.primitive(own.offset), machine_.primitive(own.limit),
                   machine_.primitive(own.capacity), machine_.primitive(own.position)}});
}

Value View::offset() {
    return own_ ? own_->offset : build_.constant(Type::Long, 0);
}

Value View::limit() {
    if (own_) return own_->limit;
    if (!isSegment_ && host_.kind == Kind::Fixed) return machine_.host.read(build_, {Input::Kind::Length, host_.id});
    return build_.convert(number(ViewQuestion::Limit), isSegment_ ? Type::Long : Type::Int);
}

Value View::capacity() {
    if (own_) return own_->capacity;
    if (isSegment_) return limit();
    return host_.kind == Kind::Fixed ? machine_.host.read(build_, {Input::Kind::Capacity, host_.id})
                                     : build_.convert(number(ViewQuestion::Capacity), Type::Int);
}

Value View::position() {
    if (own_) return own_->position;
    const bool isZero = isSegment_ || build_.constantOf(flag(ViewQuestion::HasPosition)) == 0;
    return isZero ? build_.integer(0) : number(ViewQuestion::Position);
}

Value View::isReadOnly() {
    return own_ && own_->isReadOnly ? build_.boolean(true) : flag(ViewQuestion::IsReadOnly);
}

Value View::isSwapped() {
    const Order order = own_ ? own_->order : Order::AsOnHost;
    return order == Order::AsOnHost ? flag(ViewQuestion::IsSwapped) : build_.boolean(order == Order::Swapped);
}

Value View::flag(ViewQuestion question, std::int64_t n) {
    std::set<std::int64_t> answers;
    for (const PathId path : paths()) answers.insert(machine_.host.ask(path, question, n));
    if (answers.size() == 1 && *answers.begin() != ir::kMixedAnswers) return build_.boolean(*answers.begin() != 0);
    return build_.unary(Op::Not, build_.equals(number(question, n), 0));
}

Value View::number(ViewQuestion question, std::int64_t n) {
    if (host_.kind == Kind::Fixed) return machine_.host.read(build_, ir::viewInput(host_.id, question, n));
    return loadInvariant(machine_, machine_.host.viewColumn(ir::viewInput(kNoPath, question, n)), host_.part(0));
}

std::vector<PathId> View::paths() const {
    return host_.kind == Kind::Fixed ? std::vector{host_.id} : host_.origins;
}

View::Units View::unitsOf(const Element& element) {
    HostModel& host = machine_.host;
    const int size = byteSize(element.type);
    const bool isAlone = host.hasMemoryToItself(paths());
    const bool hasStart = !isAlone || build_.constantOf(flag(ViewQuestion::HasOffset)) != 0;
    std::int64_t unit = element.factor >= size ? size : knownFactor(machine_, element.offset, size);
    unit = std::max(unit, std::min<std::int64_t>(element.factor, size));
    while (unit > 1 && hasStart && build_.constantOf(flag(ViewQuestion::IsOffGrain, unit)) != 0) unit /= 2;

    // Reversed bits may be a NaN that a device would not leave alone.
    const bool isPlain =
        unit == size && element.type != Primitive::Boolean && build_.constantOf(element.isSwapped) == 0;
    Units units{host.viewStorage(paths(), isPlain ? element.type : integerOfSize(static_cast<int>(unit)))};
    units.type = machine_.module.memories[units.memory].buffer.element;
    const int actual = byteSize(units.type);
    if (actual > unit) {
        unsupported(fmt::format("{} takes apart the elements of an array that the kernel also uses as it is",
                                host.text(paths()[0])),
                    "Reach that array through the one buffer or segment only.");
    }
    // Asking records an assumption, which lets later passes index with an int.
    if (isAlone) host.ask(host_.id, ViewQuestion::IsHuge, actual);
    units.first = build_.binary(Op::Divide, element.offset, build_.constant(Type::Long, actual));
    if (hasStart) units.first = build_.binary(Op::Add, units.first, number(ViewQuestion::Start, actual));
    return units;
}

Value View::load(const Element& element) {
    const Units units = unitsOf(element);
    const int unit = byteSize(units.type);
    const int count = byteSize(element.type) / unit;
    const Type whole = bitsTypeOf(element.type);
    Value bits = build_.constant(whole, 0);
    for (int at = 0; at < count; ++at) {
        const Value index = build_.binary(Op::Add, units.first, build_.constant(Type::Long, at));
        const Value loaded = build_.load(units.memory, ir::computationalType(units.type), index);
        if (units.type == element.type && build_.constantOf(element.isSwapped) == 0) return loaded;
        const Value part = build_.convert(reinterpreted(build_, loaded, bitsTypeOf(units.type)), whole);
        bits = build_.binary(
            Op::Or, bits,
            build_.binary(Op::ShiftLeft, lowBytes(build_, part, unit), build_.integer(kByteBits * unit * at)));
    }
    if (element.type == Primitive::Boolean)
        return build_.select(build_.equals(bits, 0), build_.integer(0), build_.integer(1));
    return build_.narrow(reinterpreted(build_, inOrder(build_, bits, element), ir::computationalType(element.type)),
                         element.type);
}

void View::store(const Element& element, Value value) {
    const Units units = unitsOf(element);
    const int unit = byteSize(units.type);
    const Value bits = inOrder(build_, reinterpreted(build_, value, bitsTypeOf(element.type)), element);
    for (int at = 0; at < byteSize(element.type) / unit; ++at) {
        const Value part = build_.convert(build_.binary(Op::ShiftRight, bits, build_.integer(kByteBits * unit * at)),
                                          bitsTypeOf(units.type));
        build_.store(units.memory, build_.binary(Op::Add, units.first, build_.constant(Type::Long, at)),
                     build_.narrow(reinterpreted(build_, part, ir::computationalType(units.type)), units.type));
    }
}

MakeRecipe failingCallOn(const IntrinsicCall& call, const View& view) {
    std::vector<Operand> arguments = call.arguments;
    arguments[0] = view.recipe();
    return failingCall(call.machine, call.method, arguments);
}

void requireOfView(const IntrinsicCall& call, const View& view, Value condition) {
    require(call.machine, condition, failingCallOn(call, view));
}

Operand viewOfArray(const IntrinsicCall& call, bool isSegment) {
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    const Primitive element = classfile::primitiveOf(call.signature.parameters[0].substr(1)).value_or(Primitive::Byte);
    const Operand arrays =
        requireNonNull(machine, call.arguments[0], failingCall(machine, call.method, {Machine::reference({})}));
    return machine.forEachReferent(arrays, [&](const Referent& array) {
        if (array.kind != Kind::Fixed || machine.host.placementOf(array.id).space == Buffer::Space::Local) {
            unsupported("a kernel can only wrap one of the host's arrays, held in a field or a captured variable",
                        "Index the array itself, or wrap it on the host.");
        }
        machine.guesses.storage.addViewedArray(array.id, element);
        Value size = arrayLength(machine, Machine::reference(array));
        if (isSegment)
            size = build.binary(Op::Multiply, build.convert(size, Type::Long),
                                build.constant(Type::Long, byteSize(element)));
        return View(machine, array, isSegment)
            .derive(classfile::classOfDescriptor(call.signature.result),
                    {deferCall(machine, call.method, {Machine::reference(array)}), build.constant(Type::Long, 0), size,
                     size, build.integer(0), element == Primitive::Byte ? View::Order::Swapped : View::Order::Native});
    });
}

std::optional<Operand> followIndex(Machine& machine, const Referent& array, Value index) {
    const std::optional<HostIndex> picked = machine.guesses.followsIndices ? hostIndexOf(machine, index) : std::nullopt;
    if (!picked) return std::nullopt;
    const std::string declared = machine.host[array.id].descriptor;
    return readPath(machine,
                    {.kind = HostPath::Kind::Indexed,
                     .parent = array.id,
                     .name = fmt::format("{} {} {}", picked->input, picked->scale, picked->offset),
                     .descriptor = classfile::isArray(declared) ? declared.substr(1)
                                                                : classfile::descriptorOfClass(classfile::kObject)});
}

}  // namespace bytelift::lift
