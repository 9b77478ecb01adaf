// The methods of MemorySegment and of the layouts of primitives.
#include <bit>

#include "lift/checks.hpp"
#include "lift/multiples.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/views.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using ir::ViewQuestion;

constexpr const char* kSegment = "java/lang/foreign/MemorySegment";
constexpr const char* kSegmentType = "Ljava/lang/foreign/MemorySegment;";

/// For a class such as ValueLayout.OfFloat.
std::optional<Primitive> carrierOf(const std::string& layoutClass) {
    using enum Primitive;
    static const std::map<std::string, Primitive> kCarriers{{"Boolean", Boolean}, {"Byte", Byte},    {"Char", Char},
                                                            {"Short", Short},     {"Int", Int},      {"Long", Long},
                                                            {"Float", Float},     {"Double", Double}};
    if (!layoutClass.starts_with(kValueLayoutPrefix)) return std::nullopt;
    const auto found = kCarriers.find(layoutClass.substr(kValueLayoutPrefix.size()));
    return found == kCarriers.end() ? std::nullopt : std::optional(found->second);
}

[[noreturn]] void refuseVaryingLayout() {
    unsupported("this layout, byte order or alignment is chosen inside the kernel",
                "Keep each layout in a constant, and choose between the accesses.");
}

/// IsSwapped or Alignment, for the host's layout or one that the kernel has made from it.
std::int64_t askLayout(Machine& machine, const Referent& layout, ViewQuestion question) {
    std::set<std::int64_t> answers;
    if (layout.kind == Referent::Kind::Deferred) {
        const std::string& method = machine.numberings.deferredCalls[layout.id].method.name;
        if (method == "withByteAlignment" && question == ViewQuestion::Alignment) {
            const auto alignment = machine.build().constantOf(layout.part(1));
            if (!alignment) refuseVaryingLayout();
            return *alignment;
        }
        const bool setsOrder = method == "withOrder" && question == ViewQuestion::IsSwapped;
        for (const Referent& each : layout.parts.at(setsOrder ? 1 : 0).referents)
            answers.insert(askLayout(machine, each, question));
    } else if (layout.kind == Referent::Kind::Fixed) {
        answers.insert(machine.host.ask(layout.id, question));
    } else {
        for (const PathId origin : layout.origins) answers.insert(machine.host.ask(origin, question));
    }
    if (answers.size() != 1 || *answers.begin() == ir::kMixedAnswers) refuseVaryingLayout();
    return *answers.begin();
}

/// Returns the factor that the offset then has.
std::int64_t checkAlignment(Machine& machine, View& view, Value offset, std::int64_t alignment,
                            const MakeRecipe& exception) {
    ir::Builder& build = machine.build();
    require(machine, build.unary(Op::Not, view.flag(ViewQuestion::ExceedsAlignment, alignment)), exception);
    const bool startsAligned = build.constantOf(view.flag(ViewQuestion::IsMisaligned, alignment)) == 0;
    if (!startsAligned || knownFactor(machine, offset, alignment) < alignment) {
        const Value address =
            startsAligned ? offset : build.binary(Op::Add, offset, view.number(ViewQuestion::Address));
        const Value mask = build.constant(Type::Long, alignment - 1);
        require(machine, build.equals(build.binary(Op::And, address, mask), 0), exception);
    }
    return startsAligned ? alignment : 1;
}

bool isAlignment(std::int64_t bytes) {
    return bytes > 0 && std::has_single_bit(static_cast<std::uint64_t>(bytes));
}

/// One get or set with one layout.
class SegmentAccess {
public:
    SegmentAccess(const IntrinsicCall& call, View& view, const Referent& layout, Primitive type)
        : call_(call),
          machine_(call.machine),
          build_(call.machine.build()),
          view_(view),
          layout_(layout),
          type_(type),
          size_(byteSize(type)),
          isIndexed_(call.method.name.ends_with("AtIndex")) {}

