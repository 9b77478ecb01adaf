#include "lift/multiples.hpp"

#include <algorithm>

#include "support/work.hpp"

namespace bytelift::lift {
namespace {

/// Powers of two survive wrap-around, so overflow needs no thought here.
class Factors {
public:
    explicit Factors(Machine& machine) : machine_(machine), function_(machine.build().function()) {}

    std::int64_t of(Value value, std::int64_t most) {
        constexpr int kMostSteps = 200;
        const ir::Node& node = function_[value];
        if (most == 1 || !ir::isInteger(node.type) || ++steps_ > kMostSteps) return 1;
        spend(1);
        switch (node.op) {
        case Op::Constant: return node.immediate == 0 ? most : lowestBit(node.immediate, most);
        case Op::Input: return ofInput(machine_.host.input(node.immediate), most);
        case Op::Convert:
        case Op::Negate: return of(node.args[0], most);
        case Op::Add:
        case Op::Subtract:
        case Op::Or:
        case Op::Xor:
        case Op::Min:
        case Op::Max:
        case Op::Remainder: return of(node.args[0], of(node.args[1], most));
        case Op::Select: return of(node.args[1], of(node.args[2], most));
        case Op::And: {
            const std::int64_t mask = of(node.args[1], most);
            return mask == most ? most : std::max(mask, of(node.args[0], most));
        }
        case Op::Multiply: {
            const std::int64_t right = of(node.args[1], most);
            return right * of(node.args[0], most / right);
        }
        case Op::ShiftLeft: {
            constexpr int kDistances = 31;
            const std::int64_t distance = function_.constantOf(node.args[1]).value_or(0) & kDistances;
            const std::int64_t shifted = std::min(std::int64_t{1} << distance, most);
            return shifted * of(node.args[0], most / shifted);
        }
        case Op::Result: return passedTo(node, Op::Break, most);
        case Op::Carried: return guess(value, most);
        default: return 1;
        }
    }

    /// For a Result or a Carried: what the jumps to its region give it.
    std::int64_t passedTo(const ir::Node& bound, Op jump, std::int64_t most) {
        for (const ir::Body& body : function_[bound.owner].bodies) {
            ir::forEachNode(function_, body, [&](Value each) {
                const ir::Node& node = function_[each];
                spend(1);
                if (node.op == jump && node.owner == bound.owner) most = of(node.args.at(bound.immediate), most);
            });
        }
        return most;
    }

private:
    static std::int64_t lowestBit(std::int64_t number, std::int64_t most) {
        const auto bits = static_cast<std::uint64_t>(number | most);
        return static_cast<std::int64_t>(bits & (~bits + 1));
    }

    std::int64_t ofInput(const Input& input, std::int64_t most) {
        if (input.kind != Input::Kind::Value) return 1;
        const PathId path = input.path;
        while (most > 1 && machine_.host.ask(path, ir::ViewQuestion::IsMultiple, most) == 0) most /= 2;
        return most;
    }

    std::int64_t guess(Value carried, std::int64_t most) {
        if (machine_.guesses.loopsBreakFactors) return 1;
        const ir::Node& node = function_[carried];
        const std::int64_t factor = of(function_[node.owner].args.at(node.immediate), most);
        auto& guessed = machine_.active.guessedFactors;
        if (factor > 1 && std::ranges::count(guessed, std::pair{carried, factor}) == 0)
            guessed.emplace_back(carried, factor);
        return factor;
    }

    Machine& machine_;
    const ir::Function& function_;
    int steps_ = 0;
};

}  // namespace

std::int64_t knownFactor(Machine& machine, Value value, std::int64_t most) {
    return Factors(machine).of(value, most);
}

void checkGuessedFactors(Machine& machine) {
    // Each check may guess more.
    for (std::size_t at = 0; at < machine.active.guessedFactors.size() && !machine.guesses.isSpoiled(); ++at) {
        const auto [carried, factor] = machine.active.guessedFactors[at];
        if (Factors(machine).passedTo(machine.build()[carried], Op::Continue, factor) == factor) continue;
        machine.guesses.loopsBreakFactors.set();
    }
}

}  // namespace bytelift::lift
