#pragma once

#include <string>
#include <string_view>

namespace bytelift::opencl {

/// Indented source text.
struct Lines {
    std::string text;
    int indent = 1;

    [[nodiscard]] std::string indented(std::string_view statement) const {
        return std::string(static_cast<std::size_t>(indent) * 4, ' ').append(statement).append("\n");
    }

    void add(std::string_view statement) { text += indented(statement); }

    void open(std::string_view statement) {
        add(statement);
        ++indent;
    }

    void close() {
        --indent;
        add("}");
    }
};

}  // namespace bytelift::opencl
