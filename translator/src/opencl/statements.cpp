#include "opencl/statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/barriers.hpp"
#include "ir/fall_through.hpp"
#include "ir/subroutines.hpp"
#include "opencl/failure_record.hpp"
#include "opencl/item_state.hpp"

namespace bytelift::opencl {
namespace {

using ir::Body;
using ir::FallThrough;
using ir::Node;
using ir::Op;
using ir::Value;

/// How many operands record_failure takes.
constexpr std::size_t kDirectOperands = 2;
constexpr std::size_t kIds = 3;

/// Which exits need no goto at some point.
struct Exits {
    FallThrough natural;
    FallThrough byBreak = FallThrough::none();
    Value loop;
    bool isBetweenStops = false;
};

class StatementWriter {
public:
    StatementWriter(const ir::Module& module, const ir::Function& function, Symbols& symbols, Expressions& expressions,
                    BarrierStyle style)
        : module_(module),
          function_(function),
          symbols_(symbols),
          expressions_(expressions),
          jumps_(function),
          subroutines_(function),
          item_(module, symbols, expressions),
          endLabels_(function),
          nextLabels_(function),
          barriers_(lines_, style, symbols.target.branchesBeforeBarriers),
          isPlain_(style == BarrierStyle::Plain || style == BarrierStyle::Voted),
          skips_(style == BarrierStyle::Unskipped),
          startsAtZero_(symbols.target.zeroesVariables),
          flagsInMemory_(findFlagsInMemory()) {}

    std::string write() {
        for (Value value{0}; value.id < function_.size(); ++value.id) {
            const Op op = function_[value].op;
            if (ir::has(op, ir::kQuery) && expressions_.isUsed(value)) statement(value);
        }
        if (ir::anyNode(function_, function_.body, [](const Node& node) { return node.op == Op::Report; }))
            barriers_.startSkipped();
        body(function_.body,
             {.natural = isPlain_ ? FallThrough::ofFunction() : FallThrough::none(), .isBetweenStops = skips_});
        return declarations_ + barriers_.finish();
    }

private:
    void line(std::string_view statement) { lines_.add(statement); }
    void open(std::string_view statement) { lines_.open(statement); }
    void close() { lines_.close(); }

    void comment(const Node& node) {
        if (node.position < 0 || node.position == lastPosition_) return;
        lastPosition_ = node.position;
        const JavaFrame& frame = module_.positions[node.position].frame;
        if (frame.line >= 0) line(fmt::format("// {}:{}", commentFrom(frame.file), frame.line));
    }

    /// A jump back into a scope would lose its variables, so kernels that jump for barriers declare them up front.
    void declare(std::string_view type, const std::string& name, const std::string& initial) {
        if (!isPlain_) declarations_ += fmt::format("    {} {}{};\n", type, name, startsAtZero_ ? " = 0" : "");
        const std::string prefix = isPlain_ ? fmt::format("{} ", type) : "";
        if (isPlain_ || !initial.empty())
            line(fmt::format("{}{}{}{};", prefix, name, initial.empty() ? "" : " = ", initial));
    }

    void declare(Value like, const std::string& name, const std::string& initial) {
        declare(fmt::format("{}{}", flagsInMemory_.contains(like) ? "volatile " : "", expressions_.typeName(like)),
                name, initial);
    }

    /// The driver may pack two or more bools into a vector of bits, which it misreads after a barrier.
    [[nodiscard]] std::set<Value> findFlagsInMemory() const {
        if (!symbols_.target.holdsFlagsInMemory) return {};
        std::set<Value> flags =
            analysis::liveAcrossBarriers(function_, [&](Value value) { return expressions_.isInline(value); });
        std::erase_if(
            flags, [&](Value value) { return function_[value].type != ir::Type::Bool || function_[value].lanes > 1; });
        return flags.size() > 1 ? flags : std::set<Value>{};
    }

