// The program's classes, and supposed ones for those that only a launch has. Each function returns a class's name.
#pragma once

#include "flow/program.hpp"

namespace bytelift::check {

class SupposedClasses : public ClassSource {
public:
    explicit SupposedClasses(Program& program) : program_(program) {}

    std::optional<std::vector<std::uint8_t>> find(const std::string& name) override;

    /// A kernel whose run() calls `method` on the object in its one field, with values that differ from item to item.
    std::string launchOf(const MemberRef& method);

    /// The class that the JVM would make for the lambda at `place`.
    std::string lambdaAt(Place place);

    /// An unknown subclass or implementation of `type`, whose methods do nothing and give values of the host's.
    /// Each `key` gets a class of its own.
    std::string unknown(const std::string& type, const std::string& key);

    [[nodiscard]] bool isUnknown(const std::string& name) const { return unknowns_.contains(name); }

    /// Which captured value a field of a lambda's class holds.
    static int captureIndex(const std::string& fieldName);

private:
    Program& program_;
    std::map<std::string, classpath::Bytes> classes_;
    std::map<Place, std::string> lambdas_;
    std::map<std::pair<std::string, std::string>, std::string> unknownByKey_;
    std::set<std::string> unknowns_;
};

}  // namespace bytelift::check
