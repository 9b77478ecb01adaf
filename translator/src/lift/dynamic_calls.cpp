#include "lift/dynamic_calls.hpp"

#include <algorithm>
#include <span>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/calls.hpp"
#include "lift/class_tests.hpp"
#include "lift/fields.hpp"
#include "lift/identity.hpp"
#include "lift/recipes.hpp"
#include "lift/references.hpp"
#include "lift/stack.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using classfile::Tag;

class DynamicCall {
public:
    explicit DynamicCall(Machine& machine)
        : machine_(machine),
          build_(machine.build()),
          owner_(*machine.frame().method->owner),
          pool_(owner_.pool),
          call_(pool_.dynamic(machine.frame().current().index)),
          bootstrap_(bootstrapOf(call_)),
          signature_(classfile::parseSignature(call_.descriptor)),
          arguments_(popArguments(machine, call_.descriptor, false)) {}

    Operand run() {
        const MemberRef& factory = bootstrap_.method.member;
        if (factory.owner == "java/lang/invoke/LambdaMetafactory") return lambda();
        if (factory.owner == "java/lang/invoke/StringConcatFactory")
            return concatenation(factory.name == "makeConcatWithConstants");
        if (factory.owner == "java/lang/runtime/SwitchBootstraps" && call_.descriptor.ends_with("I)I") &&
            arguments_.size() == 2)
            return caseIndex();
        if (factory.owner == "java/lang/runtime/ObjectMethods" && !arguments_.empty()) {
            if (call_.name == "equals" && call_.descriptor.ends_with(";)Z") && arguments_.size() == 2)
                return recordEquals();
            if (call_.name == "hashCode" && signature_.result == "I") return recordHashCode();
        }
        unsupported("the dynamic call " + call_.name + "() through " + dotted(factory.owner) + " has no translation",
                    kOnHostAdvice);
    }

private:
    [[nodiscard]] const classfile::Bootstrap& bootstrapOf(const classfile::DynamicRef& call) const {
        if (call.bootstrap >= std::ssize(owner_.bootstraps)) badInput("a bootstrap method is missing");
        return owner_.bootstraps[call.bootstrap];
    }

    static int argumentOf(const classfile::Bootstrap& bootstrap, std::size_t index) {
        if (index >= bootstrap.arguments.size()) badInput("a bootstrap method lacks an argument");
        return bootstrap.arguments[index];
    }

    [[nodiscard]] std::vector<std::string> lambdaInterfaces() const {
        constexpr int kSerializable = 1;
        constexpr int kHasMarkers = 2;
        std::vector<std::string> interfaces{classfile::classOfDescriptor(signature_.result)};
        const std::int64_t flags =
            bootstrap_.method.member.name == "altMetafactory" ? pool_.number(argumentOf(bootstrap_, 3)) : 0;
        const std::int64_t markers = (flags & kHasMarkers) != 0 ? pool_.number(argumentOf(bootstrap_, 4)) : 0;
        for (std::int64_t at = 0; at < markers; ++at)
            interfaces.push_back(pool_.className(argumentOf(bootstrap_, 5 + at)));
        if ((flags & kSerializable) != 0) interfaces.emplace_back("java/io/Serializable");
        return interfaces;
    }

    Operand lambda() {
        const classfile::MethodHandle body = pool_.methodHandle(argumentOf(bootstrap_, 1));
        const LambdaSite site{machine_.classes.defineImplementation(lambdaInterfaces()),
                              call_.name,
                              pool_.methodType(argumentOf(bootstrap_, 2)),
                              call_.descriptor,
                              body.kind,
                              body.member};
        return Machine::reference(
            {.kind = Referent::Kind::Lambda, .id = machine_.numberings.lambdas.intern(site), .parts = arguments_});
    }