    void body(const Body& nodes, const Exits& around, std::size_t first = 0) {
        for (std::size_t at = first; at < nodes.size(); ++at) {
            const Node& node = function_[nodes[at]];
            if (around.isBetweenStops && mayHoldPlainLoop(nodes[at]))
                line(fmt::format("if ({}) {}", kNeverInGroup, barriers_.escape()));
            if (expressions_.isInline(nodes[at]) || node.op == Op::Callee) continue;
            if (nodes[at] == subroutines_.choice()) {
                writeSubroutines();
            } else if (ir::isRegion(node.op)) {
                region(nodes[at], {around.natural.after(function_, nodes, at), around.byBreak, around.loop});
            } else if (ir::isJump(node.op) || node.op == Op::Return) {
                exit(node, around);
            } else {
                comment(node);
                statement(nodes[at]);
            }
        }
    }

    void statement(Value value) {
        const Node& node = function_[value];
        switch (node.op) {
        case Op::Store: return line(expressions_.store(node));
        case Op::Clear: return clear(node);
        case Op::Print: return print(node);
        case Op::Invoke: return invoke(node);
        case Op::Barrier: return barriers_.barrier(node.immediate);
        case Op::Fail: return fail(node, 0);
        case Op::Report:
            return record(node, kIds,
                          fmt::format("{}, {}, {}", expressions_.text(node.args[0]), expressions_.text(node.args[1]),
                                      expressions_.text(node.args[2])));
        case Op::Check:
            open(fmt::format("if ({}) {{", expressions_.negation(node.args[0])));
            fail(node, 1);
            return close();
        case Op::CheckIndex: {
            const std::string index = expressions_.operand(node.args[0]);
            open(fmt::format("if ((uint){} >= (uint){}) {{", index, expressions_.operand(node.args[1])));
            fail(node, 0);
            return close();
        }
        default: break;
        }
        const std::string definition = expressions_.definition(value);
        if (!expressions_.isUsed(value)) return line(definition + ";");
        declare(value, expressions_.variable(value), definition);
    }

    /// Each returns whether the item has failed. They are noinline, since inlining would undo the saving in code.
    void writeSubroutines() {
        failingSubroutines_ = subroutines_.reaching([](const Node& node) { return ir::mayFail(node.op); });
        Lines kernel = std::exchange(lines_, {.indent = 0});
        isInSubroutine_ = true;
        for (const int number : subroutines_.called()) {
            const Body& nodes = subroutines_.bodyOf(number);
            const std::string& name = subroutineNames_[number] = symbols_.names.fresh("java." + methodOf(nodes));
            open(fmt::format("__attribute__((noinline)) bool {}({}) {{", name, ItemState::kParameter));
            item_.unpack(nodes, lines_);
            body(nodes, {.natural = FallThrough::none()});
            close();
            line("");
        }
        isInSubroutine_ = false;
        symbols_.subroutines = item_.declarations() + std::exchange(lines_, std::move(kernel)).text;
        item_.pack(lines_);
    }

    [[nodiscard]] std::string methodOf(const Body& subroutine) const {
        int position = function_[subroutine.back()].position;
        while (position >= 0 && module_.positions[position].caller >= 0) position = module_.positions[position].caller;
        return position < 0 ? "method" : module_.positions[position].frame.method;
    }

    void invoke(const Node& node) {
        const std::string call = fmt::format("{}({})", subroutineNames_.at(node.immediate), ItemState::kArgument);
        if (!failingSubroutines_.contains(static_cast<int>(node.immediate))) return line(call + ";");
        line(fmt::format("if ({}) return{};", call, isInSubroutine_ ? " true" : ""));
    }

    void clear(const Node& node) {
        if (function_.constantOf(node.args[1]).value_or(1) <= 0) return;
        const bool isShared = module_.memories[node.memory].isLocal();
        const std::string start =
            function_.constantOf(node.args[0]) == 0 ? "" : expressions_.operand(node.args[0]) + " + ";
        line(fmt::format("for (int clear_at = {}; clear_at < {}; clear_at += {}) {}[{}clear_at] = 0;",
                         isShared ? "item_in_group" : "0", expressions_.operand(node.args[1]),
                         isShared ? "items_in_group" : "1", symbols_.memories[node.memory], start));
    }

