#include "analysis/id_space.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "analysis/conditions.hpp"
#include "analysis/dependence.hpp"
#include "analysis/range_program.hpp"

namespace bytelift::analysis {
namespace {

using ir::Node;
using ir::Op;
using ir::Value;

class GuardFinder {
public:
    GuardFinder(const ir::Function& kernel, IdSpace& ids) : kernel_(kernel), ids_(ids) {}

    /// Goes on for as long as nothing has happened that could be seen.
    void walk(const ir::Body& body) {
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Value value = body[at];
            const Node& node = kernel_[value];
            if (node.op == Op::Load || (ir::isPure(node.op) && node.op != Op::Call)) continue;
            if (node.op == Op::Check && isReachedByAll_ && isSameForAll(node.args[0])) continue;
            if (at + 1 < body.size() && endsKernel(body[at + 1])) lastRegions_.insert(value);
            if (node.op == Op::Block) return walk(node.bodies[0]);
            if (node.op != Op::If) return;
            isReachedByAll_ = false;
            const bool passesIfTrue = endsKernel(node.bodies[1][0]);
            if (!passesIfTrue && !endsKernel(node.bodies[0][0])) return;
            noteGuards(node.args[0], passesIfTrue, kDeepestCondition);
            const ir::Body& passing = node.bodies[passesIfTrue ? 0 : 1];
            if (kernel_[passing[0]].op != Op::Break || kernel_[passing[0]].owner != value) return walk(passing);
        }
    }

private:
    static constexpr int kDeepestCondition = 6;

    [[nodiscard]] bool endsKernel(Value value) const {
        const Node& node = kernel_[value];
        return node.op == Op::Return || (node.op == Op::Break && lastRegions_.contains(node.owner));
    }

    [[nodiscard]] bool isSameForAll(Value condition) const {
        const Node& node = kernel_[condition];
        return ir::isComparison(node.op) &&
               std::ranges::all_of(node.args, [&](Value arg) { return isLaunchExpression(kernel_, arg); });
    }

    void noteGuards(Value condition, bool truth, int depth) {
        const Node& node = kernel_[condition];
        if (depth > 0 && (node.op == Op::Not || node.op == (truth ? Op::And : Op::Or))) {
            for (const Value part : node.args) noteGuards(part, truth != (node.op == Op::Not), depth - 1);
        }
        if (!ir::isComparison(node.op)) return;
        const Fact fact = factOf(node, truth);
        if (fact.comparison < Op::Less || kernel_[fact.left].op != Op::GlobalId ||
            !isLaunchExpression(kernel_, fact.right))
            return;
        std::optional<IdSpace::Guard>& guard = ids_.guards.at(kernel_[fact.left].immediate);
        if (!guard) guard = {condition, truth, fact.right, fact.comparison == Op::LessOrEqual};
    }

    const ir::Function& kernel_;
    IdSpace& ids_;
    std::set<Value> lastRegions_;  ///< Those after which the kernel returns.
    bool isReachedByAll_ = true;
};

struct Division {
    Value by;
    int byFixed = 0;
    int axis = 0;
};

/// If the node is the quotient or remainder of the first id.
std::optional<Division> divisionIn(const ir::Function& kernel, const Node& node) {
    constexpr std::int64_t kShortestRow = 8;
    if (!ir::isPure(node.op) || node.args.size() != 2 || kernel[node.args[0]].op != Op::GlobalId ||
        kernel[node.args[0]].immediate != 0)
        return std::nullopt;
    const std::optional<std::int64_t> constant = kernel.constantOf(node.args[1]);
    const bool divides = node.op == Op::Divide || node.op == Op::Remainder;
    const int axis = node.op == Op::Remainder || node.op == Op::And ? 0 : 1;
    if (!constant)
        return divides && isLaunchExpression(kernel, node.args[1]) ? std::optional(Division{node.args[1], 0, axis})
                                                                   : std::nullopt;
    std::int64_t length = divides ? *constant : 0;
    if (node.op == Op::ShiftRight || node.op == Op::ShiftRightUnsigned) length = std::int64_t{1} << (*constant & 31);
    if (node.op == Op::And && std::has_single_bit(static_cast<std::uint64_t>(*constant + 1))) length = *constant + 1;
    const bool isRow = length >= kShortestRow && length <= ir::valuesOf(ir::Type::Int).high;
    return isRow ? std::optional(Division{{}, static_cast<int>(length), axis}) : std::nullopt;
}

/// Takes the first quotient, since a remainder alone is more often a hash than a coordinate.
void findRows(const ir::Function& kernel, IdSpace& ids) {
    std::vector<std::pair<Value, Division>> divisions;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        if (const auto division = divisionIn(kernel, kernel[value])) divisions.emplace_back(value, *division);
    });
    if (divisions.empty()) return;
    const auto quotient = std::ranges::find_if(divisions, [](const auto& each) { return each.second.axis == 1; });
    const Division chosen = (quotient == divisions.end() ? divisions.front() : *quotient).second;
    ids.rowLength = chosen.by;
    ids.fixedRowLength = chosen.byFixed;
    for (const auto& [value, division] : divisions) {
        if (division.by == chosen.by && division.byFixed == chosen.byFixed) ids.coordinates[value] = division.axis;
    }
}