    Operand concatenation(bool hasPattern) {
        constexpr char kArgument = '\1';
        constexpr char kConstant = '\2';
        const std::string pattern =
            hasPattern ? pool_.string(argumentOf(bootstrap_, 0)) : std::string(arguments_.size(), kArgument);
        DeferredCall call{.kind = Recipe::Kind::Concat, .resultClass = classfile::kString};
        std::vector<Operand> pieces;
        std::size_t nextArgument = 0;
        std::size_t nextConstant = 1;
        for (std::size_t at = 0; at < pattern.size();) {
            const std::size_t end =
                std::clamp(pattern.find_first_of({kArgument, kConstant}, at), at + 1, pattern.size());
            if (pattern[at] == kArgument && nextArgument >= arguments_.size()) illTyped();
            call.argumentTypes.push_back(pattern[at] == kArgument ? signature_.parameters[nextArgument] : "");
            pieces.push_back(pattern[at] == kArgument
                                 ? arguments_[nextArgument++]
                                 : literal(machine_, pattern[at] == kConstant
                                                         ? pool_.string(argumentOf(bootstrap_, nextConstant++))
                                                         : pattern.substr(at, end - at)));
            at = end;
        }
        return defer(machine_, call, std::move(pieces));
    }

    Value isEnumConstant(const std::string& enumClass, const std::string& name) {
        return areSameObject(machine_, arguments_[0],
                             getStatic(machine_, {enumClass, name, classfile::descriptorOfClass(enumClass)}));
    }

    /// The label is a call of EnumDesc.of(ClassDesc.of(className), name).
    Value matchesEnumDescription(int label) {
        const classfile::Bootstrap& constant = bootstrapOf(pool_.dynamic(label));
        std::string enumClass = pool_.string(argumentOf(bootstrapOf(pool_.dynamic(argumentOf(constant, 1))), 1));
        std::ranges::replace(enumClass, '.', '/');
        return isEnumConstant(enumClass, pool_.string(argumentOf(constant, 2)));
    }

    Value matchesNumber(std::int64_t number) {
        std::vector<Case> cases;
        for (const Primitive type : {Primitive::Int, Primitive::Short, Primitive::Byte, Primitive::Char}) {
            const MemberRef field{classfile::boxClass(type), "value", classfile::descriptorOf(type)};
            cases.push_back(
                {isInstance(machine_, arguments_[0], field.owner), [this, field, number] {
                     const Operand boxed = requireNonNull(machine_, checkCast(machine_, arguments_[0], field.owner));
                     return machine_.primitive(build_.equals(getField(machine_, boxed, field).value, number));
                 }});
        }
        cases.push_back({build_.boolean(true), [this] { return machine_.primitive(build_.boolean(false)); }});
        return machine_.branch(cases).value;
    }

    /// javac switches on a primitive component of a record when several patterns share the record.
    Value matchesPrimitive(int label, Primitive type) {
        const Tag tag = pool_.tag(label);
        const bool isOwnType = tag == Tag::Class
                                   ? pool_.className(label) == classfile::boxClass(type)
                                   : tag == Tag::Dynamic && pool_.dynamic(label).name == classfile::descriptorOf(type);
        if (isOwnType) return build_.boolean(true);
        if (tag == Tag::Integer && arguments_[0].type == Type::Int)
            return build_.equals(arguments_[0].value, pool_.number(label));
        unsupported("patterns that convert between primitive types have no translation",
                    "Test for the condition with an if.");
    }

    Value matchesLabel(int label) {
        if (const auto type = classfile::primitiveOf(signature_.parameters[0])) return matchesPrimitive(label, *type);
        const Tag tag = pool_.tag(label);
        if (tag == Tag::Class) return isInstance(machine_, arguments_[0], pool_.className(label));
        if (tag == Tag::Integer) return matchesNumber(pool_.number(label));
        if (tag == Tag::Dynamic) return matchesEnumDescription(label);
        if (tag == Tag::String && call_.name == "enumSwitch")
            return isEnumConstant(classfile::classOfDescriptor(signature_.parameters[0]), pool_.string(label));
        const MemberRef equals{classfile::kString, "equals", "(Ljava/lang/Object;)Z"};
        return build_.equals(
            invokeVirtual(machine_, equals, {literal(machine_, pool_.string(label)), arguments_[0]}).value, 1);
    }