    void print(const Node& node) {
        const std::string& log = symbols_.memories[node.memory];
        const std::size_t size = 1 + 2 * node.args.size();
        // Looking first keeps the count from wrapping round.
        open(fmt::format("if (atomic_add({}, 0) < {}) {{", log, PrintLog::kLength));
        line(fmt::format("int print_at = 1 + atomic_add({}, {});", log, size));
        open(fmt::format("if (print_at + {} <= {}) {{", size, PrintLog::kLength));
        line(fmt::format("{}[print_at] = {};", log, node.immediate));
        for (std::size_t at = 0; at < node.args.size(); ++at) {
            const std::string bits = expressions_.bits(node.args[at]);
            line(fmt::format("{}[print_at + {}] = (int)({});", log, 1 + 2 * at, bits));
            line(fmt::format("{}[print_at + {}] = (int)((long)({}) >> 32);", log, 2 + 2 * at, bits));
        }
        close();
        close();
    }

    [[nodiscard]] bool mayHoldPlainLoop(Value value) const {
        bool holds = false;
        ir::forEachNode(function_, {value}, [&](Value inner) {
            const Node& node = function_[inner];
            holds = holds || node.op == Op::Loop || node.op == Op::Call ||
                    (node.op == Op::Clear && !module_.memories[node.memory].isLocal()) ||
                    (node.op == Op::Builtin && needsHelper(node.as<ir::Builtin>()));
        });
        return holds && !analysis::holdsBarrier(function_, value);
    }

    void fail(const Node& node, std::size_t firstOperand) {
        record(node, firstOperand, "get_global_id(0), get_global_id(1), get_global_id(2)");
        if (isInSubroutine_) return line("return true;");
        // Where items are in step, a Fail is either reached by all or comes after the last barrier.
        barriers_.leaveAfterFailure(node.op == Op::Fail);
    }

    void record(const Node& node, std::size_t firstOperand, std::string_view ids) {
        std::vector<std::string> operands;
        for (const Value arg : std::span(node.args).subspan(firstOperand)) operands.push_back(expressions_.bits(arg));
        operands.resize(std::max(operands.size(), kDirectOperands), "0");
        const std::string call =
            isInSubroutine_ ? item_.failure(node.immediate, operands[0], operands[1])
                            : fmt::format("{}(failure_record, {}, pass_id, {}, {}, {})", symbols_.helpers.useFailure(),
                                          node.immediate, ids, operands[0], operands[1]);
        if (operands.size() == kDirectOperands) {
            line(call + ";");
        } else {
            open(fmt::format("if ({}) {{", call));
            for (std::size_t at = kDirectOperands; at < operands.size(); ++at) {
                line(fmt::format("((volatile global long*){}failure_record)[{}] = {};",
                                 isInSubroutine_ ? "item_pointer->" : "", kFirstOperandSlot + at, operands[at]));
            }
            close();
        }
    }

    /// The variables that a jump changes, with their new values.
    std::vector<std::pair<Value, Value>> movesOf(const Node& jump) {
        std::vector<std::pair<Value, Value>> moves;
        for (std::size_t at = 0; ir::isJump(jump.op) && at < jump.args.size(); ++at) {
            const Value target = ir::boundBy(function_, jump)[at];
            if (function_[jump.args[at]].op != Op::Carried ||
                expressions_.variable(jump.args[at]) != expressions_.variable(target))
                moves.emplace_back(target, jump.args[at]);
        }
        return moves;
    }

