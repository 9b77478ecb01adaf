// The methods of NIO buffers.
#include "lift/checks.hpp"
#include "lift/fields.hpp"
#include "lift/recipes.hpp"
#include "lift/views.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

constexpr std::string_view kByteBuffer = "java/nio/ByteBuffer";

/// The type that a name such as FloatBuffer, getFloat or asFloatBuffer mentions.
std::optional<Primitive> typeNamedIn(std::string_view name) {
    using enum Primitive;
    constexpr std::array<std::pair<std::string_view, Primitive>, 7> kTypes{{{"Byte", Byte},
                                                                            {"Char", Char},
                                                                            {"Short", Short},
                                                                            {"Int", Int},
                                                                            {"Long", Long},
                                                                            {"Float", Float},
                                                                            {"Double", Double}}};
    for (const auto& [word, type] : kTypes) {
        if (name.find(word) != std::string_view::npos) return type;
    }
    return std::nullopt;
}

Operand byteOrder(Machine& machine, bool isSwapped) {
    return getStatic(machine,
                     {"java/nio/ByteOrder", isSwapped ? "BIG_ENDIAN" : "LITTLE_ENDIAN", "Ljava/nio/ByteOrder;"});
}

[[noreturn]] void refuseBufferMethod(const MemberRef& method) {
    unsupported(simpleName(method.owner) + "." + method.name + "() has no translation in this form",
                "Use the forms of get and put that take an index and move one value. A kernel may ask for sizes and "
                "make slices, but it cannot move a position.");
}

class BufferCall {
public:
    BufferCall(const IntrinsicCall& call, View& view)
        : call_(call),
          name_(call.method.name),
          machine_(call.machine),
          build_(call.machine.build()),
          view_(view),
          element_(typeNamedIn(call.method.owner)) {}

    Operand lift() {
        if (call_.signature.parameters.empty()) {
            if (const Value answer = question()) return machine_.primitive(answer);
            if (name_ == "order")
                return machine_.choose(view_.isSwapped(), byteOrder(machine_, true), byteOrder(machine_, false));
        }
        if (element_) {
            if (std::optional<Operand> result = access(*element_)) return std::move(*result);
            if (std::optional<Operand> result = derived(*element_)) return std::move(*result);
        }
        refuseBufferMethod(call_.method);
    }

private:
    [[nodiscard]] bool takes(const std::vector<std::string>& parameters) const {
        return call_.signature.parameters == parameters;
    }
    [[nodiscard]] Value argument(int at) const { return call_.arguments[at].value; }
    Value asInt(Value condition) { return build_.select(condition, build_.integer(1), build_.integer(0)); }
    Value remaining() { return build_.binary(Op::Subtract, view_.limit(), view_.position()); }

    Value offsetOf(Value index, Primitive element) {
        const Value bytes = build_.binary(Op::Multiply, build_.convert(index, Type::Long),
                                          build_.constant(Type::Long, byteSize(element)));
        return build_.binary(Op::Add, bytes, view_.offset());
    }

    Value question() {
        if (name_ == "limit") return view_.limit();
        if (name_ == "capacity") return view_.capacity();
        if (name_ == "position") return view_.position();
        if (name_ == "remaining" || name_ == "length") return remaining();
        if (name_ == "hasRemaining") return asInt(build_.binary(Op::Less, view_.position(), view_.limit()));
        if (name_ == "isEmpty") return asInt(build_.equals(remaining(), 0));
        if (name_ == "isReadOnly") return asInt(view_.isReadOnly());
        return name_ == "isDirect" ? asInt(view_.flag(ir::ViewQuestion::IsOffHeap)) : Value{};
    }

    std::optional<Operand> access(Primitive element) {
        const Primitive type = typeNamedIn(name_).value_or(element);
        const std::string letter = classfile::descriptorOf(type);
        const bool isPut = name_.starts_with("put") && takes({"I", letter});
        const bool isCharAt = name_ == "charAt";
        if (!isPut && !((name_.starts_with("get") || isCharAt) && takes({"I"}))) return std::nullopt;
        if (isPut) requireOfView(call_, view_, build_.unary(Op::Not, view_.isReadOnly()));

        // A get fails as the put would, and is harmless if the limit has grown since.
        const MemberRef get{call_.method.owner, isPut ? "get" + name_.substr(3) : name_, "(I)" + letter};
        Value length = isCharAt ? remaining() : view_.limit();
        if (type != element) {
            length = build_.binary(Op::Max, build_.binary(Op::Subtract, length, build_.integer(byteSize(type) - 1)),
                                   build_.integer(0));
        }
        checkIndex(machine_, argument(1), length, failingCall(machine_, get, {view_.recipe(), call_.arguments[1]}));

        const Value index = isCharAt ? build_.binary(Op::Add, argument(1), view_.position()) : argument(1);
        const View::Element place{.type = type,
                                  .offset = offsetOf(index, element),
                                  .isSwapped = byteSize(type) == 1 ? build_.boolean(false) : view_.isSwapped()};
        if (!isPut) return machine_.primitive(view_.load(place));
        view_.store(place, argument(2));
        return Operand{};
    }

