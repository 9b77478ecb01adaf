#include "lift/exceptions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "lift/advice.hpp"
#include "lift/allocation.hpp"
#include "lift/class_tests.hpp"
#include "lift/exception_identity.hpp"
#include "lift/recipes.hpp"
#include "lift/shared_state.hpp"
#include "support/reversed.hpp"
#include "support/text.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

/// Where an exception goes. Without a frame, out of the subroutine.
struct Catcher {
    Join* join = nullptr;
    const Frame* frame = nullptr;
    const BasicBlock* block = nullptr;

    bool operator==(const Catcher&) const = default;
};

bool isWholeHierarchyKnown(Machine& machine, const std::string& className) {
    return std::ranges::count(machine.classes.superclasses(className), kThrowable) > 0;
}

/// An empty `thrown` is a class that only the host will know.
bool catches(Machine& machine, const std::string& caught, const std::string& thrown) {
    if (caught.empty() || caught == kThrowable || caught == thrown) return true;
    if (thrown.empty()) {
        unsupported("the device does not know whether the exception of this call is a " + dotted(caught),
                    "Test for the condition with an if.");
    }
    if (machine.classes.isSubtype(thrown, caught)) return true;
    if (!isWholeHierarchyKnown(machine, thrown)) classfile::missingClass(machine.classes.superclasses(thrown).back());
    return false;
}

std::set<std::string> caughtByCallers(const Machine& machine) {
    if (machine.active.escape == nullptr) return {};
    return std::get<std::set<std::string>>(machine.numberings.subroutines[machine.active.subroutine]);
}

std::optional<Catcher> catcherOf(Machine& machine, const std::string& className) {
    for (auto frame = machine.active.frames.rbegin(); frame != machine.active.frames.rend(); ++frame) {
        for (const Handler& handler : frame->currentBlock().handlers) {
            spend(10);
            if (!catches(machine, handler.caught, className)) continue;
            const auto join = frame->joins.find(handler.block);
            if (join == frame->joins.end()) {
                unsupported(
                    "an exception handler in " + frame->method->name + "() comes before the code that it guards",
                    "Compile it from Java source, without an obfuscator.");
            }
            return Catcher{&join->second, &*frame, &frame->flow->blocks[handler.block]};
        }
    }
    const auto isCaught = [&](const std::string& caught) { return catches(machine, caught, className); };
    if (std::ranges::none_of(caughtByCallers(machine), isCaught)) return std::nullopt;
    return Catcher{machine.active.escape};
}

void jumpTo(Machine& machine, const Catcher& catcher, Operand exception) {
    exception.producer = -1;
    if (catcher.frame == nullptr) return machine.leave(*catcher.join, {{}, {{}, exception}, machine.active.cells});
    std::vector<Operand> locals(catcher.frame->locals.size());
    for (std::size_t slot = 0; slot < locals.size(); ++slot) {
        if (catcher.block->isLive[slot]) locals[slot] = catcher.frame->locals[slot];
    }
    spend(locals.size());
    if (catcher.block->dropsException) exception = Machine::reference({});
    machine.leave(*catcher.join, {std::move(locals), {std::move(exception)}, machine.active.cells});
}

std::string classRaisedBy(const Recipe& recipe) {
    if (recipe.kind == Recipe::Kind::BadCast) return "java/lang/ClassCastException";
    if (recipe.text == "<init>") return recipe.owner;
    // The others repeat a call that is sure to throw.
    if (recipe.owner == classfile::kString &&
        (recipe.text == "charAt" || recipe.text.starts_with("codePoint") || recipe.text.starts_with("sub")))
        return "java/lang/StringIndexOutOfBoundsException";
    if (recipe.owner == classfile::kString || recipe.owner == "java/util/Objects" || recipe.owner == "java/util/Arrays")
        return "java/lang/NullPointerException";
    const bool readsBuffer = recipe.owner.starts_with("java/nio/") && recipe.text.starts_with("get");
    return readsBuffer ? "java/lang/IndexOutOfBoundsException" : "";
}

/// Gives the exception a number of its own, if the kernel may ask.
void addIdentity(Machine& machine, DeferredCall& call, std::vector<Operand>& parts) {
    if (!machine.guesses.comparesExceptions) return;
    call.madeBy = {machine.frame().context, machine.frame().instruction};
    call.identityPart = static_cast<int>(parts.size());
    parts.push_back(machine.primitive(freshIdentity(machine)));
}

Operand exceptionOf(Machine& machine, const Recipe& recipe, const std::vector<Value>& operands) {
    DeferredCall call{.resultClass = classRaisedBy(recipe),
                      .position = machine.positions.current(),
                      .recipe = machine.numberings.internRecipe(recipe)};
    std::vector<Operand> parts;
    parts.reserve(operands.size());
    for (const Value operand : operands) parts.push_back(machine.primitive(operand));
    addIdentity(machine, call, parts);
    return defer(machine, call, std::move(parts));
}