    /// A parallel move: all values are read before any variable changes.
    void assign(std::vector<std::pair<Value, Value>> moves) {
        std::vector<std::string> postponed;
        while (!moves.empty()) {
            const auto isFree = [&](const auto& move) {
                return std::ranges::none_of(moves, [&](const auto& other) {
                    return &other != &move && expressions_.mentions(other.second, move.first);
                });
            };
            const auto free = std::ranges::find_if(moves, isFree);
            const auto [target, source] = free == moves.end() ? moves.front() : *free;
            if (expressions_.isInline(source)) comment(function_[source]);
            std::string value = expressions_.assignedTo(target, source);
            if (free == moves.end()) {
                const std::string temporary = symbols_.names.fresh("next");
                if (symbols_.target.hidesSwaps)
                    value = fmt::format("{}({})", symbols_.helpers.useApart(expressions_.typeName(target)), value);
                declare(target, temporary, std::exchange(value, temporary));
                postponed.push_back(fmt::format("{} = {};", expressions_.variable(target), value));
            } else {
                line(fmt::format("{} = {};", expressions_.variable(target), value));
            }
            moves.erase(free == moves.end() ? moves.begin() : free);
        }
        for (const std::string& assignment : postponed) line(assignment);
    }

    std::string label(std::string& name, std::string_view kind) {
        if (name.empty()) name = fmt::format("{}_{}", kind, ++labels_);
        return name;
    }

    void exit(const Node& node, const Exits& around) {
        assign(movesOf(node));
        if (around.natural.includes(node)) return;
        if (node.op == Op::Return) {
            if (isInSubroutine_) return line("return false;");
            if (node.args.empty()) return barriers_.leaveKernel();
            comment(function_[node.args[0]]);
            return line(fmt::format("return {};", expressions_.text(node.args[0])));
        }
        if (barriers_.jump(node)) return;
        if (node.op == Op::Continue && node.owner == around.loop) return line("continue;");
        if (around.byBreak.includes(node)) return line("break;");
        line(fmt::format("goto {};", node.op == Op::Break ? label(endLabels_[node.owner], "end")
                                                          : label(nextLabels_[node.owner], "repeat")));
    }

    /// The carried value that a result always equals, if its variable outlives the region and nothing else changes it.
    [[nodiscard]] Value finalCarried(Value region, std::size_t index) const {
        const std::vector<Value>& breaks = jumps_.breaks(region);
        const Value first = function_[breaks[0]].args[index];
        const Node& node = function_[region];
        const bool isOwn = function_[first].op == Op::Carried && node.op == Op::Block &&
                           node.bodies[0].back() == function_[first].owner;
        return isOwn && std::ranges::all_of(breaks, [&](Value jump) { return function_[jump].args[index] == first; })
                   ? first
                   : Value{};
    }

    void region(Value value, const Exits& inside) {
        const Node& node = function_[value];
        for (std::size_t at = 0; at < node.results.size(); ++at) {
            if (const Value carried = finalCarried(value, at)) {
                expressions_.shareVariable(node.results[at], carried);
            } else {
                declare(node.results[at], expressions_.variable(node.results[at]), "");
            }
        }
        if (node.op != Op::Block) comment(node);
        if (node.op == Op::Loop) declareCarried(node);
        if (!isPlain_ && !ir::isBranch(node.op) && analysis::holdsBarrier(function_, value)) {
            barriers_.region(value, node.op, [&] { bodyWithBarriers(value, inside); });
        } else if (node.op == Op::Block) {
            body(node.bodies[0], inside);
        } else if (node.op == Op::Loop) {
            loop(value, inside);
        }
        if (node.op == Op::If) branch(node, inside);
        if (node.op == Op::Switch) choice(node, inside);
        if (!endLabels_[value].empty()) line(endLabels_[value] + ":;");
    }

    bool isBareExit(const Body& nodes, const FallThrough& exits) {
        return exits.includes(function_[nodes[0]]) && movesOf(function_[nodes[0]]).empty();
    }

    [[nodiscard]] std::size_t firstStatement(const Body& nodes) const {
        return std::ranges::find_if(nodes, [&](Value value) { return !expressions_.isInline(value); }) - nodes.begin();
    }

    std::string condition(const Node& test, int arm) {
        return arm == 0 ? expressions_.text(test.args[0]) : expressions_.negation(test.args[0]);
    }

