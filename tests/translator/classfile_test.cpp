#include <doctest/doctest.h>

#include <random>

#include "classfile/code.hpp"
#include "classfile/descriptor.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace bytelift::test {
namespace {

using classfile::ClassFile;
using classfile::Opcode;

Bytes fixture(const std::string& name) {
    return Fixtures().find("fixtures/" + name).value();
}

classfile::Code decoded(const Bytes& code) {
    const ClassFile parsed(classWithCode(code));
    return classfile::decode(parsed.methods.at(0));
}

TEST_CASE("the parser reads names, members, annotations and debug tables") {
    const ClassFile parsed(fixture("Code"));
    CHECK(parsed.name == "fixtures/Code");
    CHECK(parsed.superName == "dev/bytelift/Kernel");
    CHECK(parsed.sourceFile == "Code.java");
    CHECK(parsed.findField("tile", "[I")->annotations.at(0).descriptor == "Ldev/bytelift/Local;");
    CHECK(parsed.findField("tile", "[F") == nullptr);
    const classfile::Code code = classfile::decode(*parsed.findMethod("gcd", "(II)I"));
    CHECK(code.variableName(1, 0) == "y");
    CHECK(code.instructions.at(0).line > 100);
}

TEST_CASE("every version from Java 8 to 25 is read") {
    for (int version = 52; version <= 69; ++version)
        CHECK(summarizeClass(classWithCode({0x1A, 0xAC}, version)).name == "fixtures/Made");
    CHECK_THROWS_AS(summarizeClass(classWithCode({0x1A, 0xAC}, 3)), TranslationError);
}

TEST_CASE("a class file that is cut short or runs on is refused") {
    Bytes bytes = fixture("Code$Pair");
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        REQUIRE_THROWS_AS(summarizeClass(std::span(bytes).first(length)), TranslationError);
    }
    bytes.push_back(0);
    CHECK_THROWS_AS(summarizeClass(bytes), TranslationError);
}

TEST_CASE("a damaged class gives a translation or a diagnostic that does not blame the translator") {
    const Bytes original = fixture("Code");
    const std::vector<std::string> entries{"labelled",  "pairs", "carriedScratch", "together",
                                           "twoCurves", "gcd",   "libraryOnly"};
    std::mt19937 random(1);
    int refused = 0;
    for (int trial = 0; trial < 600; ++trial) {
        Fixtures classes;
        Bytes& bytes = classes.replacements["fixtures/Code"] = original;
        for (int change = 0; change < 3; ++change) bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
        try {
            provedSource(translate(requestFor("Code." + entries[trial % entries.size()]), classes));
        } catch (const TranslationError& error) {
            INFO(trial, ": ", std::string(error.what()));
            REQUIRE(error.diagnostic().kind != Diagnostic::Kind::Internal);
            ++refused;
        }
    }
    CHECK(refused > 200);
}

TEST_CASE("wide forms and both switches are decoded") {
    const classfile::Code wide = decoded({0xC4, 0x84, 0, 1, 0xFF, 0x00, 0xC4, 0x15, 0, 1, 0xAC});
    CHECK(wide.instructions.at(0).opcode == Opcode::Increment);
    CHECK(wide.instructions.at(0).number == -256);
    CHECK(wide.instructions.at(1).index == 1);

    const classfile::Code table =
        decoded({0x1A, 0xAA, 0, 0, 0, 0, 0, 23, 0, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 23, 0, 0, 0, 24, 0x03, 0xAC});
    CHECK(table.instructions.at(1).keys == std::vector{4, 5});
    CHECK(table.instructions.at(1).targets == std::vector{2, 3, 2});

    const classfile::Code lookup =
        decoded({0x1A, 0xAB, 0, 0, 0, 0, 0, 19, 0, 0, 0, 1, 0xFF, 0xFF, 0xFF, 0xFE, 0, 0, 0, 20, 0x03, 0xAC});
    CHECK(lookup.instructions.at(1).keys == std::vector{-2});
    CHECK(lookup.instructions.at(1).targets == std::vector{3, 2});
}

TEST_CASE("bad code is refused by the decoder") {
    CHECK_THROWS_AS(decoded({0x1A}), TranslationError);              // Runs off the end.
    CHECK_THROWS_AS(decoded({0xA7, 0, 1, 0xAC}), TranslationError);  // Jumps into an instruction.
    CHECK_THROWS_AS(decoded({0x15, 9, 0xAC}), TranslationError);     // No such local.
    CHECK_THROWS_AS(decoded({0xEE, 0xAC}), TranslationError);        // No such opcode.
    CHECK_THROWS_AS(decoded({0x1A, 0xAA, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7F, 0, 0, 0}),
                    TranslationError);  // A vast table.
}

TEST_CASE("descriptors are parsed strictly") {
    const classfile::Signature signature = classfile::parseSignature("(I[[FLa/B;)[J");
    CHECK(signature.parameters == std::vector<std::string>{"I", "[[F", "La/B;"});
    CHECK(classfile::sourceName(signature.result) == "long[]");
    for (const char* bad : {"", "(", "()", "(V)V", "(L;)V", "([)V", "(I)II", "(La/B)V"})
        CHECK_THROWS_AS(classfile::parseSignature(bad), TranslationError);
}

TEST_CASE("text from a class file is printed as harmless UTF-8") {
    CHECK(printable("gr\xC3\xB6\xC3\x9F"
                    "e") == "größe");
    CHECK(printable("\xED\xA0\xBD\xED\xB8\x80") == "😀");
    CHECK(printable("a\n\xC0\x80\xFF\x1B") == "a\uFFFD\uFFFD\uFFFD\uFFFD");
    CHECK(toUtf16("\xC0\x80") == std::u16string(1, u'\0'));
}

}  // namespace
}  // namespace bytelift::test
