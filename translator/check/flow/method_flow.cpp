#include "flow/method_flow.hpp"

#include <algorithm>
#include <set>

#include "classfile/descriptor.hpp"
#include "support/work.hpp"

namespace bytelift::check {
namespace {

using classfile::Instruction;
using classfile::Opcode;

std::size_t wordsOf(char type) {
    return type == 'V' ? 0 : type == 'J' || type == 'D' ? 2 : 1;
}

/// As descriptor letters.
struct StackEffect {
    std::string takes;
    char gives = 'V';
};

StackEffect callEffect(const std::string& descriptor, bool hasReceiver) {
    const classfile::Signature signature = classfile::parseSignature(descriptor);
    StackEffect effect{hasReceiver ? "A" : "", signature.result[0]};
    for (const std::string& parameter : signature.parameters) effect.takes += parameter[0];
    return effect;
}

char constantType(const classfile::ConstantPool& pool, int index) {
    using classfile::Tag;
    const Tag tag = pool.tag(index);
    if (tag == Tag::Dynamic) return pool.dynamic(index).descriptor[0];
    return tag == Tag::Long || tag == Tag::Double ? 'J' : 'A';
}

StackEffect effectOf(const Instruction& instruction, const classfile::ConstantPool& pool) {
    using enum Opcode;
    const char type = instruction.type;
    const auto field = [&] { return pool.member(instruction.index).descriptor[0]; };
    switch (instruction.opcode) {
    case PushNull:
    case New: return {"", 'A'};
    case PushNumber: return {"", type};
    case PushConstant: return {"", constantType(pool, instruction.index)};
    case LoadElement: return {"AI", type};
    case StoreElement: return {{'A', 'I', type}};
    case Pop: return {std::string(instruction.number, 'I')};
    case Add:
    case Subtract:
    case Multiply:
    case Divide:
    case Remainder:
    case And:
    case Or:
    case Xor: return {{type, type}, type};
    case Negate: return {{type}, type};
    case ShiftLeft:
    case ShiftRight:
    case ShiftRightUnsigned: return {{type, 'I'}, type};
    case Convert: return {{type}, static_cast<char>(instruction.number)};
    case Compare: return {{type, type}, 'I'};
    case IfCompare: return {"II"};
    case IfZero:
    case Switch:
    case Throw:
    case Monitor: return {"I"};
    case Return: return {{type}};
    case GetStatic: return {"", field()};
    case PutStatic: return {{field()}};
    case GetField: return {"A", field()};
    case PutField: return {{'A', field()}};
    case InvokeVirtual:
    case InvokeSpecial:
    case InvokeInterface: return callEffect(pool.member(instruction.index).descriptor, true);
    case InvokeStatic: return callEffect(pool.member(instruction.index).descriptor, false);
    case InvokeDynamic: return callEffect(pool.dynamic(instruction.index).descriptor, false);
    case NewPrimitiveArray:
    case NewReferenceArray: return {"I", 'A'};
    case NewMultiArray: return {std::string(instruction.number, 'I'), 'A'};
    case ArrayLength:
    case InstanceOf: return {"A", 'I'};
    default: return {};
    }
}

bool isReferenceLetter(char type) {
    return type == 'A' || type == 'L' || type == '[';
}

/// The locals, then the stack, with an entry for each word.
using Words = std::vector<Producers>;

class OperandTracer {
public:
    OperandTracer(const Member& method, const classfile::Code& code)
        : method_(method),
          code_(code),
          locals_(code.maxLocals + 1),
          states_(code.instructions.size()),
          operands_(code.instructions.size()),
          isJoin_(code.instructions.size()) {
        for (const Instruction& instruction : code.instructions) {
            for (const int target : instruction.targets) isJoin_[target] = true;
        }
        for (const classfile::Code::TryBlock& block : code.tryBlocks) {
            const auto handler = std::ranges::lower_bound(code.instructions, block.handlerPc, {}, &Instruction::pc);
            if (handler == code.instructions.end()) badInput("an exception handler lies outside its method");
            handlers_.push_back(static_cast<int>(handler - code.instructions.begin()));
            isJoin_[handlers_.back()] = true;
        }
    }

    Operands run() {
        Words words;
        int parameter = 0;
        for (const char type : callEffect(method_.descriptor, !method_.is(classfile::kStatic)).takes)
            push(words, type, parameterProducer(parameter++));
        words.resize(locals_);
        flowTo(0, words);
        while (!pending_.empty()) runFrom(pending_.extract(pending_.begin()).value());
        return std::move(operands_);
    }

private:
    static void push(Words& words, char type, int producer) {
        words.resize(words.size() + wordsOf(type));
        if (isReferenceLetter(type)) words.back() = {producer};
    }

