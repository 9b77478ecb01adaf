#include "lift/null_message.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using classfile::Instruction;
using classfile::Opcode;

constexpr int kDeepestExpression = 5;

std::string shortTypeName(const std::string& descriptor) {
    std::string name = classfile::sourceName(descriptor);
    const std::string element = name.substr(0, name.find('['));
    return element == "java.lang.Object" || element == "java.lang.String"
               ? name.substr(std::string_view("java.lang.").size())
               : name;
}

std::string methodText(const MemberRef& method) {
    std::string parameters;
    for (const std::string& type : classfile::parseSignature(method.descriptor).parameters)
        parameters += (parameters.empty() ? "" : ", ") + shortTypeName(type);
    const std::string owner = classfile::isArray(method.owner)
                                  ? dotted(method.owner)
                                  : shortTypeName(classfile::descriptorOfClass(method.owner));
    return fmt::format("{}.{}({})", owner, method.name, parameters);
}

std::string localText(const Frame& frame, const Instruction& load) {
    const classfile::Code& code = frame.flow->code;
    if (std::string name = code.variableName(load.index, load.pc); !name.empty()) return name;
    const bool isAssigned = std::ranges::any_of(code.instructions, [&](const Instruction& each) {
        return each.opcode == Opcode::Store && each.index == load.index && each.pc < load.pc;
    });
    if (!isAssigned && load.index == 0 && !frame.method->is(classfile::kStatic)) return "this";
    int slot = frame.method->is(classfile::kStatic) ? 0 : 1;
    int number = 0;
    for (const std::string& type : classfile::parseSignature(frame.method->descriptor).parameters) {
        ++number;
        if (!isAssigned && slot == load.index) return fmt::format("<parameter{}>", number);
        slot += type == "J" || type == "D" ? 2 : 1;
    }
    return fmt::format("<local{}>", load.index);
}

/// Empty if the JVM would not describe it.
std::string expressionText(const Frame& frame, int producer, int depth) {
    if (producer < 0 || depth == kDeepestExpression) return {};
    const Instruction& instruction = frame.flow->code.instructions[producer];
    const auto operand = [&](int fromTop) {
        return expressionText(frame, frame.producers.at(producer).at(fromTop), depth + 1);
    };
    switch (instruction.opcode) {
    case Opcode::PushNull: return "null";
    case Opcode::PushNumber: return std::to_string(instruction.number);
    case Opcode::Load: return localText(frame, instruction);
    case Opcode::LoadElement: {
        if (instruction.type != 'A' && instruction.type != 'I') return {};
        const std::string array = operand(1);
        const std::string index = expressionText(frame, frame.producers.at(producer)[0], depth);
        return fmt::format("{}[{}]", array.empty() ? "..." : array, index.empty() ? "..." : index);
    }
    case Opcode::GetStatic: {
        const MemberRef field = frame.pool().member(instruction.index);
        return shortTypeName(classfile::descriptorOfClass(field.owner)) + "." + field.name;
    }
    case Opcode::GetField: {
        const std::string object = operand(0);
        return object + (object.empty() ? "" : ".") + frame.pool().member(instruction.index).name;
    }
    default:
        return instruction.isInvoke() && instruction.opcode != Opcode::InvokeDynamic
                   ? methodText(frame.pool().member(instruction.index))
                   : "";
    }
}

std::string actionText(const Frame& frame) {
    const Instruction& instruction = frame.current();
    const auto elements = [&]() -> std::string {
        if (instruction.type == 'A') return "object";
        return instruction.type == 'B' ? "byte/boolean" : classfile::sourceName(std::string(1, instruction.type));
    };
    switch (instruction.opcode) {
    case Opcode::LoadElement: return "Cannot load from " + elements() + " array";
    case Opcode::StoreElement: return "Cannot store to " + elements() + " array";
    case Opcode::ArrayLength: return "Cannot read the array length";
    case Opcode::Throw: return "Cannot throw exception";
    case Opcode::GetField: return fmt::format("Cannot read field \"{}\"", frame.pool().member(instruction.index).name);
    case Opcode::PutField:
        return fmt::format("Cannot assign field \"{}\"", frame.pool().member(instruction.index).name);
    case Opcode::InvokeVirtual:
    case Opcode::InvokeSpecial:
    case Opcode::InvokeInterface:
        return fmt::format("Cannot invoke \"{}\"", methodText(frame.pool().member(instruction.index)));
    default: return {};
    }
}

}  // namespace

std::string nullMessage(const Frame& frame, int producer) {
    if (isStandIn(frame.method->owner->name)) return {};
    std::string action = actionText(frame);
    const std::string cause = expressionText(frame, producer, 0);
    if (action.empty() || cause.empty()) return action;
    const bool isResult = frame.flow->code.instructions[producer].isInvoke();
    return fmt::format("{} because {}\"{}\" is null", action, isResult ? "the return value of " : "", cause);
}

}  // namespace bytelift::lift
