#include "report/json_values.hpp"

#include <initializer_list>

#include "classpath/class_path.hpp"

namespace bytelift::check {
namespace {

using classpath::displayName;

/// `names` lists the enumerators in the order of their declaration.
template <typename Enum>
const char* nameOf(Enum value, std::initializer_list<const char*> names) {
    const auto index = static_cast<std::size_t>(value);
    return index < names.size() ? names.begin()[index] : "unknown";
}

const char* typeName(Primitive type) {
    return nameOf(type, {"boolean", "byte", "char", "short", "int", "long", "float", "double"});
}

Json argumentJson(const Argument& argument) {
    return {{"kind", nameOf(argument.kind, {"input", "packedInputs", "buffer", "globalSize", "pass", "failure"})},
            {"index", argument.index}};
}

Json siteJson(const Site& site) {
    Json json = Json::object();
    if (site.recipe.kind == Recipe::Kind::BadCast) {
        json["exception"] = "java.lang.ClassCastException";
    } else if (site.recipe.kind == Recipe::Kind::Call && site.recipe.text == "<init>") {
        json["exception"] = displayName(site.recipe.owner);
    }
    json["operands"] = site.operandCount;
    json["stack"] = arrayOf(site.stack, frameJson);
    return json;
}

class InterfaceWriter {
public:
    explicit InterfaceWriter(const KernelInterface& kernel) : kernel_(kernel) {}

    [[nodiscard]] Json write() const {
        const DeviceNeeds& needs = kernel_.needs;
        return {{"function", kernel_.functionName},
                {"arguments", arrayOf(kernel_.arguments, argumentJson)},
                {"inputs", arrayOf(kernel_.inputs, [this](const Input& item) { return input(item); })},
                {"buffers", arrayOf(kernel_.buffers, [this](const Buffer& item) { return buffer(item); })},
                {"assumptions", arrayOf(kernel_.assumptions, [this](const auto& item) { return assumption(item); })},
                {"heapClasses", arrayOf(kernel_.heapClasses, displayName)},
                {"failureSites", arrayOf(kernel_.failureSites, siteJson)},
                {"printSites", arrayOf(kernel_.printSites, siteJson)},
                {"proofs", kernel_.proofs.size()},
                {"needs",
                 {{"floats", needs.floats},
                  {"floatDivide", needs.floatDivide},
                  {"doubles", needs.doubles},
                  {"longAtomics", needs.longAtomics}}},
                {"fastMath", kernel_.fastMath},
                {"usesGroup", kernel_.usesGroup},
                {"hasBarriers", kernel_.hasBarriers},
                {"privateBytes", kernel_.privateBytes}};
    }

private:
    [[nodiscard]] Json path(PathId id) const {
        return id == kNoPath ? Json() : Json(printable(pathText(kernel_.paths, id)));
    }

    [[nodiscard]] Json input(const Input& input) const {
        return {{"kind", nameOf(input.kind, {"value", "length", "capacity", "isNull", "handle", "firstElement", "view",
                                             "firstPass"})},
                {"path", path(input.path)},
                {"dimension", input.dimension},
                {"type", typeName(input.type)}};
    }

    [[nodiscard]] Json buffer(const Buffer& buffer) const {
        return {{"name", printable(buffer.name)},
                {"kind", nameOf(buffer.kind, {"array", "grid", "rows", "direct", "staticField", "column", "classIds",
                                              "starts", "lengths", "elements", "printLog", "result", "handOverRecord",
                                              "handOverMarks", "storedObjects"})},
                {"space", nameOf(buffer.space, {"global", "constant", "local"})},
                {"element", typeName(buffer.element)},
                {"paths", arrayOf(buffer.paths, [this](PathId id) { return path(id); })},
                {"read", buffer.mayRead},
                {"written", buffer.mayWrite}};
    }

    [[nodiscard]] Json assumption(const Assumption& assumption) const {
        Json json = {{"kind", nameOf(assumption.kind, {"null", "nonNull", "isReceiver", "notReceiver", "classes",
                                                       "noNulls", "grid", "equals", "atMost"})}};
        if (assumption.kind == Assumption::Kind::Equals || assumption.kind == Assumption::Kind::AtMost) {
            json["input"] = input(assumption.input);
            json["value"] = assumption.value;
        } else {
            json["path"] = path(assumption.path);
        }
        if (assumption.kind == Assumption::Kind::Classes) {
            json["classes"] = arrayOf(assumption.classes, displayName);
        }
        return json;
    }

    const KernelInterface& kernel_;
};

}  // namespace

Json frameJson(const JavaFrame& frame) {
    return {{"class", displayName(frame.className)},
            {"method", printable(frame.method)},
            {"file", frame.file.empty() ? Json() : Json(printable(frame.file))},
            {"line", frame.line < 0 ? Json() : Json(frame.line)}};
}

Json diagnosticJson(const Diagnostic& diagnostic) {
    return {{"kind", nameOf(diagnostic.kind, {"unsupported", "limit", "badInput", "internal"})},
            {"reason", printable(diagnostic.reason)},
            {"advice", printable(diagnostic.advice)},
            {"stack", arrayOf(diagnostic.stack, frameJson)}};
}

Json interfaceJson(const KernelInterface& kernel) {
    return InterfaceWriter(kernel).write();
}

std::string dump(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace bytelift::check
