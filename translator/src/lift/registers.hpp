// How values travel to and from a subroutine: in private memory, at constant indices.
#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// Hands out registers in the order in which shapes list their values.
class Registers {
public:
    static Registers forArguments(Machine& machine, int subroutine) { return {machine, 2 * subroutine}; }
    static Registers forResults(Machine& machine, int subroutine) { return {machine, 2 * subroutine + 1}; }

    /// Stores zeroes where `operands` is null, or lacks a referent of the shape.
    void store(const std::vector<Operand>& shapes, const std::vector<Operand>* operands);
    void store(const Cells& shapes, const Cells& cells);
    std::vector<Operand> load(const std::vector<Operand>& shapes);
    Cells load(const Cells& shapes);

private:
    Registers(Machine& machine, int bank) : machine_(machine), build_(machine.build()), bank_(bank) {}

    Value toRegister(Value value);
    /// A memory and an index.
    std::pair<int, Value> next(Type type);

    Machine& machine_;
    ir::Builder& build_;
    int bank_;
    std::map<Type, int> used_;
};

}  // namespace bytelift::lift
