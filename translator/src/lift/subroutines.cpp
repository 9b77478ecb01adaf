#include "lift/subroutines.hpp"

#include <algorithm>
#include <utility>

#include "classfile/descriptor.hpp"
#include "lift/arenas.hpp"
#include "lift/exceptions.hpp"
#include "lift/loops.hpp"
#include "lift/method.hpp"
#include "lift/multiples.hpp"
#include "lift/recipes.hpp"
#include "lift/registers.hpp"
#include "lift/untranslated.hpp"

namespace bytelift::lift {
namespace {

using Kind = Referent::Kind;

void forEachReferentIn(const std::vector<Operand>& operands, const std::function<void(const Referent&)>& visit) {
    for (const Operand& root : operands)
        forEachOperand(root, [&](const Operand& operand) { std::ranges::for_each(operand.referents, visit); });
}

void forEachReferentIn(const State& state, const std::function<void(const Referent&)>& visit) {
    forEachReferentIn(state.locals, visit);
    forEachReferentIn(state.stack, visit);
    for (const auto& [cell, contents] : state.cells) forEachReferentIn(contents, visit);
}

/// The arguments, with the cells that a method can reach from them and from the work item.
State reachedFrom(Machine& machine, const std::vector<Operand>& arguments) {
    State state{.locals = arguments};
    const std::function<void(const Referent&)> reach = [&](const Referent& referent) {
        const auto cell = machine.active.cells.find(referent.id);
        if (referent.kind == Kind::Cell && cell != machine.active.cells.end() && state.cells.insert(*cell).second)
            forEachReferentIn(cell->second, reach);
    };
    reach({.kind = Kind::Cell, .id = kWorkItemCell});
    forEachReferentIn(arguments, reach);
    return state;
}

/// The allocation of a mutable object or an array that the item has made, or -1.
int allocationOf(const Machine& machine, const Referent& referent) {
    if (referent.kind == Kind::Cell) return machine.numberings.cells[referent.id].first;
    return referent.kind == Kind::Scratch ? referent.id : -1;
}

/// The subroutine that an allocation lies in, or -1.
int subroutineOf(const Machine& machine, int allocation) {
    int context = allocation < 0 ? -1 : machine.numberings.allocations[allocation].context;
    if (context < 0) return -1;
    while (machine.numberings.contexts[context].caller >= 0) context = machine.numberings.contexts[context].caller;
    return machine.numberings.contexts[context].instruction;
}

class Call {
public:
    Call(Machine& machine, const Member& method, const std::vector<Operand>& arguments)
        : machine_(machine),
          method_(method),
          passed_(reachedFrom(machine, arguments)),
          caught_(caughtClasses(machine)),
          key_(chooseKey()),
          shapes_(machine.guesses.shapes) {}

    std::optional<Operand> lift(bool mayExpand) {
        if (shapes_.isBetterExpanded(key_) && mayExpand) return std::nullopt;
        const auto found = std::ranges::find(machine_.subroutines, key_, &Subroutine::key);
        const auto index = static_cast<int>(found - machine_.subroutines.begin());
        const bool isNew = found == machine_.subroutines.end();
        if (!isNew) closeCycle(index);
        shapes_.coverArguments(key_, passed_.locals, passed_.cells, widen_);
        if (isNew) {
            liftBody(mayExpand);
            closeCycle(index);
        }
        return invoke(index, machine_.subroutines[index].isOpen);
    }

private:
    [[nodiscard]] int chooseKey() const {
        Numberings& numberings = machine_.numberings;
        for (const Subroutine& each : machine_.subroutines) {
            const auto& [method, caught, referents] = numberings.subroutines[each.key];
            if (each.isOpen && method == &method_ && caught == caught_) return each.key;
        }
        std::vector<int> referents;
        for (const Operand& argument : passed_.locals) {
            forEachReferentIn({argument}, [&](const Referent& referent) {
                if (referent.kind != Kind::Null)
                    referents.insert(referents.end(), {machine_.tagOf(referent), referent.exactClass});
            });
            referents.push_back(-2);
        }
        for (const auto& [cell, contents] : passed_.cells) referents.push_back(cell);
        return numberings.subroutines.intern({&method_, caught_, std::move(referents)});
    }

