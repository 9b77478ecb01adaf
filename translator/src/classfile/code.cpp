#include "classfile/code.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "classfile/coverage_probes.hpp"
#include "support/work.hpp"

namespace bytelift::classfile {
namespace {

using enum Opcode;

// The orders in which the JVM's opcode table lists types.
constexpr std::string_view kValueTypes = "IJFDA";
constexpr std::string_view kElementTypes = "IJFDABCS";
constexpr std::string_view kNewArrayTypes = "ZCFDBSIJ";
constexpr std::string_view kConversions = "IJIFIDJIJFJDFIFJFDDIDJDFIBICIS";
constexpr std::size_t kMaxCodeLength = 65535;
constexpr std::size_t kLongestVariableName = 200;

Opcode offset(Opcode first, int distance) {
    return static_cast<Opcode>(static_cast<int>(first) + distance);
}

/// Reads one instruction. Its targets are byte offsets from its own start.
class InstructionReader {
public:
    explicit InstructionReader(ByteReader& reader) : reader_(reader) {}

    Instruction read() {
        int code = reader_.u1();
        wide_ = code == 196;
        if (wide_) {
            code = reader_.u1();
            const bool widens = (code >= 21 && code <= 25) || (code >= 54 && code <= 58) || code == 132 || code == 169;
            if (!widens) badInput(fmt::format("opcode {} cannot be wide", code));
        }
        if (code <= 20) return constant(code);
        if (code <= 53) return transfer(code - 21, Load, LoadElement);
        if (code <= 86) return transfer(code - 54, Store, StoreElement);
        if (code <= 152) return operation(code);
        if (code <= 177 || code >= 198) return control(code);
        return object(code);
    }

private:
    int local() { return wide_ ? reader_.u2() : reader_.u1(); }

    Instruction constant(int code) {
        const auto push = [](char type, int number) {
            return Instruction{.opcode = PushNumber, .type = type, .number = number};
        };
        if (code <= 1) return {.opcode = code == 0 ? Nop : PushNull};
        if (code <= 8) return push('I', code - 3);
        if (code <= 10) return push('J', code - 9);
        if (code <= 13) return push('F', code - 11);
        if (code <= 15) return push('D', code - 14);
        if (code <= 17) return push('I', code == 16 ? reader_.s1() : reader_.s2());
        return {.opcode = PushConstant, .index = code == 18 ? reader_.u1() : reader_.u2()};
    }

    Instruction transfer(int form, Opcode onLocal, Opcode onElement) {
        if (form < 5) return {.opcode = onLocal, .type = kValueTypes[form], .index = local()};
        if (form < 25) return {.opcode = onLocal, .type = kValueTypes[(form - 5) / 4], .index = (form - 5) % 4};
        return {.opcode = onElement, .type = kElementTypes[form - 25]};
    }

    Instruction operation(int code) {
        if (code <= 88) return {.opcode = Pop, .number = code - 86};
        if (code <= 94) return {.opcode = Duplicate, .index = (code - 89) % 3, .number = (code - 89) / 3 + 1};
        if (code == 95) return {.opcode = Swap};
        if (code <= 119) return {.opcode = offset(Add, (code - 96) / 4), .type = kValueTypes[code % 4]};
        if (code <= 131) return {.opcode = offset(ShiftLeft, (code - 120) / 2), .type = kValueTypes[code % 2]};
        if (code == 132)
            return {.opcode = Increment, .type = 'I', .index = local(), .number = wide_ ? reader_.s2() : reader_.s1()};
        if (code <= 147) {
            const std::string_view pair = kConversions.substr(static_cast<std::size_t>(code - 133) * 2);
            return {.opcode = Convert, .type = pair[0], .number = pair[1]};
        }
        return {.opcode = Compare, .type = kValueTypes[(code - 145) / 2], .number = code % 2 == 1 ? -1 : 1};
    }

    Instruction branch(Opcode opcode, char type, int relation) {
        return {.opcode = opcode, .type = type, .relation = static_cast<Relation>(relation), .targets = {reader_.s2()}};
    }

    Instruction control(int code) {
        if (code <= 158) return branch(IfZero, 'I', code - 153);
        if (code <= 164) return branch(IfCompare, 'I', code - 159);
        if (code <= 166) return branch(IfCompare, 'A', code - 165);
        if (code == 167 || code == 200) return {.opcode = Goto, .targets = {code == 167 ? reader_.s2() : reader_.s4()}};
        if (code == 168 || code == 201)
            return {.opcode = Subroutine, .number = code == 168 ? reader_.s2() : reader_.s4()};
        if (code == 169) return {.opcode = Subroutine, .number = local()};
        if (code <= 171) return switchTable(code == 170);
        if (code <= 177) return {.opcode = Return, .type = code == 177 ? 'V' : kValueTypes[code - 172]};
        if (code <= 199) return branch(IfZero, 'A', code - 198);
        badInput(fmt::format("opcode {} does not exist", code));
    }

