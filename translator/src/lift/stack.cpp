#include "lift/stack.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "support/reversed.hpp"

namespace bytelift::lift {

Type typeOfLetter(char letter) {
    return letter == 'J' ? Type::Long : letter == 'F' ? Type::Float : letter == 'D' ? Type::Double : Type::Int;
}

void push(Machine& machine, Operand operand) {
    Frame& frame = machine.frame();
    if (!operand.isDefined() || std::ssize(frame.stack) >= frame.flow->code.maxStack) illTyped();
    operand.producer = frame.instruction;
    frame.stack.push_back(std::move(operand));
}

void push(Machine& machine, Value value) {
    ir::Builder& build = machine.build();
    push(machine,
         machine.primitive(build[value].type == Type::Bool ? build.select(value, build.integer(1), build.integer(0))
                                                           : value));
}

Operand popAny(Machine& machine) {
    std::vector<Operand>& stack = machine.frame().stack;
    if (stack.empty()) illTyped();
    Operand top = std::move(stack.back());
    stack.pop_back();
    return top;
}

Value popValue(Machine& machine, Type type) {
    const Operand top = popAny(machine);
    if (top.isReference() || top.type != type) illTyped();
    return top.value;
}

Operand popReference(Machine& machine) {
    Operand top = popAny(machine);
    if (!top.isReference()) illTyped();
    return top;
}

Operand pop(Machine& machine, const std::string& descriptor) {
    const auto type = classfile::primitiveOf(descriptor);
    return type ? machine.primitive(popValue(machine, ir::computationalType(*type))) : popReference(machine);
}

std::vector<Operand> popArguments(Machine& machine, const std::string& methodDescriptor, bool hasReceiver) {
    const classfile::Signature signature = classfile::parseSignature(methodDescriptor);
    std::vector<Operand> arguments;
    for (const std::string& parameter : Reversed(signature.parameters)) arguments.push_back(pop(machine, parameter));
    if (hasReceiver) arguments.push_back(popReference(machine));
    std::ranges::reverse(arguments);
    return arguments;
}

void nameAfterLocal(Machine& machine, int slot, int pc) {
    const Frame& frame = machine.frame();
    const std::string name = frame.flow->code.variableName(slot, pc);
    if (name.empty()) return;
    const std::function<void(const Operand&, const std::string&)> apply = [&](const Operand& operand,
                                                                              const std::string& as) {
        if (operand.value) machine.build()[operand.value].suggestName(as);
        for (const Referent& referent : operand.referents) {
            if (referent.kind == Referent::Kind::Scratch) machine.memories.nameScratch(referent.id, as);
            if (referent.kind == Referent::Kind::Heap) apply(referent.parts[0], as);
            if (referent.kind != Referent::Kind::Immutable) continue;
            const std::vector<const Member*> fields =
                machine.classes.instanceFields(machine.numberings.strings[referent.id]);
            for (std::size_t at = 0; at < fields.size() && at + 1 < referent.parts.size(); ++at)
                apply(referent.parts[at + 1], as + "." + fields[at]->name);
        }
    };
    apply(frame.locals[slot], name);
}

}  // namespace bytelift::lift
