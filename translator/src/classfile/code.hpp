// A method's bytecode, decoded into a small regular instruction set.
#pragma once

#include <string>
#include <vector>

#include "classfile/class_file.hpp"

namespace bytelift::classfile {

/// Each stands for a family of JVM opcodes. The comments say what Instruction's operands hold.
enum class Opcode : std::uint8_t {
    Nop,
    PushNull,
    PushNumber,    ///< `number`, converted to `type`
    PushConstant,  ///< `index` into the pool
    Load,          ///< local `index`
    Store,         ///< local `index`
    Increment,     ///< local `index` by `number`
    LoadElement,
    StoreElement,
    Pop,        ///< `number` words
    Duplicate,  ///< `number` words, inserted `index` words further down
    Swap,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Negate,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Convert,  ///< from `type` to the type with the letter `number`
    Compare,  ///< `number` is the result for NaN
    IfZero,   ///< compares with 0 or null by `relation`
    IfCompare,
    Goto,
    Switch,
    Return,
    Throw,
    GetStatic,
    PutStatic,
    GetField,
    PutField,
    InvokeVirtual,
    InvokeSpecial,
    InvokeStatic,
    InvokeInterface,
    InvokeDynamic,
    New,
    NewPrimitiveArray,
    NewReferenceArray,
    NewMultiArray,  ///< `number` dimensions
    ArrayLength,
    CheckCast,
    InstanceOf,
    Monitor,
    Subroutine,
};

enum class Relation : std::uint8_t { Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual };

struct Instruction {
    Opcode opcode = Opcode::Nop;
    char type = 'V';  ///< A descriptor letter; 'A' for a reference.
    Relation relation = Relation::Equal;
    int index = 0;
    int number = 0;
    int pc = 0;
    int line = -1;
    std::vector<int> targets;  ///< Instruction numbers. A switch has its default last.
    std::vector<int> keys;

    [[nodiscard]] bool fallsThrough() const;
    [[nodiscard]] bool isInvoke() const { return opcode >= Opcode::InvokeVirtual && opcode <= Opcode::InvokeDynamic; }
};

struct Code {
    struct Span {
        int start = 0;
        int end = 0;
        [[nodiscard]] bool contains(int pc) const { return pc >= start && pc < end; }
    };
    struct TryBlock {
        Span span;
        int handlerPc = 0;
        std::string caught;  ///< The class of the exceptions that it takes; empty for all.
    };
    struct Variable {
        Span span;
        int slot = 0;
        std::string name;
    };

    int maxStack = 0;
    int maxLocals = 0;
    std::vector<Instruction> instructions;
    std::vector<TryBlock> tryBlocks;
    std::vector<Variable> variables;  ///< Sorted by slot.

    /// Empty without debug information.
    [[nodiscard]] std::string variableName(int slot, int pc) const;
};

/// Branch targets and local numbers of the result are in range, and control cannot run off its end.
Code decode(const Member& method);

}  // namespace bytelift::classfile
