#include "lift/lifter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/arrays.hpp"
#include "lift/fields.hpp"
#include "lift/hand_overs.hpp"
#include "lift/linker.hpp"
#include "lift/method.hpp"
#include "lift/multiples.hpp"
#include "lift/shared_state.hpp"
#include "lift/stored_objects.hpp"
#include "lift/untranslated.hpp"
#include "support/blame.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/work.hpp"

namespace bytelift::lift {
namespace {

const Member& findEntry(classfile::Repository& classes, const TranslationRequest& request, const NameTable& names) {
    classes.require(request.className);
    const std::size_t split = std::min(request.entry.find('('), request.entry.size());
    const std::string name = request.entry.substr(0, split);
    std::set<std::string> descriptors;
    if (split < request.entry.size()) descriptors.insert(request.entry.substr(split));
    for (const std::string& ancestor : classes.superclasses(request.className)) {
        const classfile::ClassFile* type = descriptors.empty() ? classes.find(ancestor) : nullptr;
        if (type == nullptr) continue;
        for (const Member& method : type->methods) {
            if (method.name == name && !method.is(classfile::kBridge)) descriptors.insert(method.descriptor);
        }
    }
    if (descriptors.empty() || descriptors.contains("()V")) descriptors = {"()V"};
    if (descriptors.size() > 1) {
        badInput(fmt::format("class {} has several methods called {}", dotted(request.className), name),
                 fmt::format("Add one of the descriptors to the name: {}.", fmt::join(descriptors, ", ")));
    }
    const MemberRef entry{request.className, name, *descriptors.begin()};
    const classfile::Resolved found = classes.resolveMethod(entry);
    if (found.member != nullptr) return *found.member;
    if (found.owner != classfile::kObject && !names.isKernelClass(found.owner)) classfile::missingClass(found.owner);
    badInput(fmt::format("class {} has no method {}", dotted(request.className), request.entry),
             "Name another entry method with --entry. A lambda's is the one that check prints, as 'lambda$main$0'.");
}

bool isAnnotated(classfile::Repository& classes, const std::string& className, const Member& entry,
                 const std::string& annotation) {
    const auto has = [&](const std::vector<classfile::Annotation>& marks) {
        return std::ranges::count(marks, "Ldev/bytelift/" + annotation + ";", &classfile::Annotation::descriptor) > 0;
    };
    return has(entry.annotations) || std::ranges::any_of(classes.superclasses(className), [&](const std::string& name) {
               const classfile::ClassFile* type = classes.find(name);
               return type != nullptr && has(type->annotations);
           });
}

void startWorkItem(Machine& machine) {
    const std::vector<const Member*> fields = machine.guesses.privateFields.inOrderFound();
    const std::vector<PathId> arrays = machine.guesses.privateArrays.inOrderFound();
    std::vector<Operand>& contents = machine.active.cells[kWorkItemCell];
    contents.resize(1 + fields.size() + arrays.size());
    contents[0] = machine.primitive(machine.build().constant(Type::Long, 0));
    contents.resize(contents.size() + machine.guesses.arenas.all().size(), machine.defaultValue("I"));
    clearLocalArrays(machine);
    for (int at = 0; at < std::ssize(arrays); ++at) {
        const Operand original = Machine::reference({.kind = Referent::Kind::Fixed, .id = arrays[at]});
        const Value limit =
            machine.build().integer(std::max(machine.host.placementOf(arrays[at]).privateLength.value_or(0), 0));
        const Value length = machine.build().binary(Op::Min, arrayLength(machine, original), limit);
        contents[1 + fields.size() + at] = copyOf(machine, original, length, at);
    }
    for (std::size_t at = 0; at < fields.size(); ++at) contents[1 + at] = readReceiverField(machine, *fields[at]);
}

std::vector<Operand> entryArguments(Machine& machine, const Member& entry) {
    std::vector<Operand> arguments;
    if (!entry.is(classfile::kStatic))
        arguments.push_back(Machine::reference({.kind = Referent::Kind::Fixed, .id = kReceiverPath}));
    const std::vector<std::string> parameters = classfile::parseSignature(entry.descriptor).parameters;
    const classfile::Code code =
        parameters.empty() || entry.code.empty() ? classfile::Code{} : classfile::decode(entry);
    auto slot = static_cast<int>(arguments.size());
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        const std::string name = code.variableName(slot, 0);
        arguments.push_back(readPath(machine, {.kind = HostPath::Kind::Argument,
                                               .name = name.empty() ? fmt::format("arg{}", at) : name,
                                               .descriptor = parameters[at]}));
        slot += arguments.back().isWide() ? 2 : 1;
    }
    return arguments;
}

void storeResult(Machine& machine, const std::string& descriptor, const Operand& result) {
    const auto type = classfile::primitiveOf(descriptor);
    if (!type)
        unsupported("an entry method cannot return a reference",
                    "Return a primitive, or write to an array that is passed in.");
    ir::Builder& build = machine.build();
    Value item = build.integer(0);
    for (const int dimension : {2, 1, 0}) {
        item = build.binary(Op::Add,
                            build.binary(Op::Multiply, item, build.pure({Op::GlobalSize, Type::Int, {}, dimension})),
                            build.pure({Op::GlobalId, Type::Int, {}, dimension}));
    }
    build.store(machine.host.table(Buffer::Kind::Result, *type), item, result.value);
}

void liftOnce(Machine& machine, const std::string& className, const Member& entry) {
    machine.module.kernel.name = simpleName(className) + "." + entry.name;
    machine.module.interface.fastMath = machine.options.fastMath;
    machine.module.isUnchecked = machine.options.unchecked;
    machine.host.intern({.kind = HostPath::Kind::Receiver, .descriptor = classfile::descriptorOfClass(className)});
    try {
        startWorkItem(machine);
        requireLaunchFitsStores(machine);
        const Operand result = expand(machine, entry, entryArguments(machine, entry));
        if (result.isDefined()) storeResult(machine, classfile::parseSignature(entry.descriptor).result, result);
        machine.build().append({.op = Op::Return});
    } catch (const DeadEnd&) {
        return;  // Every path has ended in a failure or an endless loop.
    }
}

ir::Module finish(Machine& machine) {
    // What the passes will spend on the nodes.
    constexpr std::uint64_t kStepsPerNode = 450;
    spend(kStepsPerNode * machine.nodesLifted());
    const HandOverPlan plan = planHandOvers(machine);
    linkSubroutines(machine, plan.overflowFails);
    addHandOvers(machine, plan);
    return std::move(machine.module);
}

TranslationError withStack(const TranslationError& error, const Machine& machine, const Member& entry) {
    Diagnostic diagnostic = error.diagnostic();
    if (!machine.active.frames.empty()) diagnostic.stack = callersOf(machine);
    if (diagnostic.stack.empty() && isInternalFrame({entry.owner->name}) && !machine.module.positions.empty())
        diagnostic.stack = {firstUsersFrame(machine.module.positions)};
    if (diagnostic.stack.empty()) diagnostic.stack = {{entry.owner->name, entry.name, entry.owner->sourceFile}};
    adviseCaller(diagnostic);
    return TranslationError(std::move(diagnostic));
}

}  // namespace

