#include "lift/library_functions.hpp"

#include "classfile/descriptor.hpp"
#include "lift/method.hpp"
#include "support/errors.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

class NoOtherClasses : public ClassSource {
public:
    std::optional<std::vector<std::uint8_t>> find(const std::string& /*name*/) override { return std::nullopt; }
};

Type typeOfPrimitive(const std::string& descriptor) {
    return ir::computationalType(classfile::primitiveOf(descriptor).value());
}

void liftAsKernel(Machine& machine, const Member& method) {
    const classfile::Code code = classfile::decode(method);
    std::vector<Operand> arguments;
    int slot = 0;
    for (const std::string& parameter : classfile::parseSignature(method.descriptor).parameters) {
        const Value value = machine.build().append(
            {.op = Op::Parameter, .type = typeOfPrimitive(parameter), .name = code.variableName(slot, 0)});
        machine.module.kernel.parameters.push_back(value);
        arguments.push_back(machine.primitive(value));
        slot += arguments.back().isWide() ? 2 : 1;
    }
    const Operand result = expand(machine, method, std::move(arguments));
    machine.module.kernel.resultType = result.type;
    machine.build().append({.op = Op::Return, .args = {result.value}});
}

}  // namespace

ir::Module liftLibraryFunction(std::span<const std::string_view> classes, const std::string& name) {
    const SeparateWork separate;
    const WorkLimit limit;
    NoOtherClasses source;
    classfile::Repository repository(source);
    Knowledge knowledge;
    const LiftOptions options{.names = NameTable()};
    Machine machine(repository, knowledge, nullptr, options);
    const Member* wanted = nullptr;
    for (const std::string_view simpleName : classes) {
        for (const Member& method : repository.require("dev/bytelift/library/" + std::string(simpleName)).methods) {
            if (!method.is(classfile::kPublic)) continue;
            ir::Function declared;
            declared.name = std::string(simpleName) + "." + method.name;
            declared.resultType = typeOfPrimitive(classfile::parseSignature(method.descriptor).result);
            if (declared.name == name) wanted = &method;
            // The lifter calls a method that already has a function.
            machine.callees.addFunction({&method, -1}, std::move(declared));
        }
    }
    if (wanted == nullptr) internalError("the library has no method " + name);
    machine.module.kernel.name = name;
    liftAsKernel(machine, *wanted);
    return std::move(machine.module);
}

}  // namespace bytelift::lift
