#include "lift/registers.hpp"

namespace bytelift::lift {

void Registers::store(const std::vector<Operand>& shapes, const std::vector<Operand>* operands) {
    for (std::size_t at = 0; at < shapes.size(); ++at) {
        machine_.mergeAll({&shapes[at], operands == nullptr ? nullptr : &operands->at(at)},
                          [&](Type type, const std::vector<Value>& values) {
                              const Value value = values[1] ? values[1] : build_.constant(type, 0);
                              const auto [memory, index] = next(type);
                              build_.store(memory, index, toRegister(value));
                              return value;
                          });
    }
}

void Registers::store(const Cells& shapes, const Cells& cells) {
    for (const auto& [cell, contents] : shapes) store(contents, cells.contains(cell) ? &cells.at(cell) : nullptr);
}

std::vector<Operand> Registers::load(const std::vector<Operand>& shapes) {
    std::vector<Operand> operands;
    for (const Operand& shape : shapes) {
        operands.push_back(machine_.mergeAll({&shape}, [&](Type type, const std::vector<Value>&) {
            const auto [memory, index] = next(type);
            if (type != Type::Bool) return build_.load(memory, type, index);
            return build_.equals(build_.load(memory, Type::Int, index), 1);
        }));
        operands.back().producer = -1;
    }
    return operands;
}

Cells Registers::load(const Cells& shapes) {
    Cells cells;
    for (const auto& [cell, contents] : shapes) cells[cell] = load(contents);
    return cells;
}

Value Registers::toRegister(Value value) {
    return build_[value].type == Type::Bool ? build_.select(value, build_.integer(1), build_.integer(0)) : value;
}

std::pair<int, Value> Registers::next(Type type) {
    const Type kept = type == Type::Bool ? Type::Int : type;
    const auto [memory, index] = machine_.memories.registerOf(bank_, kept, used_[kept]++);
    return {memory, build_.integer(index)};
}

}  // namespace bytelift::lift