    /// The place of the deepest of the top `count` words.
    Words::iterator top(Words& words, std::size_t count) const {
        if (words.size() < locals_ + count) badInput("an instruction finds too few values on the stack");
        return words.end() - static_cast<std::ptrdiff_t>(count);
    }

    Producers pop(Words& words, char type) const {
        const auto first = top(words, wordsOf(type));
        Producers value = first == words.end() ? Producers{} : *first;
        words.erase(first, words.end());
        return value;
    }

    void flowTo(int target, const Words& words) {
        constexpr int kStepsPerWord = 4;
        spend(kStepsPerWord * words.size());
        Words& known = states_[target];
        if (known.empty()) {
            known = words;
            pending_.insert(target);
        }
        if (known.size() != words.size()) badInput("the stack has different depths where branches meet");
        for (std::size_t at = 0; at < words.size(); ++at) {
            if (std::ranges::includes(known[at], words[at])) continue;
            Producers both;
            std::ranges::set_union(known[at], words[at], std::back_inserter(both));
            spend(both.size());
            known[at] = std::move(both);
            pending_.insert(target);
        }
    }

    void flowToHandlers(int pc, const Words& words) {
        spend(handlers_.size());
        for (std::size_t at = 0; at < handlers_.size(); ++at) {
            if (!code_.tryBlocks[at].span.contains(pc)) continue;
            Words caught(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(locals_));
            caught.push_back({kCaught});
            flowTo(handlers_[at], caught);
        }
    }

    void runFrom(int start) {
        Words words = states_[start];
        for (int at = start;; ++at) {
            const Instruction& instruction = code_.instructions[at];
            flowToHandlers(instruction.pc, words);
            execute(at, words);
            for (const int target : instruction.targets) flowTo(target, words);
            if (!instruction.fallsThrough()) return;
            if (isJoin_[at + 1]) return flowTo(at + 1, words);
        }
    }

    void execute(int at, Words& words) {
        const Instruction& instruction = code_.instructions[at];
        spend(1);
        if (instruction.opcode == Opcode::Load) {
            words.insert(words.end(), wordsOf(instruction.type), Producers(words[instruction.index]));
        } else if (instruction.opcode == Opcode::Store) {
            words[instruction.index] = pop(words, instruction.type);
        } else if (instruction.opcode == Opcode::Duplicate) {
            const Words copies(top(words, instruction.number), words.end());
            words.insert(top(words, instruction.number + instruction.index), copies.begin(), copies.end());
        } else if (instruction.opcode == Opcode::Swap) {
            std::swap(*top(words, 2), words.back());
        } else {
            const StackEffect effect = effectOf(instruction, method_.owner->pool);
            operands_[at].resize(effect.takes.size());
            for (std::size_t left = effect.takes.size(); left > 0; --left)
                operands_[at][left - 1] = pop(words, effect.takes[left - 1]);
            push(words, effect.gives, at);
        }
    }

    const Member& method_;
    const classfile::Code& code_;
    std::size_t locals_;
    std::vector<Words> states_;  ///< At the joins that have been reached.
    Operands operands_;
    std::vector<bool> isJoin_;
    std::vector<int> handlers_;
    std::set<int> pending_;
};

}  // namespace

Operands traceOperands(const Member& method, const classfile::Code& code) {
    return OperandTracer(method, code).run();
}

std::optional<LambdaFactory> lambdaFactory(const classfile::ClassFile& owner, const Instruction& instruction) {
    if (instruction.opcode != Opcode::InvokeDynamic) return std::nullopt;
    const classfile::DynamicRef call = owner.pool.dynamic(instruction.index);
    if (call.bootstrap >= std::ssize(owner.bootstraps)) badInput("a bootstrap method is missing");
    const classfile::Bootstrap& bootstrap = owner.bootstraps[call.bootstrap];
    if (bootstrap.method.member.owner != "java/lang/invoke/LambdaMetafactory") return std::nullopt;
    if (bootstrap.arguments.size() < 3) badInput("a bootstrap method lacks an argument");
    return LambdaFactory{classfile::classOfDescriptor(classfile::parseSignature(call.descriptor).result),
                         call.name,
                         owner.pool.methodType(bootstrap.arguments[0]),
                         owner.pool.methodType(bootstrap.arguments[2]),
                         call.descriptor,
                         owner.pool.methodHandle(bootstrap.arguments[1])};
}

}  // namespace bytelift::check
