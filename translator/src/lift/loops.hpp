#pragma once

#include "lift/machine.hpp"

namespace bytelift::lift {

/// A loop whose body is being lifted. It carries what earlier rounds saw it change, and learns when that was too
/// little.
class OpenLoop {
public:
    /// Opens and enters the loop, and puts its carried values into the machine's state.
    OpenLoop(Machine& machine, int headerBlock);

    /// Jumps back to the start with the machine's state.
    void repeat();

private:
    void carry(std::vector<Operand>& shapes, std::vector<Operand>& operands);
    void passBack(Operand& shape, bool isCarried, const Operand* atStart, const Operand* now, std::vector<Value>& args);

    Machine& machine_;
    Value region_;
    State& shapes_;
    State carriedShapes_;  ///< As they were when the loop was opened.
    State atStart_;
};

}  // namespace bytelift::lift