bool mayChange(Machine& machine, const Referent& object) {
    return object.isOnHost() && std::ranges::any_of(classesOf(machine, object), [&](const std::string& name) {
               return name != classfile::kString && !classfile::boxedPrimitive(name) &&
                      !machine.classes.isSubtype(name, "java/lang/Enum") && !machine.classes.isThrowable(name);
           });
}

/// The host builds an exception after the launch, when a handler may have changed the objects that it describes.
void requireLastingParts(Machine& machine, const Referent& referent, bool isInsideMadeInTry) {
    if (isInsideMadeInTry && mayChange(machine, referent)) {
        unsupported("this exception passes through a handler, and is built from an object that may change meanwhile",
                    "Build it from primitives and strings.");
    }
    const bool isMadeInTry =
        referent.kind == Kind::Deferred && machine.numberings.deferredCalls[referent.id].isMadeInTry;
    for (const Operand& part : referent.parts) {
        for (const Referent& each : part.referents)
            requireLastingParts(machine, each, isInsideMadeInTry || isMadeInTry);
    }
}

[[noreturn]] void throwAs(Machine& machine, const Referent& thrown, const std::string& className) {
    if (const std::optional<Catcher> catcher = catcherOf(machine, className)) {
        jumpTo(machine, *catcher, Machine::reference(thrown));
        throw DeadEnd{};
    }
    requireLastingParts(machine, thrown, false);
    std::vector<Value> operands;
    Recipe recipe = recipeOf(machine, Machine::reference(thrown), "", operands);
    if (thrown.kind == Kind::Deferred) machine.positions.blame(machine.numberings.deferredCalls[thrown.id].position);
    machine.check(machine.build().boolean(false), std::move(recipe), std::move(operands));
    throw DeadEnd{};
}

[[noreturn]] void throwEachApart(Machine& machine, const Operand& exception) {
    machine.forEachReferent(exception, [&](const Referent& thrown) -> Operand {
        if (thrown.kind == Kind::Deferred)
            throwAs(machine, thrown, machine.numberings.deferredCalls[thrown.id].resultClass);
        if (!isInTry(machine)) throwAs(machine, thrown, "");
        std::vector<Case> cases;
        for (const std::string& name : classesOf(machine, thrown))
            cases.push_back(
                {hasClassAmong(machine, thrown, {name}), [&, name]() -> Operand { throwAs(machine, thrown, name); }});
        return machine.branch(cases);
    });
    internalError("a throw was passed over");
}

/// Some of the referents of a thrown operand, and where they go.
struct Route {
    std::optional<Catcher> catcher;
    Operand thrown;
};

/// Empty if no handler takes it, or if that depends on a class that is not known yet.
std::optional<Catcher> knownCatcherOf(Machine& machine, const Referent& thrown) {
    if (thrown.kind != Kind::Deferred) return std::nullopt;
    const std::string& className = machine.numberings.deferredCalls[thrown.id].resultClass;
    return className.empty() ? std::nullopt : catcherOf(machine, className);
}

bool hasEffectsSince(Machine& machine, int firstNode) {
    for (Value value{firstNode}; value.id < machine.build().function().size(); ++value.id) {
        const ir::Node& node = machine.build()[value];
        if (node.op == Op::Invoke ||
            (ir::writesMemory(node.op) && machine.module.memories[node.memory].kind == ir::Memory::Kind::Buffer))
            return true;
    }
    return false;
}

}  // namespace

bool isInTry(const Machine& machine) {
    spend(machine.active.frames.size() / 4);
    return machine.active.escape != nullptr || std::ranges::any_of(machine.active.frames, [](const Frame& frame) {
               return !frame.currentBlock().handlers.empty();
           });
}

std::set<std::string> caughtClasses(const Machine& machine) {
    std::set<std::string> classes = caughtByCallers(machine);
    for (const Frame& frame : machine.active.frames) {
        for (const Handler& handler : frame.currentBlock().handlers) classes.insert(handler.caught);
    }
    if (classes.contains("") || classes.contains(kThrowable)) return {""};
    return classes;
}

void throwUnlessNull(Machine& machine, const Operand& exception) {
    ir::Builder& build = machine.build();
    Operand thrown = exception;
    if (std::erase_if(thrown.referents, [](const Referent& each) { return each.kind == Kind::Null; }) ==
        exception.referents.size())
        return;
    if (thrown.referents.size() == 1) thrown.value = {};
    const auto rethrow = [&]() -> Operand { throwObject(machine, thrown); };
    machine.branch({{build.unary(Op::Not, build.equals(exception.value, machine.tagOf({}))), rethrow},
                    {build.boolean(true), [] { return Operand{}; }}});
}