    /// The first label from the restart index on that matches; -1 for null, and the label count for none.
    Operand caseIndex() {
        if (arguments_[1].isReference()) illTyped();
        Value index = build_.integer(std::ssize(bootstrap_.arguments));
        for (auto at = std::ssize(bootstrap_.arguments) - 1; at >= 0; --at) {
            const Value isTried = build_.binary(Op::LessOrEqual, arguments_[1].value, build_.integer(at));
            index = build_.select(build_.binary(Op::And, isTried, matchesLabel(bootstrap_.arguments[at])),
                                  build_.integer(at), index);
        }
        if (!arguments_[0].isReference()) return machine_.primitive(index);
        return machine_.primitive(
            build_.select(areSameObject(machine_, arguments_[0], Machine::reference({})), build_.integer(-1), index));
    }

    [[nodiscard]] std::vector<MemberRef> components() const {
        std::vector<MemberRef> fields;
        for (const int getter :
             std::span(bootstrap_.arguments).subspan(std::min<std::size_t>(2, bootstrap_.arguments.size()))) {
            fields.push_back(referenceTo(machine_.classes.resolveField(pool_.methodHandle(getter).member)));
        }
        return fields;
    }

    Value areEqual(const std::string& type, const Operand& a, const Operand& b) {
        const auto primitive = classfile::primitiveOf(type);
        if (!primitive) {
            const Operand same = invokeExact(
                machine_, {"java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z"}, {a, b});
            return build_.equals(same.value, 1);
        }
        if (!ir::isFloating(a.type)) return build_.binary(Op::Equal, a.value, b.value);
        return build_.equals(
            invokeExact(machine_, {classfile::boxClass(*primitive), "compare", "(" + type + type + ")I"}, {a, b}).value,
            0);
    }

    Operand ifHolds(Value condition, std::function<Operand()> then) {
        return machine_.branch({{condition, std::move(then)},
                                {build_.boolean(true), [this] { return machine_.primitive(build_.integer(0)); }}});
    }

    Operand recordEquals() {
        const KeepAlive both(machine_.active, arguments_);
        return ifHolds(isInstance(machine_, arguments_[1], owner_.name), [&] {
            const Operand other = requireNonNull(machine_, checkCast(machine_, arguments_[1], owner_.name));
            Operand result = machine_.primitive(build_.integer(1));
            for (const MemberRef& field : components()) {
                result = ifHolds(build_.equals(result.value, 1), [&] {
                    const Operand mine = getField(machine_, arguments_[0], field);
                    const Value same = areEqual(field.descriptor, mine, getField(machine_, other, field));
                    return machine_.primitive(build_.select(same, build_.integer(1), build_.integer(0)));
                });
            }
            return result;
        });
    }

    Operand recordHashCode() {
        constexpr int kMultiplier = 31;
        const KeepAlive record(machine_.active, arguments_);
        Value hash = build_.integer(0);
        for (const MemberRef& field : components()) {
            const auto type = classfile::primitiveOf(field.descriptor);
            const MemberRef hasher =
                type ? MemberRef{classfile::boxClass(*type), "hashCode", "(" + field.descriptor + ")I"}
                     : MemberRef{"java/util/Objects", "hashCode", "(Ljava/lang/Object;)I"};
            const Value part = invokeExact(machine_, hasher, {getField(machine_, arguments_[0], field)}).value;
            hash = build_.binary(Op::Add, build_.binary(Op::Multiply, hash, build_.integer(kMultiplier)), part);
        }
        return machine_.primitive(hash);
    }

    Machine& machine_;
    ir::Builder& build_;
    const classfile::ClassFile& owner_;
    const classfile::ConstantPool& pool_;
    classfile::DynamicRef call_;
    const classfile::Bootstrap& bootstrap_;
    classfile::Signature signature_;
    std::vector<Operand> arguments_;
};

}  // namespace

void executeInvokeDynamic(Machine& machine) {
    push(machine, DynamicCall(machine).run());
}

}  // namespace bytelift::lift
