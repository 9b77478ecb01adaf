#include "support.hpp"

#include <fstream>
#include <iterator>

namespace bytelift::test {

std::optional<Bytes> Fixtures::find(const std::string& name) {
    if (replacements.contains(name)) return replacements.at(name);
    std::ifstream file(FIXTURE_CLASSES "/" + name + ".class", std::ios::binary);
    if (!file) return std::nullopt;
    return Bytes(std::istreambuf_iterator<char>(file), {});
}

TranslationRequest requestFor(const std::string& method) {
    const std::size_t dot = method.find('.');
    return {.className = "fixtures/" + method.substr(0, dot), .entry = method.substr(dot + 1)};
}

Translation translated(const std::string& method, HostFacts* facts) {
    Fixtures classes;
    return translate(requestFor(method), classes, facts);
}

Diagnostic refusalOf(const std::string& method) {
    try {
        translated(method);
    } catch (const TranslationError& error) {
        return error.diagnostic();
    }
    throw std::logic_error(method + " was translated");
}

std::string irAfter(const std::string& method, std::string_view stage) {
    std::string text;
    TranslationRequest request = requestFor(method);
    request.onStage = [&](std::string_view name, const std::string& ir) {
        if (name == stage) text = ir;
    };
    Fixtures classes;
    translate(request, classes);
    return text;
}

std::string provedSource(const Translation& translation) {
    return translation.openCl({.proved = std::vector(translation.interface().proofs.size(), true)});
}

int count(std::string_view text, std::string_view part) {
    int found = 0;
    for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++found;
    return found;
}

std::string innerLoopOf(const std::string& ir) {
    const std::size_t loop = ir.rfind("loop ^", ir.find("continue ^"));
    const std::size_t line = ir.rfind('\n', loop);
    const std::string closing = ir.substr(line, ir.find_first_not_of("\n ", line) - line) + "}";
    return ir.substr(loop, ir.find(closing, loop) - loop);
}

Bytes classWithCode(const Bytes& code, int version) {
    Bytes bytes{0xCA, 0xFE, 0xBA, 0xBE};
    const auto words = [&](std::initializer_list<std::size_t> values) {
        for (const std::size_t value : values)
            bytes.insert(bytes.end(), {static_cast<std::uint8_t>(value >> 8), static_cast<std::uint8_t>(value)});
    };
    words({0, static_cast<std::size_t>(version), 8});
    for (const std::string_view text : {"fixtures/Made", "java/lang/Object", "f", "(I)I", "Code"}) {
        bytes.push_back(1);
        words({text.size()});
        bytes.insert(bytes.end(), text.begin(), text.end());
    }
    bytes.insert(bytes.end(), {7, 0, 1, 7, 0, 2});  // Classes 6 and 7.
    words({0x21, 6, 7, 0, 0});                      // Flags, this, super; no interfaces or fields.
    words({1, 0x9, 3, 4, 1});                       // One static method, with one attribute.
    words({5, 0, code.size() + 12, 4, 2, 0, code.size()});
    bytes.insert(bytes.end(), code.begin(), code.end());
    words({0, 0, 0});
    return bytes;
}

}  // namespace bytelift::test
