// How the machine's state splits and meets again.
#include <algorithm>

#include "lift/machine.hpp"
#include "lift/untranslated.hpp"

namespace bytelift::lift {
namespace {

using Rows = std::vector<const std::vector<Operand>*>;

/// Merges the operands at each index. A null row imposes nothing.
std::vector<Operand> mergeRows(Machine& machine, const Rows& rows, const Combine& combine) {
    std::optional<std::size_t> size;
    for (const std::vector<Operand>* row : rows) {
        if (row == nullptr) continue;
        if (size && row->size() != *size) illTyped();
        size = row->size();
    }
    std::vector<Operand> merged;
    std::vector<const Operand*> column(rows.size());
    for (std::size_t index = 0; index < size.value_or(0); ++index) {
        for (std::size_t at = 0; at < rows.size(); ++at)
            column[at] = rows[at] == nullptr ? nullptr : &(*rows[at])[index];
        merged.push_back(machine.mergeAll(column, combine));
    }
    return merged;
}

}  // namespace

Operand Machine::mergeAll(const std::vector<const Operand*>& operands, const Combine& combine) {
    return mergeOperands(operands, combine,
                         [this](const Referent& referent) { return build().integer(tagOf(referent)); });
}

void Machine::leave(Join& join, State state) {
    join.breaks.push_back(build().jump(Op::Break, join.region));
    join.states.push_back(std::move(state));
}

std::optional<State> Machine::merge(Join& join) {
    if (join.states.empty()) return std::nullopt;
    const Combine combine = [&](Type type, const std::vector<Value>& values) {
        const Value first = *std::ranges::find_if(values, [](Value value) { return static_cast<bool>(value); });
        if (build().isVisible(first) &&
            std::ranges::all_of(values, [&](Value value) { return !value || value == first; }))
            return first;
        for (std::size_t at = 0; at < values.size(); ++at)
            build()[join.breaks[at]].args.push_back(values[at] ? values[at] : build().constant(type, 0));
        const Value result = build().addResult(join.region, type);
        if (values.size() == 1) build()[result].name = build()[first].name;
        return result;
    };
    Rows locals;
    Rows stacks;
    std::map<int, Rows> cells;
    for (std::size_t at = 0; at < join.states.size(); ++at) {
        const State& state = join.states[at];
        locals.push_back(&state.locals);
        stacks.push_back(&state.stack);
        for (const auto& [cell, contents] : state.cells)
            cells.try_emplace(cell, join.states.size()).first->second[at] = &contents;
    }
    State merged{mergeRows(*this, locals, combine), mergeRows(*this, stacks, combine), {}};
    for (const auto& [cell, rows] : cells) merged.cells[cell] = mergeRows(*this, rows, combine);
    return merged;
}

Operand Machine::choose(Value condition, const Operand& then, const Operand& otherwise) {
    if (const auto truth = build().truthOf(condition)) return *truth ? then : otherwise;
    return mergeAll({&then, &otherwise}, [&](Type, const std::vector<Value>& values) {
        return values[0] && values[1] ? build().select(condition, values[0], values[1])
                                      : std::max(values[0], values[1]);
    });
}

Operand Machine::branch(const std::vector<Case>& cases) {
    std::vector<const Case*> possible;
    for (const Case& each : cases) {
        const std::optional<bool> truth = build().truthOf(each.condition);
        if (truth != false) possible.push_back(&each);
        if (truth == true) break;
    }
    if (possible.empty()) unreachable();
    if (possible.size() == 1) return possible[0]->body();

    const Cells before = active.cells;
    Join join{build().open(Op::Block), {}, {}};
    const auto run = [&](const Case& each) {
        active.cells = before;
        try {
            Operand result = orUntranslated(*this, each.body);
            leave(join, {{}, {std::move(result)}, std::move(active.cells)});
        } catch (const DeadEnd&) {
            active.cells.clear();
        }
    };
    build().enter(join.region);
    for (const Case* each : possible) {
        if (each == possible.back()) break;
        const Value test = build().open(Op::If, {each->condition});
        build().enter(test);
        run(*each);
        build().leave();
        build().enter(test);
        build().jump(Op::Break, test);
        build().leave();
        build().assume(each->condition, false);
    }
    run(*possible.back());
    build().leave();

    std::optional<State> after = merge(join);
    if (!after) throw DeadEnd{};
    active.cells = std::move(after->cells);
    return std::move(after->stack[0]);
}

Operand Machine::forEachReferent(const Operand& operand, const std::function<Operand(const Referent&)>& body) {
    if (!operand.isReference()) illTyped();
    if (operand.referents.size() == 1) return body(operand.referents[0]);
    std::vector<Case> cases;
    for (const Referent& referent : operand.referents)
        cases.push_back({denotes(operand, referent), [&] { return body(referent); }});
    return branch(cases);
}

}  // namespace bytelift::lift
