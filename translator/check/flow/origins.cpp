#include "flow/origins.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "flow/fixed_fields.hpp"
#include "support/work.hpp"

namespace bytelift::check {
namespace {

using classfile::HandleKind;
using classfile::Opcode;

// Past these, the answer is less exact or Unknown.
constexpr int kDeepestActivation = 8;
constexpr std::size_t kDeepestSearch = 24;
constexpr int kMostSearchSteps = 100'000;

bool isVirtual(const Member& method) {
    return !method.is(classfile::kStatic) && !method.is(classfile::kPrivate) && !method.is(classfile::kFinal) &&
           method.name != "<init>" && !method.owner->is(classfile::kFinal);
}

/// Values cannot be traced through the JDK's collections and streams, but can through its function combinators.
bool isWorthEntering(const Member* method) {
    if (method == nullptr || method->code.empty()) return false;
    const std::string& owner = method->owner->name;
    return !owner.starts_with("java/") || owner.starts_with("java/util/function/") || owner == "java/util/Objects";
}

int captureCount(const LambdaFactory& lambda) {
    return static_cast<int>(classfile::parseSignature(lambda.descriptor).parameters.size());
}

void extend(Values& values, const Values& more) {
    values.insert(values.end(), more.begin(), more.end());
}

}  // namespace

class Tracer::Search {
public:
    explicit Search(Tracer& tracer) : tracer_(tracer), program_(tracer.program_), classes_(program_.classes()) {}

    Origins run(const Values& values) {
        follow(values);
        for (; !pending_.empty(); pending_.pop_front()) {
            value_ = pending_.front();
            place_ = {value_.method, std::max(value_.producer, 0)};
            ++tracer_.steps_;
            try {
                tracer_.isExhausted() || value_.producer == kCaught ? lose() : step();
            } catch (const TranslationError&) {
                lose();  // A class is missing or damaged.
            }
        }
        return std::move(found_);
    }

private:
    void follow(const Values& values) {
        std::ranges::copy_if(values, std::back_inserter(pending_),
                             [&](Value each) { return seen_.insert(each).second; });
    }

    void add(const Origin& origin) {
        if (added_.insert(origin).second) found_.push_back(origin);
    }

    void lose() { add({.place = place_}); }

    void step() {
        if (value_.producer < 0) return parameter(parameterProducer(value_.producer));
        const classfile::Instruction& instruction = program_.at(place_);
        const classfile::ConstantPool& pool = value_.method->owner->pool;
        switch (instruction.opcode) {
        case Opcode::PushNull: return;
        case Opcode::New:
            return add({Origin::Kind::Object, pool.className(instruction.index), place_, value_.activation});
        case Opcode::NewReferenceArray: return add({Origin::Kind::Array, "", place_, value_.activation});
        case Opcode::InvokeDynamic: {
            const std::optional<LambdaFactory> lambda = program_.lambdaAt(place_);
            return lambda ? add({Origin::Kind::Lambda, lambda->interface, place_, value_.activation}) : lose();
        }
        case Opcode::GetStatic:
        case Opcode::GetField: return field(classes_.resolveField(pool.member(instruction.index)));
        case Opcode::LoadElement: return element();
        default: break;
        }
        if (!instruction.isInvoke()) return lose();
        const bool isExact = instruction.opcode == Opcode::InvokeStatic || instruction.opcode == Opcode::InvokeSpecial;
        result(pool.member(instruction.index), isExact, tracer_.operands(place_, value_.activation), 0);
    }

    void parameter(int index) {
        const Member& method = *value_.method;
        if (value_.activation != nullptr) {
            const std::vector<Values>& arguments = value_.activation->arguments;
            return index < std::ssize(arguments) && !arguments[index].empty() ? follow(arguments[index]) : lose();
        }
        if (index == 0 && !method.is(classfile::kStatic) && !method.owner->is(classfile::kInterface))
            return receiver(method);
        const std::vector<PassedValue> calls = tracer_.callsOf(method, index);
        for (const PassedValue& call : calls) call.isHidden ? lose() : follow(call.values);
        if (calls.empty()) lose();
    }

