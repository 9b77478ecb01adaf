// Follows a reference back to where it was made: through locals, parameters, results, captures and fields.
//
// The search starts at the use and reads only the code that it passes. It matches each result with its own call, so a
// helper that hands on what it is given does not mix up its callers. Where the trail ends, the origin is Unknown.
#pragma once

#include <deque>

#include "flow/program.hpp"

namespace bytelift::check {

struct Activation;

/// What one producer gives in one call of a method. Without an activation, in any call.
struct Value {
    const Member* method = nullptr;
    int producer = 0;
    const Activation* activation = nullptr;

    auto operator<=>(const Value&) const = default;
};
using Values = std::vector<Value>;

struct Activation {
    std::vector<Values> arguments;
    int depth = 0;

    auto operator<=>(const Activation&) const = default;
};

struct Origin {
    enum class Kind : std::uint8_t { Lambda, Object, Array, Unknown };
    Kind kind = Kind::Unknown;
    std::string className;  ///< An object's class, or a lambda's interface.
    Place place;            ///< Where it is made, or the trail ends. An object may have none.
    const Activation* activation = nullptr;

    auto operator<=>(const Origin&) const = default;
};
using Origins = std::vector<Origin>;

/// What a call passes for one parameter.
struct PassedValue {
    Place place;
    Values values;
    bool isHidden = false;  ///< The place makes a lambda, and no call of that can be found.
};

class Tracer {
public:
    explicit Tracer(Program& program) : program_(program) {}

    /// Without repeats, and in an order that depends only on the program.
    Origins trace(const Values& values);

    /// Every call of `method`, direct or through a lambda. The receiver counts as a parameter.
    std::vector<PassedValue> callsOf(const Member& method, int parameter);
    /// The same for a static method whose class need not be at hand.
    std::vector<PassedValue> callsOfStatic(const MemberRef& method, int parameter);

    Values captured(const Origin& lambda, int index);

    /// What `field` of these objects may hold. A static field needs none. Empty if nothing is stored there.
    Values stored(const Member& field, const Origins& objects);

private:
    class Search;

    Values operand(Place place, std::size_t index, const Activation* activation);
    std::vector<Values> operands(Place place, const Activation* activation);
    const Activation* activate(std::vector<Values> arguments, const Activation* caller);
    Values returned(const Member& method, const Activation* activation);
    Values storedByConstructor(const Member& field, const Origin& object);
    bool mayCall(Place place, const MemberRef& named, const Member& method);
    void addPassed(Place use, int parameter, std::vector<PassedValue>& calls);
    std::vector<Place> possibleCalls(Place made, const LambdaFactory& lambda);
    bool isCallOf(Place call, Place made, const LambdaFactory& lambda);
    [[nodiscard]] bool isWithinReach(Place call, const std::string& interface,
                                     const classfile::ClassFile& implementation) const;
    [[nodiscard]] bool isExhausted() const;

    Program& program_;
    std::set<Activation> activations_;
    std::map<Values, Origins> answers_;
    std::set<Values> open_;
    int steps_ = 0;
    bool isLookingForCalls_ = false;
};

}  // namespace bytelift::check