    void declareCarried(const Node& loop) {
        for (std::size_t at = 0; at < loop.carried.size(); ++at) {
            declare(loop.carried[at], expressions_.variable(loop.carried[at]),
                    expressions_.assignedTo(loop.carried[at], loop.args[at]));
        }
    }

    void loop(Value value, const Exits& around) {
        const Node& node = function_[value];
        const Body& nodes = node.bodies[0];
        std::size_t first = firstStatement(nodes);
        std::string header = "for (;;) {";
        const Node& test = function_[nodes[first]];
        for (int stay = 0; stay < 2 && test.op == Op::If && test.results.empty(); ++stay) {
            const Node& staying = function_[test.bodies[stay][0]];
            if (staying.op != Op::Break || staying.owner != nodes[first] ||
                !isBareExit(test.bodies[1 - stay], around.natural))
                continue;
            header = fmt::format("while ({}) {{", condition(test, stay));
            ++first;
            break;
        }

        if (node.as<ir::LoopMark>() == ir::LoopMark::DriverUnrolls) line("#pragma unroll 16");
        if (symbols_.target.forbidsVectorizing) line("#pragma clang loop vectorize(disable)");
        open(header);
        if (node.as<ir::LoopMark>() == ir::LoopMark::MixedCounter) line(symbols_.helpers.useMixedCounterMark());
        body(nodes, {FallThrough::ofLoopBody(value), around.natural, value}, first);
        if (!nextLabels_[value].empty()) line(nextLabels_[value] + ":;");
        close();
    }

    void bodyWithBarriers(Value region, const Exits& around) {
        const Node& node = function_[region];
        if (skips_) return body(node.bodies[0], {.natural = FallThrough::none(), .isBetweenStops = true});
        if (node.op == Op::Block) return body(node.bodies[0], around);
        body(node.bodies[0], {FallThrough::ofLoopBody(region), around.natural, region});
        if (!nextLabels_[region].empty()) line(nextLabels_[region] + ":;");
    }

    void branch(const Node& node, const Exits& inside) {
        const int arm = isBareExit(node.bodies[0], inside.natural) ? 1 : 0;
        open(fmt::format("if ({}) {{", condition(node, arm)));
        body(node.bodies[arm], inside);
        if (!isBareExit(node.bodies[1 - arm], inside.natural)) {
            --lines_.indent;
            open("} else {");
            body(node.bodies[1 - arm], inside);
        }
        close();
    }

    void choice(const Node& node, const Exits& around) {
        line(fmt::format("switch ({}) {{", expressions_.text(node.args[0])));
        for (std::size_t at = 0; at < node.bodies.size(); ++at) {
            open(at < node.cases.size() ? fmt::format("case {}: {{", fmt::join(node.cases[at], ": case "))
                                        : "default: {");
            body(node.bodies[at], {FallThrough::none(), around.natural, around.loop});
            close();
        }
        line("}");
    }

    const ir::Module& module_;
    const ir::Function& function_;
    Symbols& symbols_;
    Expressions& expressions_;
    const ir::Jumps jumps_;
    const ir::Subroutines subroutines_;
    ItemState item_;
    std::map<std::int64_t, std::string> subroutineNames_;
    std::set<int> failingSubroutines_;
    bool isInSubroutine_ = false;
    ir::PerValue<std::string> endLabels_;
    ir::PerValue<std::string> nextLabels_;
    Lines lines_;
    BarrierWriter barriers_;
    const bool isPlain_;
    const bool skips_;
    const bool startsAtZero_;
    const std::set<Value> flagsInMemory_;
    int labels_ = 0;
    int lastPosition_ = -1;
    std::string declarations_;
};

}  // namespace

std::string writeBody(const ir::Module& module, const ir::Function& function, Symbols& symbols,
                      Expressions& expressions, BarrierStyle style) {
    return StatementWriter(module, function, symbols, expressions, style).write();
}

}  // namespace bytelift::opencl
