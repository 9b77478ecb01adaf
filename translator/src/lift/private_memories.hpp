// The memories of a module that hold none of the host's data. Each is made on first use.
#pragma once

#include <map>
#include <string>

#include "ir/ir.hpp"
#include "lift/numberings.hpp"

namespace bytelift::lift {

class PrivateMemories {
public:
    PrivateMemories(ir::Module& module, const Numberings& numberings)
        : memories_(module.memories), numberings_(numberings) {}

    /// Makes room for `length` elements in all slots of the allocation together.
    void reserve(int allocation, std::int64_t length);
    /// For the primitive arrays of an allocation.
    int ofScratch(int allocation);
    /// The first name sticks.
    void nameScratch(int allocation, const std::string& name);
    /// For one of the values in the elements of an array of objects.
    int ofElementValue(int allocation, int place, Type type);
    /// The memory and index for one of the values that a subroutine takes or gives. `bank` stands for that list.
    std::pair<int, int> registerOf(int bank, Type type, int ordinal);
    /// Lets all banks share the same few registers. That is sound since each is loaded right after it is stored.
    void packRegisters(ir::Function& kernel);
    /// One int that counts how much deeper a recursion may go.
    int ofDepthLeft();
    /// Of ints.
    int addArray(std::string name, std::int64_t length);
    /// The characters of a string literal.
    int ofLiteral(int string);

private:
    int addPrivate(Primitive element, std::string name = {});
    int fitted(int memory, int allocation);

    std::vector<ir::Memory>& memories_;
    const Numberings& numberings_;
    std::map<int, std::int64_t> reserved_;
    std::map<int, int> scratch_;
    std::map<std::tuple<int, int, Type>, int> elementValues_;
    std::map<Type, int> registerMemories_;
    Interner<std::tuple<int, Type, int>> registers_;  ///< A bank, a type and an ordinal.
    std::optional<int> depthLeft_;
    std::map<int, int> literals_;
};

}  // namespace bytelift::lift