    void narrowTo(View::Derived& own, Value offset, Value length) {
        own.offset = offset;
        own.limit = own.capacity = length;
        own.position = build_.integer(0);
    }

    std::optional<Operand> derived(Primitive element) {
        View::Derived own = view_.own();
        const std::optional<Primitive> viewed = name_.starts_with("as") ? typeNamedIn(name_) : std::nullopt;
        if (name_ == "slice" && takes({"I", "I"})) {
            const Value room = build_.binary(Op::Subtract, own.limit, argument(2));
            const Value zero = build_.integer(0);
            requireOfView(call_, view_,
                          build_.both(build_.both(build_.binary(Op::LessOrEqual, zero, argument(1)),
                                                  build_.binary(Op::LessOrEqual, zero, argument(2))),
                                      build_.binary(Op::LessOrEqual, argument(1), room)));
            narrowTo(own, offsetOf(argument(1), element), argument(2));
        } else if (name_ == "slice" || viewed) {
            narrowTo(own, offsetOf(own.position, element),
                     build_.binary(Op::Divide, remaining(), build_.integer(viewed ? byteSize(*viewed) : 1)));
        } else if (name_ == "asReadOnlyBuffer") {
            own.isReadOnly = true;
        } else if (name_ != "duplicate" && name_ != "order") {
            return std::nullopt;
        }
        // A new ByteBuffer is big-endian, whatever it was made from.
        if (element == Primitive::Byte && !viewed) own.order = name_ == "order" ? newOrder() : View::Order::Swapped;
        std::vector<Operand> arguments = call_.arguments;
        arguments[0] = own.recipe;
        own.recipe = deferCall(machine_, call_.method, std::move(arguments));
        return view_.derive(resultClass(), own);
    }

    /// Every direct ByteBuffer is a MappedByteBuffer.
    std::string resultClass() {
        std::string declared = classfile::classOfDescriptor(call_.signature.result);
        if (declared != kByteBuffer) return declared;
        const auto isDirect = build_.constantOf(view_.flag(ir::ViewQuestion::IsOffHeap));
        if (!isDirect) {
            unsupported("a kernel cannot slice a ByteBuffer that may be either direct or not",
                        "Slice it on the host, or add the offset to the index.");
        }
        return *isDirect != 0 ? "java/nio/MappedByteBuffer" : declared;
    }

    View::Order newOrder() {
        const Referent* order = call_.arguments[1].sole(Referent::Kind::Fixed);
        if (order == nullptr) refuseBufferMethod(call_.method);
        return machine_.host.ask(order->id, ir::ViewQuestion::IsSwapped) != 0 ? View::Order::Swapped
                                                                              : View::Order::Native;
    }

    const IntrinsicCall& call_;
    const std::string& name_;
    Machine& machine_;
    ir::Builder& build_;
    View& view_;
    std::optional<Primitive> element_;  ///< Empty for a method of Buffer itself.
};

/// order(...) changes its buffer. That is the same as making a new one only while nothing else can refer to it.
void requireUnshared(const IntrinsicCall& call) {
    const Referent* buffer = call.arguments[0].sole(Referent::Kind::View);
    bool isShared = buffer == nullptr;
    call.machine.active.forEachLiveReference([&](const Operand& live) {
        for (const Referent& each : live.referents) isShared = isShared || each.key() == buffer->key();
    });
    if (isShared) {
        unsupported("a kernel can only set the byte order of a buffer in the expression that makes it",
                    "Write slice(...).order(...), or set the order on the host.");
    }
}

}  // namespace

std::optional<Operand> liftBuffer(const IntrinsicCall& call) {
    if (call.isStatic()) {
        const std::vector<std::string>& parameters = call.signature.parameters;
        if (call.method.name != "wrap" || parameters.size() != 1 || !classfile::isArray(parameters[0]))
            refuseBufferMethod(call.method);
        return viewOfArray(call, false);
    }
    if (call.method.name == "order" && call.arguments.size() == 2) requireUnshared(call);
    const KeepAlive held(call.machine.active, call.arguments[0]);
    Operand result = View::forEach(call.machine, call.arguments[0], false,
                                   [&](View& view) { return BufferCall(call, view).lift(); });
    return call.method.name.starts_with("put") ? call.arguments[0] : result;
}

std::optional<Operand> liftByteOrder(const IntrinsicCall& call) {
    if (!call.is("nativeOrder", "()Ljava/nio/ByteOrder;")) return std::nullopt;
    return byteOrder(call.machine, false);
}

}  // namespace bytelift::lift
