// What a subroutine needs of the kernel's arguments and variables. The kernel puts them in one struct, each subroutine
// takes a pointer to it, and starts by copying what it uses into variables of the same names.
#pragma once

#include <map>
#include <string>

#include "opencl/expressions.hpp"
#include "opencl/lines.hpp"

namespace bytelift::opencl {

class ItemState {
public:
    static constexpr std::string_view kParameter = "private item_state* item_pointer";
    static constexpr std::string_view kArgument = "item_pointer";

    ItemState(const ir::Module& module, Symbols& symbols, Expressions& expressions)
        : module_(module), symbols_(symbols), expressions_(expressions) {}

    /// Writes the first lines of a subroutine.
    void unpack(const ir::Body& body, Lines& lines);
    /// A call that records a failure inside a subroutine, and tells whether it is the launch's first.
    [[nodiscard]] std::string failure(std::int64_t site, const std::string& first, const std::string& second);

    // These two come after all subroutines.
    /// Writes the lines of the kernel that fill the struct.
    void pack(Lines& lines) const;
    /// What must precede the subroutines.
    [[nodiscard]] std::string declarations() const;

private:
    const ir::Module& module_;
    Symbols& symbols_;
    Expressions& expressions_;
    std::map<std::string, std::string> types_;  ///< By the name of the member.
    bool recordsFailures_ = false;
};

}  // namespace bytelift::opencl