ir::Module liftKernel(const TranslationRequest& request, ClassSource& source, HostFacts* facts) {
    const WorkLimit limit;
    classfile::Repository classes(source);
    const NameTable names(request.knownNames);
    const Member& entry = findEntry(classes, request, names);
    const LiftOptions options{request.fastMath || isAnnotated(classes, request.className, entry, "FastMath"),
                              request.unchecked || isAnnotated(classes, request.className, entry, "Unchecked"),
                              request.allowsHandOvers, names};
    Knowledge knowledge;
    for (int round = 1;; ++round) {
        knowledge.guesses.startRound();
        Machine machine(classes, knowledge, facts, options);
        const auto mayTryAgain = [&] { return round < limits::kLiftRounds && !WorkLimit::isReached(); };
        try {
            liftOnce(machine, request.className, entry);
            checkGuessedFactors(machine);
            machine.host.finish();
            finishSharedState(machine);
            finishStoredObjects(machine);
            if (!machine.guesses.isSpoiled()) return finish(machine);
        } catch (const SpoiledRound&) {
            // The next round starts from what this one has found.
        } catch (const TranslationError& error) {
            // What a spoiled round refuses may only follow from its wrong guess.
            if (!machine.guesses.isSpoiled() || !mayTryAgain()) throw withStack(error, machine, entry);
        }
        if (!mayTryAgain()) {
            throw withStack(
                TranslationError({Diagnostic::Kind::Limit,
                                  "the objects in this kernel do not settle into a fixed number", kHostArraysAdvice}),
                machine, entry);
        }
    }
}

}  // namespace bytelift::lift