    Operand lift() {
        const bool isSet = call_.method.name.starts_with("set");
        if (isSet) requireOfView(call_, view_, build_.unary(Op::Not, view_.isReadOnly()));
        const std::int64_t given = askLayout(machine_, layout_, ViewQuestion::Alignment);
        const std::int64_t alignment = given == 0 ? size_ : given;
        const Value where = call_.arguments[2].value;
        require(machine_, build_.boolean(!isIndexed_ || alignment <= size_), failingGet(where));
        const Value bytes = isIndexed_ ? build_.binary(Op::Multiply, where, number(size_)) : where;
        checkBounds(where, bytes);

        const bool isSwapped = size_ > 1 && askLayout(machine_, layout_, ViewQuestion::IsSwapped) != 0;
        View::Element place{type_, build_.binary(Op::Add, bytes, view_.offset()), 1, build_.boolean(isSwapped)};
        if (alignment > 1) place.factor = checkAlignment(machine_, view_, place.offset, alignment, failingGet(where));
        if (!isSet) return machine_.primitive(view_.load(place));
        view_.store(place, call_.arguments[3].value);
        return {};
    }

private:
    Value number(std::int64_t value) { return build_.constant(Type::Long, value); }

    /// It fails as a set would.
    MakeRecipe failingGet(Value where) {
        const MemberRef get{kSegment, isIndexed_ ? "getAtIndex" : "get",
                            "(" + call_.signature.parameters[0] + "J)" + classfile::descriptorOf(type_)};
        return failingCall(machine_, get, {view_.recipe(), Machine::reference(layout_), machine_.primitive(where)});
    }

    void checkBounds(Value where, Value bytes) {
        if (isUnchecked(machine_)) return;
        const ir::Node& widened = build_[where];
        const int stride = isIndexed_ ? size_ : 1;
        // An int index gets the proofs and the cheap checks of an array's.
        if (widened.op == Op::Convert && build_[widened.args[0]].type == Type::Int &&
            build_.constantOf(view_.flag(ViewQuestion::IsHuge, stride)) == 0) {
            const Value index = widened.args[0];
            const Value places = isIndexed_ ? build_.binary(Op::Divide, view_.limit(), number(size_))
                                            : build_.binary(Op::Subtract, view_.limit(), number(size_ - 1));
            checkIndex(machine_, index, build_.convert(build_.binary(Op::Max, places, number(0)), Type::Int),
                       failingGet(index));
            return;
        }
        const Value last = build_.binary(Op::Subtract, view_.limit(), number(size_));
        require(
            machine_,
            build_.both(build_.binary(Op::LessOrEqual, number(0), bytes), build_.binary(Op::LessOrEqual, bytes, last)),
            failingGet(where));
    }

    const IntrinsicCall& call_;
    Machine& machine_;
    ir::Builder& build_;
    View& view_;
    const Referent& layout_;
    Primitive type_;
    int size_;
    bool isIndexed_;
};

/// The recipe starts from the host's segment each time, so that a loop can slice its own slices.
Operand deriveSegment(Machine& machine, View& view, View::Derived own) {
    Operand whole = view.host();
    const Referent& host = whole.referents[0];
    if (host.kind == Referent::Kind::Fixed && classfile::isArray(machine.host[host.id].descriptor)) {
        whole = deferCall(machine, {kSegment, "ofArray", "(" + machine.host[host.id].descriptor + ")" + kSegmentType},
                          {whole});
    }
    own.capacity = own.limit;
    own.recipe = deferCall(machine, {kSegment, "asSlice", std::string("(JJ)") + kSegmentType},
                           {whole, machine.primitive(own.offset), machine.primitive(own.limit)});
    if (own.isReadOnly)
        own.recipe = deferCall(machine, {kSegment, "asReadOnly", std::string("()") + kSegmentType}, {own.recipe});
    return view.derive(kSegment, own);
}

/// What a call of asSlice asks for after the offset.
struct SliceShape {
    Value size;  ///< None for all the rest.
    std::int64_t alignment = 1;
};

SliceShape shapeOfSlice(const IntrinsicCall& call) {
    Machine& machine = call.machine;
    if (call.arguments.size() == 2) return {};
    if (call.arguments[2].isReference()) {
        const Referent* layout = call.arguments[2].sole(Referent::Kind::Fixed);
        if (layout == nullptr) refuseVaryingLayout();
        const std::int64_t size = machine.host.ask(layout->id, ViewQuestion::Limit);
        const std::int64_t alignment = machine.host.ask(layout->id, ViewQuestion::Alignment);
        return {machine.build().constant(Type::Long, size),
                alignment != 0 ? alignment : std::max<std::int64_t>(size, 1)};
    }
    if (call.arguments.size() == 3) return {call.arguments[2].value};
    const std::optional<std::int64_t> alignment = machine.build().constantOf(call.arguments[3].value);
    if (!alignment) refuseVaryingLayout();
    return {call.arguments[2].value, *alignment};
}