    Instruction switchTable(bool isDense) {
        reader_.take((4 - reader_.position() % 4) % 4);
        Instruction instruction{.opcode = Switch};
        const int otherwise = reader_.s4();
        const std::int64_t low = isDense ? reader_.s4() : 1;
        const std::int64_t high = reader_.s4();
        for (std::int64_t key = low; key <= high; ++key) {
            instruction.keys.push_back(isDense ? static_cast<int>(key) : reader_.s4());
            instruction.targets.push_back(reader_.s4());
        }
        if (std::ranges::adjacent_find(instruction.keys, std::greater_equal{}) != instruction.keys.end()) {
            badInput("the keys of a switch are out of order");
        }
        instruction.targets.push_back(otherwise);
        return instruction;
    }

    Instruction object(int code) {
        if (code <= 187) {
            Instruction instruction{.opcode = offset(GetStatic, code - 178), .index = reader_.u2()};
            if (code == 185 || code == 186) reader_.take(2);
            return instruction;
        }
        switch (code) {
        case 188: {
            const auto type = static_cast<std::size_t>(reader_.u1() - 4);
            if (type >= kNewArrayTypes.size()) badInput("newarray has an unknown element type");
            return {.opcode = NewPrimitiveArray, .type = kNewArrayTypes[type]};
        }
        case 189: return {.opcode = NewReferenceArray, .index = reader_.u2()};
        case 190: return {.opcode = ArrayLength};
        case 191: return {.opcode = Throw};
        case 192: return {.opcode = CheckCast, .index = reader_.u2()};
        case 193: return {.opcode = InstanceOf, .index = reader_.u2()};
        case 197: return {.opcode = NewMultiArray, .index = reader_.u2(), .number = reader_.u1()};
        default: return {.opcode = Monitor};
        }
    }

    ByteReader& reader_;
    bool wide_ = false;
};

void resolveOperands(Code& code) {
    for (Instruction& instruction : code.instructions) {
        for (int& target : instruction.targets) {
            const std::int64_t pc = std::int64_t{instruction.pc} + target;
            const auto found = std::ranges::lower_bound(code.instructions, pc, {}, &Instruction::pc);
            if (found == code.instructions.end() || found->pc != pc)
                badInput("a branch does not lead to an instruction");
            target = static_cast<int>(found - code.instructions.begin());
        }
        const bool usesLocal = instruction.opcode >= Load && instruction.opcode <= Increment;
        if (usesLocal && instruction.index >= code.maxLocals) badInput("a local variable's number is out of range");
    }
    if (code.instructions.empty() || code.instructions.back().fallsThrough())
        badInput("control runs off the end of a method");
}

void readDebugTables(Code& code, ByteReader& reader, const ConstantPool& pool) {
    std::map<int, int> lineFromPc;
    readAttributes(reader, pool, [&](const std::string& attribute, ByteReader& table) {
        if (attribute != "LineNumberTable" && attribute != "LocalVariableTable") return;
        for (int left = table.u2(); left > 0; --left) {
            const int start = table.u2();
            if (attribute == "LineNumberTable") {
                lineFromPc.emplace(start, table.u2());
                continue;
            }
            const int end = start + table.u2();
            std::string name = pool.utf8(table.u2());
            table.u2();
            code.variables.push_back({{start, end}, table.u2(), std::move(name)});
        }
    });
    std::stable_sort(code.variables.begin(), code.variables.end(),
                     [](const Code::Variable& a, const Code::Variable& b) { return a.slot < b.slot; });
    for (Instruction& instruction : code.instructions) {
        const auto after = lineFromPc.upper_bound(instruction.pc);
        if (after != lineFromPc.begin()) instruction.line = std::prev(after)->second;
    }
}

}  // namespace

bool Instruction::fallsThrough() const {
    return opcode != Goto && opcode != Switch && opcode != Return && opcode != Throw && opcode != Subroutine;
}

std::string Code::variableName(int slot, int pc) const {
    auto variable = std::ranges::lower_bound(variables, slot, {}, &Variable::slot);
    for (; variable != variables.end() && variable->slot == slot; ++variable) {
        spend(8);
        if (variable->span.contains(pc)) return variable->name.substr(0, kLongestVariableName);
    }
    return {};
}

Code decode(const Member& method) {
    ByteReader reader(method.code);
    Code code;
    code.maxStack = reader.u2();
    code.maxLocals = reader.u2();
    ByteReader bytecode(reader.take(reader.u4()));
    if (bytecode.remaining() > kMaxCodeLength) badInput("a method is longer than the JVM allows");
    spend(8 * bytecode.remaining() + 2 * reader.remaining());
    while (bytecode.remaining() > 0) {
        const auto pc = static_cast<int>(bytecode.position());
        code.instructions.push_back(InstructionReader(bytecode).read());
        code.instructions.back().pc = pc;
    }
    resolveOperands(code);
    removeCoverageProbes(code.instructions, method.owner->pool);
    for (int left = reader.u2(); left > 0; --left) {
        const Code::Span span{reader.u2(), reader.u2()};
        const int handlerPc = reader.u2();
        const int caught = reader.u2();
        code.tryBlocks.push_back({span, handlerPc, caught == 0 ? "" : method.owner->pool.className(caught)});
    }
    readDebugTables(code, reader, method.owner->pool);
    return code;
}

}  // namespace bytelift::classfile