    /// Any class that inherits the method, since its callers may be in a framework.
    void receiver(const Member& method) {
        const bool isCalledAsSuper =
            !isVirtual(method) || std::ranges::any_of(program_.usesOf(method.name, method.descriptor), [&](Place use) {
                return program_.at(use).opcode == Opcode::InvokeSpecial &&
                       classes_.isSubtype(use.method->owner->name, method.owner->name);
            });
        std::vector<std::string> subtypes = program_.concreteSubtypes(method.owner->name);
        std::erase_if(subtypes, [&](const std::string& name) {
            return !isCalledAsSuper &&
                   classes_.selectMethod(name, {method.owner->name, method.name, method.descriptor}).member != &method;
        });
        for (const std::string& name : subtypes) add({Origin::Kind::Object, name});
        if (subtypes.empty()) lose();
    }

    void field(const Member& declared) {
        const bool dependsOnObject = declared.is(classfile::kFinal) && !declared.is(classfile::kStatic);
        const Values values = tracer_.stored(
            declared, dependsOnObject ? tracer_.trace(tracer_.operand(place_, 0, value_.activation)) : Origins{});
        values.empty() ? lose() : follow(values);
    }

    /// Finds what the method that made the array put in it. Any other may have stored more.
    void element() {
        for (const Origin& array : tracer_.trace(tracer_.operand(place_, 0, value_.activation))) {
            if (array.kind != Origin::Kind::Array) continue;
            const auto count = std::ssize(program_.codeOf(*array.place.method).instructions);
            for (Place store{array.place.method, 0}; store.instruction < count; ++store.instruction) {
                const std::vector<Producers>& taken = program_.operandsAt(store);
                if (program_.at(store).opcode == Opcode::StoreElement && !taken.empty() &&
                    std::ranges::count(taken[0], array.place.instruction) > 0)
                    follow(tracer_.operand(store, 2, array.activation));
            }
        }
        lose();
    }

    void result(const MemberRef& method, bool isExact, const std::vector<Values>& arguments, int depth) {
        const Member* declared = classes_.resolveMethod(method).member;
        if (isExact || (declared != nullptr && !isVirtual(*declared))) return enter(declared, arguments);
        if (arguments.empty() || depth > kDeepestActivation) return lose();
        for (const Origin& receiver : tracer_.trace(arguments[0])) {
            if (receiver.kind == Origin::Kind::Unknown || receiver.kind == Origin::Kind::Array) {
                enter(declared, arguments);
            } else if (!classes_.isSubtype(receiver.className, method.owner)) {
                continue;
            } else if (receiver.kind == Origin::Kind::Lambda && (declared == nullptr || declared->code.empty())) {
                lambdaResult(receiver, arguments, depth);
            } else {
                enter(classes_.selectMethod(receiver.className, method).member, arguments);
            }
        }
    }

    void lambdaResult(const Origin& lambda, const std::vector<Values>& arguments, int depth) {
        const classfile::MethodHandle body = program_.lambdaAt(lambda.place).value().body;
        if (body.kind == HandleKind::Constructor) return add({Origin::Kind::Object, body.member.owner});
        std::vector<Values> all = tracer_.operands(lambda.place, lambda.activation);
        all.insert(all.end(), arguments.begin() + 1, arguments.end());
        result(body.member, body.kind == HandleKind::Static || body.kind == HandleKind::Special, all, depth + 1);
    }

    void enter(const Member* method, const std::vector<Values>& arguments) {
        if (!isWorthEntering(method)) return lose();
        follow(tracer_.returned(*method, tracer_.activate(arguments, value_.activation)));
    }

