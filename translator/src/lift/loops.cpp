#include "lift/loops.hpp"

#include <algorithm>

#include "lift/advice.hpp"
#include "lift/arenas.hpp"
#include "lift/shared_state.hpp"
#include "support/limits.hpp"

namespace bytelift::lift {
namespace {

const std::vector<Operand>* contentsIn(const Cells& cells, int cell) {
    const auto found = cells.find(cell);
    return found == cells.end() ? nullptr : &found->second;
}

const Operand* operandIn(const std::vector<Operand>* row, std::size_t index) {
    return row != nullptr && index < row->size() && (*row)[index].isDefined() ? &(*row)[index] : nullptr;
}

int nestingOf(const Operand& operand) {
    int deepest = 0;
    for (const Referent& referent : operand.referents) {
        for (const Operand& part : referent.parts) deepest = std::max(deepest, nestingOf(part) + 1);
    }
    return deepest;
}

/// A variable that holds both `a` and `a.next` walks the host's objects. Paths cannot count its steps; handles can.
void poolWalkedPaths(Machine& machine, const Operand& operand) {
    std::set<PathId> held;
    for (const Referent& referent : operand.referents) {
        if (referent.kind == Referent::Kind::Fixed) held.insert(referent.id);
    }
    for (const PathId path : held) {
        for (PathId above = machine.host[path].parent; above != kNoPath; above = machine.host[above].parent) {
            if (!held.contains(above)) continue;
            machine.guesses.pooledPaths.add(above == kReceiverPath ? path : above);
        }
    }
}

}  // namespace

Operand widen(Machine& machine, const std::vector<const Operand*>& operands) {
    Operand shape = machine.mergeAll(operands, [](Type, const std::vector<Value>&) { return Value{}; });
    if (moveChainsToArena(machine, shape)) throw SpoiledRound{};
    if (nestingOf(shape) > limits::kObjectNesting) {
        unsupported("this loop or recursion builds a chain of lambdas or texts with no bound on its length",
                    kNumbersAdvice);
    }
    forEachOperand(shape, [&](const Operand& operand) { poolWalkedPaths(machine, operand); });
    return shape;
}

OpenLoop::OpenLoop(Machine& machine, int headerBlock)
    : machine_(machine),
      region_(machine.build().open(Op::Loop)),
      key_(machine.frame().context, headerBlock),
      shapes_(machine.guesses.shapes.ofLoop(key_)) {
    Frame& frame = machine.frame();
    const BasicBlock& header = frame.flow->blocks[headerBlock];
    shapes_.locals.resize(frame.locals.size());
    for (std::size_t slot = 0; slot < frame.locals.size(); ++slot) {
        // Knowing these from the bytecode saves most kernels a second round.
        if (header.isAssignedInLoop[slot] && frame.locals[slot].isDefined() && !frame.locals[slot].isReference())
            shapes_.locals[slot] = frame.locals[slot];
    }
    machine.build().enter(region_);
    enterLoop(machine, region_);
    carry(shapes_.locals, frame.locals);
    carry(shapes_.stack, frame.stack);
    for (auto& [cell, shapes] : shapes_.cells) {
        std::vector<Operand>& contents = machine.active.cells[cell];
        if (contents.empty()) contents.resize(shapes.size());
        carry(shapes, contents);
    }
    carriedShapes_ = shapes_;
    atStart_ = {frame.locals, frame.stack, machine.active.cells};
}

void OpenLoop::carry(std::vector<Operand>& shapes, std::vector<Operand>& operands) {
    ir::Builder& build = machine_.build();
    shapes.resize(operands.size());
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        if (!shapes[index].isDefined()) continue;
        operands[index] =
            machine_.mergeAll({&shapes[index], &operands[index]}, [&](Type type, const std::vector<Value>& values) {
                return build.addCarried(region_, type, values[1] ? values[1] : build.constant(type, 0));
            });
    }
}

bool OpenLoop::walksOwnObjects() const {
    const auto movesOn = [](const Operand& before, const Operand& now) {
        const auto isOwn = [](const Operand& operand) {
            return operand.isReference() && std::ranges::all_of(operand.referents, [](const Referent& each) {
                       return each.kind == Referent::Kind::Cell || each.kind == Referent::Kind::Immutable;
                   });
        };
        return isOwn(before) && before.referents.size() == 1 && isOwn(now) && !haveSameShape(before, now);
    };
    if (std::ranges::equal(atStart_.locals, machine_.frame().locals, std::not_fn(movesOn))) return false;
    const ir::Builder& build = machine_.build();
    bool hasTest = false;
    ir::forEachNode(build.function(), build[region_].bodies[0], [&](Value value) {
        const ir::Node& node = build[value];
        const bool isOpenBranch = ir::isBranch(node.op) && build.isOpen(value);
        hasTest = hasTest || isOpenBranch || (node.op == Op::Break && node.owner <= region_);
        spend(1);
    });
    return !hasTest;
}

void OpenLoop::repeat() {
    if (walksOwnObjects() && machine_.guesses.peeledLoops.add(key_)) throw SpoiledRound{};
    machine_.active.dropDeadCells();
    emptyDeadArenas(machine_);
    const Frame& frame = machine_.frame();
    const Cells& cells = machine_.active.cells;
    if (frame.stack.size() != atStart_.stack.size()) illTyped();
    std::vector<Value> args;
    bool hasGrown = false;
    const auto passAllBack = [&](std::vector<Operand>& shapes, const std::vector<Operand>* carried,
                                 const std::vector<Operand>* atStart, const std::vector<Operand>* now) {
        const std::size_t size = atStart != nullptr ? atStart->size() : now->size();
        shapes.resize(std::max(shapes.size(), size));
        for (std::size_t index = 0; index < size; ++index) {
            hasGrown |= passBack(shapes[index], operandIn(carried, index) != nullptr, operandIn(atStart, index),
                                 operandIn(now, index), args);
        }
    };
    passAllBack(shapes_.locals, &carriedShapes_.locals, &atStart_.locals, &frame.locals);
    passAllBack(shapes_.stack, &carriedShapes_.stack, &atStart_.stack, &frame.stack);
    std::set<int> allCells;
    for (const auto& [cell, contents] : atStart_.cells) allCells.insert(cell);
    for (const auto& [cell, contents] : cells) allCells.insert(cell);
    for (const int cell : allCells) {
        std::vector<Operand>& shapes = shapes_.cells[cell];
        passAllBack(shapes, contentsIn(carriedShapes_.cells, cell), contentsIn(atStart_.cells, cell),
                    contentsIn(cells, cell));
        if (std::ranges::none_of(shapes, &Operand::isDefined)) shapes_.cells.erase(cell);
    }
    if (hasGrown) machine_.guesses.shapes.widenLoop(key_, shapes_);
    for (const Value arg : args) noteSteersLoop(machine_, arg);
    machine_.build().jump(Op::Continue, region_, std::move(args));
}

bool OpenLoop::passBack(Operand& shape, bool isCarried, const Operand* atStart, const Operand* now,
                        std::vector<Value>& args) {
    if (isCarried) {
        const Operand merged = machine_.mergeAll({atStart, now}, [&](Type, const std::vector<Value>& values) {
            args.push_back(values[1] ? values[1] : values[0]);
            return args.back();
        });
        if (haveSameShape(merged, *atStart)) return false;
    } else if (now == nullptr || (atStart != nullptr && areIdentical(*atStart, *now))) {
        return false;
    }
    shape = widen(machine_, {&shape, atStart, now});
    return true;
}

}  // namespace bytelift::lift
