// Cuts the IR's text into lines, words and numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bytelift::ir {

class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    /// Goes to the next line with more than a comment, once this one is used up. Returns whether there is one.
    bool nextLine();
    [[nodiscard]] int lineNumber() const { return number_; }
    [[nodiscard]] std::string_view comment() const { return comment_; }

    /// The next word or punctuation mark. Empty at the end of the line.
    [[nodiscard]] std::string_view peek() const;
    bool accept(std::string_view token);
    void expect(std::string_view token);
    /// `what` is for the error message.
    std::string_view word(std::string_view what);
    /// A word with any brackets that touch it, as in `global_id(0)`.
    std::string_view term(std::string_view what);
    [[nodiscard]] std::int64_t numberIn(std::string_view digits, std::int64_t least, std::int64_t most) const;

    [[noreturn]] void fail(const std::string& cause) const { failAt(number_, cause); }
    [[noreturn]] static void failAt(int line, const std::string& cause);

private:
    [[noreturn]] void failToFind(std::string_view what) const;
    std::string_view take(std::size_t length);

    std::string_view rest_;
    std::string_view line_;
    std::string_view comment_;
    int number_ = 0;
};

}  // namespace bytelift::ir