    Tracer& tracer_;
    Program& program_;
    classfile::Repository& classes_;
    std::deque<Value> pending_;
    std::set<Value> seen_;
    Value value_;
    Place place_;
    Origins found_;
    std::set<Origin> added_;
};

bool Tracer::isExhausted() const {
    return !open_.empty() && steps_ > kMostSearchSteps;
}

Origins Tracer::trace(const Values& values) {
    if (values.empty()) return {};
    if (const auto known = answers_.find(values); known != answers_.end()) return known->second;
    if (open_.empty()) steps_ = 0;
    if (open_.size() >= kDeepestSearch || !open_.insert(values).second)
        return {{.place = {values[0].method, std::max(values[0].producer, 0)}}};
    const SeparateWork separate;
    Origins origins;
    try {
        origins = Search(*this).run(values);
    } catch (...) {
        open_.erase(values);
        throw;
    }
    if (!isExhausted()) answers_[values] = origins;
    open_.erase(values);
    return origins;
}

Values Tracer::operand(Place place, std::size_t index, const Activation* activation) {
    const std::vector<Producers>& taken = program_.operandsAt(place);
    Values values;
    if (index >= taken.size()) return values;
    for (const int producer : taken[index]) values.push_back({place.method, producer, activation});
    return values;
}

std::vector<Values> Tracer::operands(Place place, const Activation* activation) {
    std::vector<Values> all(program_.operandsAt(place).size());
    for (std::size_t at = 0; at < all.size(); ++at) all[at] = operand(place, at, activation);
    return all;
}

const Activation* Tracer::activate(std::vector<Values> arguments, const Activation* caller) {
    int depth = caller == nullptr ? 0 : caller->depth;
    for (const Values& argument : arguments) {
        for (const Value& value : argument) depth = std::max(depth, value.activation ? value.activation->depth : 0);
    }
    return depth >= kDeepestActivation ? nullptr : &*activations_.insert({std::move(arguments), depth + 1}).first;
}

Values Tracer::returned(const Member& method, const Activation* activation) {
    Values values;
    const auto count = std::ssize(program_.codeOf(method).instructions);
    for (Place place{&method, 0}; place.instruction < count; ++place.instruction) {
        if (program_.at(place).opcode == Opcode::Return) extend(values, operand(place, 0, activation));
    }
    return values;
}

Values Tracer::captured(const Origin& lambda, int index) {
    return operand(lambda.place, index, lambda.activation);
}

Values Tracer::storedByConstructor(const Member& field, const Origin& object) {
    Values values;
    if (object.kind != Origin::Kind::Object || object.place.method == nullptr) return values;
    const auto count = std::ssize(program_.codeOf(*object.place.method).instructions);
    for (Place call{object.place.method, object.place.instruction}; call.instruction < count; ++call.instruction) {
        const std::vector<Producers>& taken = program_.operandsAt(call);
        if (program_.at(call).opcode != Opcode::InvokeSpecial || taken.empty() ||
            taken[0] != Producers{object.place.instruction})
            continue;
        const Member* constructor = program_.classes().resolveMethod(program_.memberAt(call).value()).member;
        if (constructor == nullptr || constructor->name != "<init>" || constructor->owner != field.owner) break;
        const Activation* activation = activate(operands(call, object.activation), object.activation);
        for (const Place store : program_.usesOf(field.name, field.descriptor)) {
            if (store.method == constructor && program_.at(store).opcode == Opcode::PutField)
                extend(values, operand(store, 1, activation));
        }
        break;
    }
    return values;
}

Values Tracer::stored(const Member& field, const Origins& objects) {
    Values values;
    bool isExact = !objects.empty();
    for (const Origin& object : objects) {
        if (object.kind == Origin::Kind::Object && !program_.classes().isSubtype(object.className, field.owner->name))
            continue;
        const Values own = storedByConstructor(field, object);
        isExact = isExact && !own.empty();
        extend(values, own);
    }
    if (isExact) return values;
    values.clear();
    steps_ += static_cast<int>(program_.usesOf(field.name, field.descriptor).size());
    for (const Place store : storesTo(program_, field))
        extend(values, operand(store, field.is(classfile::kStatic) ? 0 : 1, nullptr));
    return values;
}

bool Tracer::mayCall(Place place, const MemberRef& named, const Member& method) {
    classfile::Repository& classes = program_.classes();
    const std::string& owner = method.owner->name;
    if (classes.isSubtype(named.owner, owner)) return classes.resolveMethod(named).member == &method;
    if (method.is(classfile::kStatic) || method.is(classfile::kPrivate) || method.name == "<init>" ||
        !classes.isSubtype(owner, named.owner) || program_.at(place).opcode == Opcode::InvokeSpecial)
        return false;
    if (!program_.at(place).isInvoke() || program_.at(place).opcode == Opcode::InvokeDynamic) return true;
    if (!isWithinReach(place, named.owner, *method.owner)) return false;
    // The JDK's interfaces have too many implementations to suspect each call whose receiver is unknown.
    return std::ranges::any_of(trace(operand(place, 0, nullptr)), [&](const Origin& receiver) {
        return receiver.kind == Origin::Kind::Unknown ? !named.owner.starts_with("java/")
                                                      : classes.isSubtype(receiver.className, owner);
    });
}

void Tracer::addPassed(Place use, int parameter, std::vector<PassedValue>& calls) {
    const std::optional<LambdaFactory> lambda = program_.lambdaAt(use);
    if (lambda && lambda->body.kind == HandleKind::Constructor) --parameter;
    if (!lambda || parameter < captureCount(*lambda)) return calls.push_back({use, operand(use, parameter, nullptr)});
    // The search for a lambda's calls may use up the budget, so its steps are refunded to trace those that it found.
    const bool isOutermost = !std::exchange(isLookingForCalls_, true);
    const int stepsBefore = steps_;
    const std::size_t callsBefore = calls.size();
    for (const Place call : possibleCalls(use, *lambda)) {
        ++steps_;
        if (isExhausted()) break;
        if (isCallOf(call, use, *lambda))
            calls.push_back({call, operand(call, 1 + parameter - captureCount(*lambda), nullptr)});
    }
    if (calls.size() == callsBefore || isExhausted()) calls.push_back({use, {}, true});
    if (isOutermost) {
        isLookingForCalls_ = false;
        steps_ = stepsBefore;
    }
}

/// The nearest first.
std::vector<Place> Tracer::possibleCalls(Place made, const LambdaFactory& lambda) {
    std::vector<Place> calls = program_.usesOf(lambda.methodName, lambda.methodDescriptor);
    std::erase_if(calls, [&](Place call) { return !isWithinReach(call, lambda.interface, *made.method->owner); });
    std::stable_partition(calls.begin(), calls.end(),
                          [&](Place call) { return call.method->owner == made.method->owner; });
    return calls;
}

bool Tracer::isCallOf(Place call, Place made, const LambdaFactory& lambda) {
    try {
        return program_.at(call).opcode == Opcode::InvokeInterface &&
               program_.classes().isSubtype(lambda.interface, program_.memberAt(call).value().owner) &&
               std::ranges::count(trace(operand(call, 0, nullptr)), made, &Origin::place) > 0;
    } catch (const TranslationError&) {
        return false;
    }
}

/// Every library calls the JDK's interfaces, so their calls count only in the jar or folder of the implementation.
bool Tracer::isWithinReach(Place call, const std::string& interface, const classfile::ClassFile& implementation) const {
    return !interface.starts_with("java/") || program_.lieTogether(call.method->owner->name, implementation.name);
}

std::vector<PassedValue> Tracer::callsOf(const Member& method, int parameter) {
    std::vector<PassedValue> calls;
    for (const Place use : program_.usesOf(method.name, method.descriptor)) {
        ++steps_;
        if (isExhausted()) return {{use, {}, true}};
        if (mayCall(use, program_.memberAt(use).value(), method)) addPassed(use, parameter, calls);
    }
    return calls;
}

std::vector<PassedValue> Tracer::callsOfStatic(const MemberRef& method, int parameter) {
    std::vector<PassedValue> calls;
    for (const Place use : program_.usesOf(method.name, method.descriptor)) {
        try {
            if (program_.memberAt(use) == method) addPassed(use, parameter, calls);
        } catch (const TranslationError&) {
            calls.push_back({use, {}, true});
        }
    }
    return calls;
}

}  // namespace bytelift::check