RangeId rangeOf(const ir::Function& kernel, Value value, RangeProgram& program) {
    const Node& node = kernel[value];
    const auto index = static_cast<int>(node.immediate);
    if (node.op == Op::Constant) return program.constant(node.immediate);
    if (node.op == Op::Input)
        return program.add({.op = RangeOp::Input, .index = index, .bounds = ir::valuesOf(node.type)});
    if (node.op == Op::GlobalSize) return program.add({.op = RangeOp::GlobalSize, .index = index});
    return program.transfer(kernel, value, [&](Value arg) { return rangeOf(kernel, arg, program); });
}

}  // namespace

IdSpace findIdSpace(const ir::Function& kernel) {
    IdSpace ids;
    GuardFinder(kernel, ids).walk(kernel.body);
    findRows(kernel, ids);
    return ids;
}

void describeIdSpace(const IdSpace& ids, ir::Module& module) {
    RangeProgram program;
    std::vector<RangeStep>& steps = module.interface.ranges;
    TilingHints& hints = module.interface.tiling;
    const auto first = static_cast<RangeId>(steps.size());
    for (std::size_t dimension = 0; dimension < ids.guards.size(); ++dimension) {
        const std::optional<IdSpace::Guard>& guard = ids.guards.at(dimension);
        if (!guard) continue;
        const RangeId limit = program.plus(rangeOf(module.kernel, guard->bound, program), guard->includesBound ? 1 : 0);
        hints.idLimits.at(dimension) = first + program.wrap(limit, ir::valuesOf(ir::Type::Int));
    }
    if (!ids.coordinates.empty())
        hints.rowLength = first + (ids.rowLength ? rangeOf(module.kernel, ids.rowLength, program)
                                                 : program.constant(ids.fixedRowLength));
    for (RangeStep step : program.steps()) {
        for (RangeId* operand : {&step.left, &step.right}) *operand += *operand < 0 ? 0 : first;
        steps.push_back(step);
    }
}

Value TileSpace::spell(ir::Builder& build, Value launchExpression) const {
    const Node& node = (*kernel_)[launchExpression];
    std::vector<Value> args;
    args.reserve(node.args.size());
    for (const Value arg : node.args) args.push_back(spell(build, arg));
    return build.pure({node.op, node.type, std::move(args), node.immediate});
}

Value TileSpace::rowLength(ir::Builder& build) const {
    return ids_->rowLength ? spell(build, ids_->rowLength) : build.integer(ids_->fixedRowLength);
}

std::array<Value, 3> TileSpace::extents(ir::Builder& build) const {
    std::array<Value, 3> size;
    for (const int dimension : {0, 1, 2}) {
        size.at(dimension) = build.launchValue(Op::GlobalSize, dimension);
        const std::optional<IdSpace::Guard>& guard = ids_->guards.at(dimension);
        if (!guard) continue;
        const Value limit =
            build.binary(Op::Add, spell(build, guard->bound), build.integer(guard->includesBound ? 1 : 0));
        size.at(dimension) = build.binary(Op::Min, size.at(dimension), limit);
    }
    if (tiling_.splitsIds)
        size = {rowLength(build), build.exact(Op::Divide, size[0], rowLength(build)), build.integer(1)};
    if (tiling_.swapsAxes) std::swap(size[0], size[1]);
    return size;
}

std::array<Value, 3> TileSpace::globalIds(ir::Builder& build, std::array<Value, 3> place) const {
    if (tiling_.swapsAxes) std::swap(place[0], place[1]);
    if (!tiling_.splitsIds) return place;
    return {build.exact(Op::Add, build.exact(Op::Multiply, place[1], rowLength(build)), place[0]), build.integer(0),
            build.integer(0)};
}

}  // namespace bytelift::analysis
