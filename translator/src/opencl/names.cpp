#include "opencl/names.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace bytelift::opencl {
namespace {

constexpr std::size_t kLongestName = 48;

bool isDigit(char16_t c) {
    return c >= '0' && c <= '9';
}
bool isLower(char16_t c) {
    return c >= 'a' && c <= 'z';
}
bool isUpper(char16_t c) {
    return c >= 'A' && c <= 'Z';
}

bool isReserved(std::string_view name) {
    static const std::set<std::string_view> kTypes{"bool", "char",  "double", "float", "half",  "int",       "long",
                                                   "quad", "short", "uchar",  "uint",  "ulong", "ulonglong", "ushort"};
    static const std::set<std::string_view> kWords{
        // Keywords of C and OpenCL C, and macros that compilers predefine.
        "alignas", "alignof", "asm", "auto", "break", "case", "complex", "const", "constant", "constexpr", "continue",
        "default", "defined", "do", "else", "enum", "extern", "false", "for", "generic", "global", "goto", "i386", "if",
        "imaginary", "inline", "kernel", "linux", "local", "nullptr", "pipe", "private", "register", "restrict",
        "return", "signed", "sizeof", "static", "struct", "switch", "true", "typedef", "typeof", "uniform", "union",
        "unix", "unsigned", "void", "volatile", "while",
        // Functions that the emitted code calls.
        "abs", "acos", "asin", "atan", "atan2", "barrier", "cbrt", "ceil", "clz", "copysign", "cos", "cosh", "exp",
        "expm1", "fabs", "floor", "fma", "fmod", "hypot", "log", "log10", "log1p", "max", "min", "popcount", "pow",
        "printf", "remainder", "rint", "sin", "sinh", "sqrt", "tan", "tanh", "vload2", "vload4", "vload8", "vload16",
        "vstore2", "vstore4", "vstore8", "vstore16"};
    const std::size_t digits = name.find_first_of("0123456789");
    const bool isSizedType =
        digits == std::string_view::npos || name.find_first_not_of("0123456789x", digits) == std::string_view::npos;
    return kWords.contains(name) || (isSizedType && kTypes.contains(name.substr(0, digits)));
}

}  // namespace

std::string identifierFrom(std::string_view text) {
    std::string name;
    for (const char16_t c : toUtf16(text)) {
        if (isDigit(c) || isLower(c) || isUpper(c)) {
            name += static_cast<char>(c);
        } else {
            name += c < 0x80 ? "_" : fmt::format("u{:04x}", static_cast<int>(c));
        }
    }
    if (name.empty() || isDigit(name[0]) || name[0] == '_') name.insert(0, "v");
    return name.substr(0, kLongestName);
}

std::string commentFrom(std::string_view text) {
    std::string comment;
    for (const char16_t c : toUtf16(text)) {
        const bool isSafe = isDigit(c) || isLower(c) || isUpper(c) ||
                            std::u16string_view(u" .,:_$-<>").find(c) != std::u16string_view::npos;
        comment += isSafe ? static_cast<char>(c) : '_';
    }
    return comment;
}

std::string Names::fresh(std::string_view wanted) {
    std::string joined;
    for (std::size_t at = 0; at < wanted.size(); ++at) {
        const bool startsWord = at > 0 && (wanted[at - 1] == '.' || wanted[at - 1] == '#');
        if (wanted[at] != '.' && wanted[at] != '#')
            joined += startsWord && isLower(wanted[at]) ? static_cast<char>(wanted[at] - 'a' + 'A') : wanted[at];
    }
    std::string base = identifierFrom(joined);
    if (!isLower(base[0]) || base.find('_') != std::string::npos || isReserved(base)) base += '_';
    for (;;) {
        const int use = ++uses_[base];
        std::string name = use == 1 ? base : fmt::format("{}_{}", base, use);
        if (taken_.insert(name).second) return name;
    }
}

}  // namespace bytelift::opencl