Operand sliceSegment(const IntrinsicCall& call, View& view) {
    ir::Builder& build = call.machine.build();
    View::Derived own = view.own();
    const SliceShape shape = shapeOfSlice(call);
    const Value zero = build.constant(Type::Long, 0);
    const Value start = call.arguments[1].value;
    const Value least = shape.size ? shape.size : zero;
    const MakeRecipe exception = failingCallOn(call, view);
    require(call.machine, build.boolean(isAlignment(shape.alignment)), exception);
    require(
        call.machine,
        build.both(build.both(build.binary(Op::LessOrEqual, zero, start), build.binary(Op::LessOrEqual, zero, least)),
                   build.binary(Op::LessOrEqual, start, build.binary(Op::Subtract, own.limit, least))),
        exception);
    own.offset = build.binary(Op::Add, own.offset, start);
    own.limit = shape.size ? shape.size : build.binary(Op::Subtract, own.limit, start);
    if (shape.alignment > 1) checkAlignment(call.machine, view, own.offset, shape.alignment, exception);
    return deriveSegment(call.machine, view, std::move(own));
}

[[noreturn]] void refuseSegmentMethod(const MemberRef& method) {
    unsupported(simpleName(method.owner) + "." + method.name + "() has no translation in this form",
                "A kernel can use get, set, getAtIndex and setAtIndex with the layout of a primitive, byteSize, "
                "asSlice and asReadOnly.");
}

Operand callOnSegment(const IntrinsicCall& call, View& view) {
    Machine& machine = call.machine;
    ir::Builder& build = machine.build();
    const std::string& name = call.method.name;
    const std::vector<std::string>& parameters = call.signature.parameters;
    if (name == "byteSize") return machine.primitive(view.limit());
    if (name == "isReadOnly" || name == "isNative") {
        const Value holds = name == "isNative" ? view.flag(ViewQuestion::IsOffHeap) : view.isReadOnly();
        return machine.primitive(build.select(holds, build.integer(1), build.integer(0)));
    }
    if (name == "asReadOnly") {
        View::Derived own = view.own();
        own.isReadOnly = true;
        return deriveSegment(machine, view, std::move(own));
    }
    if (name == "asSlice") return sliceSegment(call, view);
    const bool isAccess = name == "get" || name == "set" || name == "getAtIndex" || name == "setAtIndex";
    const auto type = isAccess ? carrierOf(classfile::classOfDescriptor(parameters.at(0))) : std::nullopt;
    if (!type) refuseSegmentMethod(call.method);
    std::vector<Operand> withNull = call.arguments;
    withNull[0] = view.recipe();
    withNull[1] = Machine::reference({});
    const Operand layouts = requireNonNull(machine, call.arguments[1], failingCall(machine, call.method, withNull));
    return machine.forEachReferent(
        layouts, [&](const Referent& layout) { return SegmentAccess(call, view, layout, *type).lift(); });
}

}  // namespace

std::optional<Operand> liftSegment(const IntrinsicCall& call) {
    if (call.isStatic()) {
        if (call.method.name != "ofArray") refuseSegmentMethod(call.method);
        return viewOfArray(call, true);
    }
    return View::forEach(call.machine, call.arguments[0], true, [&](View& view) { return callOnSegment(call, view); });
}

std::optional<Operand> liftLayout(const IntrinsicCall& call) {
    Machine& machine = call.machine;
    const std::optional<Primitive> type = carrierOf(call.method.owner);
    if (!type) return std::nullopt;
    if (call.method.name == "byteSize") return machine.primitive(machine.build().constant(Type::Long, byteSize(*type)));
    if (call.method.name == "withOrder") {
        const MakeRecipe withNull = failingCall(machine, call.method, {call.arguments[0], Machine::reference({})});
        return deferCall(machine, call.method,
                         {call.arguments[0], requireNonNull(machine, call.arguments[1], withNull)});
    }
    if (call.method.name != "withByteAlignment") return std::nullopt;
    const std::optional<std::int64_t> alignment = machine.build().constantOf(call.arguments[1].value);
    if (!alignment) refuseVaryingLayout();
    if (!isAlignment(*alignment)) fail(machine, failingCall(machine, call.method, call.arguments));
    return deferCall(machine, call.method, call.arguments);
}

}  // namespace bytelift::lift