bool requireOrCatch(Machine& machine, Value condition, const Recipe& recipe, const std::vector<Value>& operands) {
    const std::optional<Catcher> catcher = isInTry(machine) ? catcherOf(machine, classRaisedBy(recipe)) : std::nullopt;
    if (!catcher) return false;
    ir::Builder& build = machine.build();
    const Operand exception = exceptionOf(machine, recipe, operands);
    if (build.truthOf(condition) == false) {
        jumpTo(machine, *catcher, exception);
        throw DeadEnd{};
    }
    noteSteersLoop(machine, condition);
    const Value test = build.open(Op::If, {condition});
    build.enter(test);
    build.jump(Op::Break, test);
    build.leave();
    build.enter(test);
    jumpTo(machine, *catcher, exception);
    build.leave();
    build.assume(condition, true);
    return true;
}

void throwObject(Machine& machine, const Operand& exception) {
    // One jump for all the exceptions that a handler takes keeps the code small.
    std::vector<Route> routes;
    for (const Referent& referent : exception.referents) {
        const std::optional<Catcher> catcher = knownCatcherOf(machine, referent);
        const auto isSame = [&](const Route& route) { return route.catcher == catcher; };
        auto route = std::ranges::find_if(routes, isSame);
        if (route == routes.end())
            route = routes.insert(route, {catcher, {.type = Type::Int, .value = exception.value}});
        route->thrown.referents.push_back(referent);
    }
    // The last needs no test.
    std::ranges::stable_sort(routes, {}, [](const Route& route) { return route.thrown.referents.size(); });
    std::vector<Case> cases;
    for (Route& route : routes) {
        Value isTaken = machine.build().boolean(&route == &routes.back());
        for (const Referent& referent : route.thrown.referents) {
            if (&route != &routes.back())
                isTaken = machine.build().either(isTaken, machine.denotes(exception, referent));
        }
        if (route.thrown.referents.size() == 1) route.thrown.value = {};
        cases.push_back({isTaken, [&]() -> Operand {
                             if (!route.catcher) throwEachApart(machine, route.thrown);
                             jumpTo(machine, *route.catcher, route.thrown);
                             throw DeadEnd{};
                         }});
    }
    machine.branch(cases);
    internalError("a throw was passed over");
}

Operand constructException(Machine& machine, const MemberRef& constructor, std::vector<Operand> arguments) {
    DeferredCall call = describeCall(machine, constructor, arguments.size());
    // If it is caught, the host never runs the constructor, and the handler may read what that has set.
    call.isMadeInTry = isInTry(machine);
    std::vector<Operand> parts = arguments;
    addIdentity(machine, call, parts);
    if (!call.isMadeInTry || constructor.owner.starts_with("java/")) return defer(machine, call, std::move(parts));
    call.fieldsPart = static_cast<int>(parts.size());
    Operand exception = defer(machine, call, std::move(parts));
    const KeepAlive held(machine.active, exception);
    const int firstNode = machine.build().function().size();
    exception.referents[0].parts.push_back(constructOnDevice(machine, constructor, std::move(arguments)));
    if (hasEffectsSince(machine, firstNode)) {
        unsupported("the constructor of " + dotted(constructor.owner) + " changes more than the exception",
                    "Make that change before the throw.");
    }
    return exception;
}

std::optional<Operand> tryExceptionMethod(Machine& machine, const MemberRef& method,
                                          const std::vector<Operand>& arguments, bool isExact) {
    // addSuppressed() is final.
    if (!(isExact || method.name == "addSuppressed") || !method.owner.starts_with("java/") || arguments.empty() ||
        !machine.classes.isThrowable(method.owner))
        return std::nullopt;
    // The host's copy of the exception gets the message and the cause.
    if (method.name == "<init>") return Operand{};
    if (method.name == "addSuppressed" && arguments.size() == 2 &&
        tryAddSuppressed(machine, arguments[0], arguments[1]))
        return Operand{};
    const Referent* exception = arguments[0].sole(Kind::Deferred);
    if (exception == nullptr || method.descriptor != "()Ljava/lang/String;") return std::nullopt;
    // The host's call would be virtual, and this one may come from an override.
    if (!machine.classes.selectMethod(classesOf(machine, *exception)[0], method).owner.starts_with("java/"))
        return std::nullopt;
    if (const DeferredCall& made = machine.numberings.deferredCalls[exception->id];
        made.recipe >= 0 && machine.numberings.recipe(made.recipe).kind == Recipe::Kind::Call &&
        machine.numberings.recipe(made.recipe).text != "<init>")
        unsupported("the device cannot keep the text of this exception", kOnlyThrowAdvice);
    DeferredCall call = describeCall(machine, method, 1);
    call.mayBeNull = true;
    return defer(machine, call, arguments);
}

}  // namespace bytelift::lift
