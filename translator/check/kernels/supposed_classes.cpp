#include "kernels/supposed_classes.hpp"

#include "classfile/descriptor.hpp"
#include "kernels/class_writer.hpp"
#include "kernels/declarations.hpp"

namespace bytelift::check {
namespace {

/// As the JVM names them, counted from 1.
constexpr std::string_view kCapturePrefix = "arg$";

bool canBeOverridden(const Member& method) {
    return !method.is(classfile::kStatic) && !method.is(classfile::kPrivate) && !method.name.starts_with('<');
}

}  // namespace

std::optional<std::vector<std::uint8_t>> SupposedClasses::find(const std::string& name) {
    const auto found = classes_.find(name);
    return found == classes_.end() ? program_.find(name) : found->second;
}

std::string SupposedClasses::launchOf(const MemberRef& method) {
    // Diagnostics leave out the frames of that package.
    std::string name = "dev/bytelift/internal/Launch$" + std::to_string(classes_.size());
    ClassWriter writer(name, classfile::kObject, {});
    const auto readField = [&](const std::string& field, const std::string& type) {
        writer.addField(classfile::kFinal, field, type);
        writer.getField({name, field, type});
    };
    readField("body", classfile::descriptorOfClass(method.owner));
    const classfile::Signature signature = classfile::parseSignature(method.descriptor);
    for (std::size_t at = 0; at < signature.parameters.size(); ++at) {
        if (classfile::primitiveOf(signature.parameters[at])) {
            writer.invokeStatic({"dev/bytelift/internal/threads/WorkItem", "getGlobalId", "()I"});
            writer.convertIntTo(signature.parameters[at]);
        } else {
            readField("argument" + std::to_string(at), signature.parameters[at]);
        }
    }
    writer.invokeInterface(method);
    writer.endMethod("run", "()" + (classfile::primitiveOf(signature.result) ? signature.result : "V"));
    classes_[name] = writer.finish();
    return name;
}

std::string SupposedClasses::lambdaAt(Place place) {
    if (const auto known = lambdas_.find(place); known != lambdas_.end()) return known->second;
    const LambdaFactory lambda = program_.lambdaAt(place).value();
    const std::string& host = place.method->owner->name;
    // The translator asks nothing about fields of the JDK's classes.
    const std::string name =
        (host.starts_with("java/") ? "in/" : "") + host + "$$Lambda$" + std::to_string(lambdas_.size());
    ClassWriter writer(name, classfile::kObject, {lambda.interface});
    int count = 0;
    for (const std::string& type : classfile::parseSignature(lambda.descriptor).parameters) {
        const std::string field = std::string(kCapturePrefix) + std::to_string(++count);
        writer.addField(classfile::kFinal, field, type);
        writer.getField({name, field, type});
    }
    writer.makeLambda(lambda);
    int slot = 1;
    for (const std::string& type : classfile::parseSignature(lambda.methodDescriptor).parameters) {
        writer.load(type, slot);
        slot += type == "J" || type == "D" ? 2 : 1;
    }
    writer.invokeInterface({lambda.interface, lambda.methodName, lambda.methodDescriptor});
    writer.endMethod(lambda.methodName, lambda.methodDescriptor);
    classes_[name] = writer.finish();
    return lambdas_[place] = name;
}

int SupposedClasses::captureIndex(const std::string& fieldName) {
    return std::stoi(fieldName.substr(kCapturePrefix.size())) - 1;
}

std::string SupposedClasses::unknown(const std::string& type, const std::string& key) {
    if (const auto known = unknownByKey_.find({type, key}); known != unknownByKey_.end()) return known->second;
    const classfile::ClassFile* declared = program_.classes().find(type);
    // Only a class of the same package overrides everything.
    const std::string name =
        (type.starts_with("java/") ? "in/" : "") + type + "$$Unknown$" + std::to_string(unknowns_.size());
    const bool isInterface = declared != nullptr && declared->is(classfile::kInterface);
    ClassWriter writer(name, isInterface ? classfile::kObject : type,
                       isInterface ? std::vector{type} : std::vector<std::string>{});
    std::set<std::string> met;
    for (const classfile::ClassFile* above : hierarchyOf(program_.classes(), type)) {
        for (const Member& method : above->methods) {
            if (!canBeOverridden(method) || !met.insert(method.name + method.descriptor).second ||
                method.is(classfile::kFinal))
                continue;
            if (const std::string result = classfile::parseSignature(method.descriptor).result; result != "V") {
                const std::string field = "result" + std::to_string(met.size());
                writer.addField(classfile::kStatic, field, result);
                writer.getStatic({name, field, result});
            }
            writer.endMethod(method.name, method.descriptor);
        }
    }
    classes_[name] = writer.finish();
    unknowns_.insert(name);
    return unknownByKey_[{type, key}] = name;
}

}  // namespace bytelift::check
