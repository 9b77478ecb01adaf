#include "ir/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "ir/spelling.hpp"
#include "support/errors.hpp"

namespace bytelift::ir {

bool Scanner::nextLine() {
    if (!line_.empty()) failToFind("the end of the line");
    while (line_.empty() && !rest_.empty()) {
        const std::string_view whole = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(whole.size() + 1, rest_.size()));
        ++number_;
        line_ = whole.substr(0, whole.find(';'));
        comment_ = whole.substr(line_.size());
        take(0);
    }
    return !line_.empty();
}

std::string_view Scanner::peek() const {
    return line_.substr(0, std::max<std::size_t>(line_.find_first_of(kPunctuation), 1));
}

bool Scanner::accept(std::string_view token) {
    if (peek() != token) return false;
    take(token.size());
    return true;
}

void Scanner::expect(std::string_view token) {
    if (!accept(token)) failToFind(fmt::format("'{}'", token));
}

std::string_view Scanner::word(std::string_view what) {
    if (line_.empty() || line_.find_first_of(kPunctuation) == 0) failToFind(what);
    return take(peek().size());
}

std::string_view Scanner::term(std::string_view what) {
    const std::size_t length = peek().size();
    if (!line_.substr(length).starts_with('(')) return word(what);
    const std::size_t closing = line_.find(')');
    if (closing == std::string_view::npos) fail("a '(' is not closed");
    return take(closing + 1);
}

std::int64_t Scanner::numberIn(std::string_view digits, std::int64_t least, std::int64_t most) const {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < least || value > most)
        fail(fmt::format("'{}' is not a number from {} to {}", digits, least, most));
    return value;
}

void Scanner::failAt(int line, const std::string& cause) {
    badInput(fmt::format("line {}: {}", line, cause), "Write the IR as `bytelift ir` prints it.");
}

void Scanner::failToFind(std::string_view what) const {
    fail(line_.empty() ? fmt::format("expected {}, but the line ends", what)
                       : fmt::format("expected {}, but found '{}'", what, peek()));
}

std::string_view Scanner::take(std::size_t length) {
    const std::string_view taken = line_.substr(0, length);
    line_.remove_prefix(std::min(line_.find_first_not_of(' ', length), line_.size()));
    return taken;
}

}  // namespace bytelift::ir