    /// If the call may come back to an open subroutine, marks all on the way as recursive.
    void closeCycle(int callee) const {
        std::deque<Subroutine>& all = machine_.subroutines;
        int start = callee;
        while (!all[start].isOpen && all[start].isRecursive() && all[start].cycleStart < start)
            start = all[start].cycleStart;
        if (!all[start].isOpen) return;
        for (auto each = all.begin() + start; each != all.end(); ++each) {
            if (each->isOpen) each->cycleStart = each->isRecursive() ? std::min(each->cycleStart, start) : start;
        }
        requireNothingOverwritten(start);
    }

    /// All levels of a recursion share the memory of its arrays, and the numbers of its cells.
    void requireNothingOverwritten(int cycleStart) const {
        const auto require = [&](const Referent& referent) {
            const auto maker = std::ranges::find(
                machine_.subroutines, subroutineOf(machine_, allocationOf(machine_, referent)), &Subroutine::key);
            if (maker == machine_.subroutines.end() || maker < machine_.subroutines.begin() + cycleStart) return;
            moveToArena(machine_, Machine::reference(referent));
            throw SpoiledRound{};
        };
        forEachReferentIn(passed_, require);
        machine_.active.forEachLiveReference([&](const Operand& operand) {
            for (const Referent& referent : operand.referents) {
                if (referent.kind == Kind::Scratch) require(referent);
            }
        });
    }

    void liftBody(bool mayExpand) {
        std::vector<JavaFrame> callers = callersOf(machine_);
        Subroutine& subroutine =
            machine_.subroutines.emplace_back(Subroutine{.key = key_, .firstCallers = std::move(callers)});
        subroutine.function.name = method_.name;
        const std::string result = classfile::parseSignature(method_.descriptor).result;
        // Knowing these beforehand saves most recursions a round.
        if (result == "V" || classfile::primitiveOf(result))
            shapes_.coverResults(
                key_, {result == "V" ? Operand{} : machine_.defaultValue(result), Machine::reference({})}, widen_);
        const int sharedReads = machine_.shared.reads;
        const std::size_t untranslated = machine_.sites.untranslated().size();

        Activation caller = std::exchange(machine_.active, Activation(subroutine.function, machine_.options.fastMath));
        machine_.active.subroutine = key_;
        machine_.active.caller = &caller.frames.back();
        try {
            if (const std::optional<State> exit = liftToExit()) giveBack(*exit, subroutine, mayExpand);
        } catch (const TranslationError&) {
            if (!mayExpand || WorkLimit::isReached()) throw;
            shapes_.preferExpanding(key_);
            throw SpoiledRound{};
        }
        checkGuessedFactors(machine_);
        machine_.active = std::move(caller);
        machine_.updatePosition();
        subroutine.isOpen = false;

        // Expanding gives the method its callers' constants, which may turn refused code off. It also lets the
        // lifter see whether a caller's loop waits for the shared state that the method reads.
        const bool isRefusedOnlyHere = machine_.sites.untranslated().size() > untranslated &&
                                       !machine_.guesses.partlyRefusedMethods.contains(&method_);
        if (mayExpand && !machine_.guesses.isSpoiled() && (isRefusedOnlyHere || machine_.shared.reads > sharedReads)) {
            shapes_.preferExpanding(key_);
            throw SpoiledRound{};
        }
    }

    std::optional<State> liftToExit() {
        ir::Builder& build = machine_.build();
        Registers registers = Registers::forArguments(machine_, key_);
        std::vector<Operand> arguments = registers.load(shapes_.ofArguments(key_).locals);
        machine_.active.cells = registers.load(shapes_.ofArguments(key_).cells);
        cellsAtStart_ = machine_.active.cells;
        // The caller still refers to these.
        std::vector<Operand> passedCells;
        for (const auto& [cell, contents] : machine_.active.cells) {
            if (cell != kWorkItemCell) passedCells.push_back(Machine::reference({.kind = Kind::Cell, .id = cell}));
        }
        const KeepAlive held(machine_.active, passedCells);
        Join exit{build.open(Op::Block), {}, {}};
        machine_.active.escape = caught_.empty() ? nullptr : &exit;
        build.enter(exit.region);
        try {
            Operand result = expand(machine_, method_, std::move(arguments));
            machine_.leave(exit, {{}, {std::move(result), Machine::reference({})}, std::move(machine_.active.cells)});
        } catch (const DeadEnd&) {
            machine_.active.cells.clear();
        }
        build.leave();
        machine_.active.escape = nullptr;
        return machine_.merge(exit);
    }

