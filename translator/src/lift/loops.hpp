#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// A shape, with no values, that covers `operands` however often a loop or a recursion goes round.
Operand widen(Machine& machine, const std::vector<const Operand*>& operands);

/// A loop whose body is being lifted. It carries what earlier rounds saw it change, and spoils the round if
/// that was too little.
class OpenLoop {
public:
    /// Opens and enters the loop, and puts its carried values into the machine's state.
    OpenLoop(Machine& machine, int headerBlock);

    /// Jumps back to the start with the machine's state.
    void repeat();

private:
    /// Whether a variable has moved to another object that the kernel made, with no test that only the device can make.
    [[nodiscard]] bool walksOwnObjects() const;
    void carry(std::vector<Operand>& shapes, std::vector<Operand>& operands);
    /// Returns whether `shape` had to grow.
    bool passBack(Operand& shape, bool isCarried, const Operand* atStart, const Operand* now, std::vector<Value>& args);

    Machine& machine_;
    Value region_;
    Shapes::LoopKey key_;
    State shapes_;
    State carriedShapes_;  ///< As they were when the loop was opened.
    State atStart_;
};

}  // namespace bytelift::lift
