#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bytelift/translator/translator.hpp"

namespace bytelift::test {

using Bytes = std::vector<std::uint8_t>;

/// The compiled fixtures and the API, but not the JDK.
class Fixtures : public ClassSource {
public:
    std::optional<Bytes> find(const std::string& name) override;

    std::map<std::string, Bytes> replacements;
};

/// `method` is "Class.method", in the package fixtures.
TranslationRequest requestFor(const std::string& method);
Translation translated(const std::string& method, HostFacts* facts = nullptr);
/// Throws if the method translates.
Diagnostic refusalOf(const std::string& method);
/// The IR after the last run of `stage`.
std::string irAfter(const std::string& method, std::string_view stage);
/// The OpenCL C for a launch that proves everything.
std::string provedSource(const Translation& translation);

int count(std::string_view text, std::string_view part);
/// The lines of the innermost first loop in printed IR.
std::string innerLoopOf(const std::string& ir);

/// A class "fixtures/Made" with `static int f(int)`, for bytecode that no compiler writes.
Bytes classWithCode(const Bytes& code, int version = 52);

}  // namespace bytelift::test