    void giveBack(State exit, Subroutine& subroutine, bool mayExpand) {
        std::erase_if(exit.cells,
                      [&](const auto& cell) { return !shapes_.ofArguments(key_).cells.contains(cell.first); });
        forEachReferentIn(exit, [&](const Referent& referent) {
            if (subroutineOf(machine_, allocationOf(machine_, referent)) != key_) return;
            // The next call would overwrite it.
            if (mayExpand) {
                shapes_.preferExpanding(key_);
            } else {
                moveToArena(machine_, Machine::reference(referent));
            }
            throw SpoiledRound{};
        });
        for (const auto& [cell, contents] : exit.cells) {
            const auto before = cellsAtStart_.find(cell);
            for (std::size_t at = 0; before != cellsAtStart_.end() && at < contents.size(); ++at) {
                if (areIdentical(contents[at], before->second.at(at))) subroutine.unchanged.emplace(cell, at);
            }
        }
        shapes_.coverResults(key_, exit.stack, widen_);
        shapes_.coverResults(key_, {{}, Machine::reference({})}, widen_);
        shapes_.coverArguments(key_, {}, exit.cells, widen_);
        Registers registers = Registers::forResults(machine_, key_);
        registers.store(shapes_.ofResults(key_), &exit.stack);
        registers.store(shapes_.ofArguments(key_).cells, exit.cells);
        machine_.build().append({.op = Op::Return});
    }

    void changeDepthLeft(int change) {
        ir::Builder& build = machine_.build();
        const int memory = machine_.memories.ofDepthLeft();
        const Value left = build.load(memory, Type::Int, build.integer(0));
        if (change < 0) {
            Untranslated overflow{
                .reason = {Diagnostic::Kind::Limit,
                           method_.name + "() recurses more deeply than the device's stack allows",
                           "Use a loop, with a part of one of the host's arrays as its stack.", callersOf(machine_)},
                .isOverflow = true};
            machine_.checkTranslated(
                build.binary(Op::Less, build.integer(0), left), std::move(overflow),
                exceptionRecipe("java/lang/StackOverflowError", {textRecipe("the device's stack is full")}));
        }
        build.store(memory, build.integer(0), build.binary(Op::Add, left, build.integer(change)));
    }

    Operand invoke(std::int64_t index, bool closesCycle) {
        if (closesCycle) changeDepthLeft(-1);
        Registers arguments = Registers::forArguments(machine_, key_);
        arguments.store(shapes_.ofArguments(key_).locals, &passed_.locals);
        arguments.store(shapes_.ofArguments(key_).cells, passed_.cells);
        machine_.build().append({.op = Op::Invoke, .immediate = index});
        if (shapes_.ofResults(key_).empty()) machine_.unreachable();

        Registers registers = Registers::forResults(machine_, key_);
        std::vector<Operand> results = registers.load(shapes_.ofResults(key_));
        for (auto& [cell, contents] : registers.load(shapes_.ofArguments(key_).cells)) {
            if (!passed_.cells.contains(cell)) continue;
            for (std::size_t at = 0; at < contents.size(); ++at) {
                if (!machine_.subroutines[index].unchanged.contains({cell, at}))
                    machine_.active.cells.at(cell).at(at) = std::move(contents[at]);
            }
        }
        if (closesCycle) changeDepthLeft(1);
        throwUnlessNull(machine_, results[1]);
        if (!results[0].isDefined() && !method_.descriptor.ends_with(")V")) machine_.unreachable();
        return std::move(results[0]);
    }

    Machine& machine_;
    const Member& method_;
    const State passed_;
    const std::set<std::string> caught_;
    const int key_;
    Shapes& shapes_;
    Cells cellsAtStart_;
    const Shapes::Widen widen_ = [this](const Operand& shape, const Operand& operand) {
        return widen(machine_, {&shape, &operand});
    };
};

}  // namespace

std::optional<Operand> callSubroutine(Machine& machine, const Member& method, const std::vector<Operand>& arguments,
                                      bool mayExpand) {
    spend(10 * machine.subroutines.size());
    return Call(machine, method, arguments).lift(mayExpand);
}

}  // namespace bytelift::lift
