#include "bytelift/translator/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/blame.hpp"
#include "support/text.hpp"

namespace bytelift {
namespace {

void appendUtf8(std::string& text, unsigned code) {
    const int continuations = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const unsigned lead = continuations == 0 ? 0 : 0xFF80U >> continuations;
    text += static_cast<char>((lead | code >> (6 * continuations)) & 0xFF);
    for (int left = continuations - 1; left >= 0; --left)
        text += static_cast<char>(0x80 | ((code >> (6 * left)) & 0x3F));
}

std::string place(const JavaFrame& frame) {
    const std::string file = frame.file.empty() ? "Unknown Source" : printable(frame.file);
    return frame.line < 0 ? file : fmt::format("{}:{}", file, frame.line);
}

}  // namespace

std::string printable(const std::string& modifiedUtf8) {
    const std::u16string units = toUtf16(modifiedUtf8);
    std::string text;
    for (std::size_t at = 0; at < units.size(); ++at) {
        unsigned code = units[at];
        if (code >> 10 == 0x36 && at + 1 < units.size() && units[at + 1] >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10) + (units[++at] & 0x3FF);
        }
        const bool isControl = code < 0x20 || (code >= 0x7F && code < 0xA0);
        const bool isLoneSurrogate = code >> 11 == 0x1B;
        appendUtf8(text, isControl || isLoneSurrogate ? 0xFFFD : code);
    }
    return text;
}

std::string render(const Diagnostic& diagnostic) {
    constexpr std::size_t kFramesAtEachEnd = 6;
    std::vector<JavaFrame> stack = diagnostic.stack;
    if (!std::ranges::all_of(stack, isInternalFrame)) std::erase_if(stack, isInternalFrame);
    std::string text;
    if (!stack.empty()) {
        const JavaFrame& blamed = stack[usersFrame(stack)];
        text = (blamed.file.empty() ? printable(dotted(blamed.className)) : place(blamed)) + ": ";
    }
    text += "error: ";
    if (const JavaFrame* call = libraryCall(stack)) {
        const std::string owner = printable(simpleName(call->className));
        text += call->method == "<init>" ? fmt::format("in new {}(): ", owner)
                                         : fmt::format("in {}.{}(): ", owner, printable(call->method));
    }
    text += printable(diagnostic.reason);
    for (std::size_t at = 0; at < stack.size(); ++at) {
        if (at < kFramesAtEachEnd || at + kFramesAtEachEnd >= stack.size()) {
            text += fmt::format("\n    {} {}.{}({})", at == 0 ? "in" : "called from",
                                printable(dotted(stack[at].className)), printable(stack[at].method), place(stack[at]));
        } else if (at == kFramesAtEachEnd) {
            text += fmt::format("\n    ... {} more calls", stack.size() - 2 * kFramesAtEachEnd);
        }
    }
    if (!diagnostic.advice.empty()) text += "\n    help: " + printable(diagnostic.advice);
    return text;
}

TranslationError::TranslationError(Diagnostic diagnostic)
    : std::runtime_error(render(diagnostic)), diagnostic_(std::move(diagnostic)) {}

}  // namespace bytelift
