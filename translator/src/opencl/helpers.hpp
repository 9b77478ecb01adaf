#pragma once

#include <set>
#include <string>
#include <string_view>

#include "ir/ir.hpp"

namespace bytelift::opencl {

/// The small OpenCL C functions that give operations Java's meaning. Only those that are used get printed.
class Helpers {
public:
    /// The name of the helper `operation` for `type`, such as int_add.
    std::string use(std::string_view operation, ir::Type type);
    /// `space` is the address space of the pointer.
    std::string useAtomic(ir::AtomicKind kind, ir::Type type, std::string_view space);
    std::string useFailure();

    [[nodiscard]] const std::string& definitions() const { return definitions_; }

private:
    std::string define(std::string name, std::string text, ir::Type type);

    std::set<std::string> defined_;
    std::string definitions_;
};

}  // namespace bytelift::opencl
