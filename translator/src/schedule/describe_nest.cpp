#include "schedule/describe_nest.hpp"

#include <algorithm>

#include "analysis/escapes.hpp"
#include "analysis/index_arithmetic.hpp"
#include "analysis/recurrences.hpp"
#include "schedule/nest_ranges.hpp"
#include "schedule/operation_costs.hpp"

namespace bytelift::schedule {
namespace {

using analysis::Affine;
using analysis::CountedLoop;
using analysis::Variance;
using ir::Node;
using ir::Op;
using ir::Value;

constexpr Causes kAllLoops = ~Causes{0} << (64 - kMostLoops);

int bytesOf(const Node& node) {
    return node.type == ir::Type::Long || node.type == ir::Type::Double ? 8 : 4;
}

/// The distances across all axes that were loops.
std::optional<std::vector<analysis::Distance>> distancesOfSpreads(const Draft& draft, const Variance& variance,
                                                                  analysis::Accesses& accesses) {
    const ir::Function& kernel = draft.kernel;
    Causes spread = 0;
    for (int axis = 0; axis < std::ssize(draft.space.axes); ++axis)
        spread |= draft.space.axes[axis].dimension < 0 ? axisBit(axis) : 0;
    std::vector<analysis::Distance> all;
    for (int axis = 0; axis < std::ssize(draft.space.axes); ++axis) {
        if ((spread & axisBit(axis)) == 0) continue;
        Value subject{0};
        while (subject.id < kernel.size() &&
               (kernel[subject].op != Op::Coordinate || kernel[subject].immediate != axis))
            ++subject.id;
        if (subject.id == kernel.size()) return std::nullopt;
        const auto isFixed = [&](Value atom) {
            return !variance.differs(atom, spread | kAllLoops | Variance::kWritten | Variance::kItem);
        };
        const auto distances = accesses.distancesAcross(kernel.body, subject, isFixed, draft.fastMath,
                                                        draft.space.axes[axis].writtenByFirst);
        if (!distances) return std::nullopt;
        all.insert(all.end(), distances->begin(), distances->end());
    }
    return all;
}

class NestDescriber {
public:
    explicit NestDescriber(const Draft& draft)
        : draft_(draft),
          kernel_(draft.kernel),
          variance_(kernel_, draft.memories),
          accesses_(kernel_, draft.memories, variance_),
          ranges_(draft),
          isIndex_(analysis::findIndexArithmetic(kernel_, ir::Jumps(kernel_))) {}

    Nest describe() {
        nest_.form = draft_.schedule.form;
        for (const Space::Axis& axis : draft_.space.axes)
            nest_.axes.push_back({axis.extent.range(ranges_.program()), axis.dimension, axis.name});
        for (const analysis::Formula& remainder : draft_.space.remainders)
            nest_.remainders.push_back(remainder.range(ranges_.program()));
        for (const Value stride : findLaunchStrides(draft_)) nest_.strides.push_back(ranges_.of(stride));
        const auto distances = distancesOfSpreads(draft_, variance_, accesses_);
        // If independence cannot be shown, a remainder that is never zero makes the nest unusable.
        if (!distances) nest_.remainders.push_back(ranges_.program().constant(1));
        for (const analysis::Distance& distance : distances.value_or(std::vector<analysis::Distance>{}))
            nest_.separations.push_back(ranges_.separationOf(distance, nullptr, -1));
        for (const auto& [memory, kind] : findPrivatizable(draft_)) nest_.privatizable.push_back(memory);
        nest_.loops.push_back(
            {.trips = ranges_.program().constant(1), .fixedTrips = 1, .maskedBy = variance_.maskOfBody()});
        counted_.emplace_back();
        indices_.emplace_back();
        walk(kernel_.body, 0, 0);
        for (std::size_t loop = 0; loop < nest_.loops.size(); ++loop) findNeighbours(nest_.loops[loop], indices_[loop]);
        nest_.ranges = ranges_.program().steps();
        return std::move(nest_);
    }

private:
    void walk(const ir::Body& body, int loop, Causes mask) {
        for (const Value value : body) {
            const Node& node = kernel_[value];
            // The rest of this body hands the item over, which is rare.
            if (node.op == Op::Store && draft_.memories[node.memory].buffer.kind == Buffer::Kind::HandOverRecord) {
                nest_.loops[loop].size += 2 * kSizeOfCheck;
                return;
            }
            nest_.loops[loop].size += ir::mayFail(node.op) ? kSizeOfCheck : 1;
            nest_.loops[loop].hasChecks |= ir::mayFail(node.op);
            if (ir::touchesMemory(node.op)) addAccess(value, loop, mask);
            addWork(value, loop, mask);
            if (node.op == Op::Loop) {
                walk(node.bodies[0], addLoop(value, loop, mask), mask | (variance_.maskOf(value) & kAllAxes));
            } else {
                const Causes inner = mask | (ir::isBranch(node.op) ? variance_.of(node.args[0]) & kAllAxes : 0);
                for (const ir::Body& nested : node.bodies) walk(nested, loop, inner);
            }
            if (ir::isRegion(node.op) && !analysis::escapesFrom(kernel_, {value}).empty())
                mask |= variance_.maskOf(value) & kAllAxes;
        }
    }

    void addWork(Value value, int loop, Causes mask) {
        const Node& node = kernel_[value];
        // Compilers fold most of it into addresses.
        if (isIndex_[value] && ir::has(node.op, ir::kPolynomial)) return;
        Nest::Work work = costOf(kernel_, node);
        if (ir::isPure(node.op)) work.causes = variance_.of(value);
        for (const Value arg : ir::isPure(node.op) ? std::vector<Value>{} : node.args) work.causes |= variance_.of(arg);
        // Under a mask, each value that a jump brings is a select.
        if (ir::isJump(node.op) && (mask | (variance_.maskOf(node.owner) & kAllAxes)) != 0) {
            for (const Value arg : node.args)
                work.narrow += variance_.differs(arg, kAllAxes) && node.op == Op::Break ? 0.5 : 0;
        }
        work.causes &= kAllAxes | kAllLoops;
        std::vector<Nest::Work>& all = nest_.loops[loop].work;
        auto same = std::ranges::find(all, work.causes, &Nest::Work::causes);
        if (same == all.end()) same = all.insert(same, {work.causes});
        same->narrow += work.narrow;
        same->wide += work.wide;
        same->unvectored += work.unvectored;
    }

    void addAccess(Value value, int loop, Causes mask) {
        const Node& node = kernel_[value];
        const Value index = node.args[0];
        const Buffer& buffer = draft_.memories[node.memory].buffer;
        using Kind = Nest::Access::Kind;
        Nest::Access access{.kind = node.op == Op::Load    ? Kind::Load
                                    : node.op == Op::Store ? Kind::Store
                                                           : Kind::Atomic,
                            .memory = node.memory,
                            .bytes = byteSize(buffer.element),
                            .causes = variance_.of(index),
                            .isOfWritten = buffer.mayWrite,
                            .maskedBy = mask};
        for (int axis = 0; axis < std::ssize(nest_.axes); ++axis)
            access.axisStrides.push_back(accesses_.strideAlongAxis(index, axis));
        access.loopStrides.resize(loop + 1);
        for (int around = loop; around > 0; around = nest_.loops[around].parent) {
            access.loopStrides[around] = counted_[around] ? accesses_.strideAlongLoop(index, *counted_[around])
                                         : variance_.differs(index, loopBit(around)) ? kUnknownStride
                                                                                     : 0;
        }
        const bool mayRunAhead = mask == 0 || !draft_.memories[node.memory].lengthInputs.empty();
        access.isFetchable = node.op == Op::Load && mayRunAhead && (loop == 0 || counted_[loop]) &&
                             accesses_.isFetchable(value, counted_[loop] ? &*counted_[loop] : nullptr);
        nest_.loops[loop].accesses.push_back(std::move(access));
        indices_[loop].push_back(index);
    }

    void findNeighbours(Nest::Loop& loop, const std::vector<Value>& indices) {
        constexpr std::int64_t kFarthestNeighbour = 16;
        for (std::size_t at = 0; at < indices.size(); ++at) {
            Nest::Access& access = loop.accesses[at];
            const Affine form = accesses_.formOf(indices[at]);
            access.neighbours = access.siblings = 0;
            for (std::size_t other = 0; other < indices.size(); ++other) {
                const Nest::Access& second = loop.accesses[other];
                if (second.memory != access.memory || second.kind != access.kind ||
                    second.axisStrides != access.axisStrides || second.loopStrides != access.loopStrides)
                    continue;
                const Affine gap = accesses_.formOf(indices[other]).minus(form);
                access.siblings +=
                    gap.hasAtom([&](Value atom) { return variance_.differs(atom, Variance::kLoaded); }) ? 0 : 1;
                access.neighbours += gap.constant() && std::abs(gap.offset()) < kFarthestNeighbour ? 1 : 0;
            }
            access.siblings = std::max(access.siblings, 1);
            // Steps of a few elements are what gets combined.
            Affine rest = form.plus(access.neighbours > 1 ? -form.offset() : 0);
            std::erase_if(rest.terms, [&](const auto& term) {
                return term.first.size() == 1 && std::abs(term.second) <= access.neighbours &&
                       (kernel_[term.first[0]].op == Op::Coordinate || kernel_[term.first[0]].op == Op::Carried);
            });
            access.isAligned = accesses_.alignmentOf(rest, 4) >= 4;
        }
    }

    int addLoop(Value value, int parent, Causes mask) {
        const std::optional<CountedLoop> counted = analysis::asCountedLoop(kernel_, value);
        Nest::Loop loop{.parent = parent,
                        .place = draft_.placeOf(kernel_[value].position),
                        .maskedBy = mask | (variance_.maskOf(value) & kAllAxes),
                        .isRare = kernel_[value].as<ir::LoopMark>() == ir::LoopMark::Rolled,
                        .exitsEarly = !counted || counted->hasOtherExits,
                        .chain = chainOf(kernel_, value)};
        for (const Value carried : kernel_[value].carried) {
            if (!counted || carried != counted->counter) loop.carriedBytes += bytesOf(kernel_[carried]);
        }
        loop.obstacle = !counted                 ? "it does not count to a fixed bound"
                        : counted->hasOtherExits ? "it may be left early"
                                                 : "";
        if (counted) describeCounted(*counted, loop);
        if (loop.isRare) {
            loop.obstacle = "a check stays in it";
            loop.isStageable = false;
        }
        nest_.loops.push_back(std::move(loop));
        counted_.push_back(counted);
        indices_.emplace_back();
        return static_cast<int>(nest_.loops.size()) - 1;
    }

    void describeCounted(const CountedLoop& counted, Nest::Loop& loop) {
        constexpr std::int64_t kMostFixed = 1 << 30;
        loop.trips = ranges_.tripsOf(counted);
        loop.fixedTrips =
            static_cast<int>(std::min(analysis::fixedIterations(kernel_, counted).value_or(0), kMostFixed));
        const Causes ofStart = variance_.of(counted.start);
        loop.boundsDifferWith = ofStart | variance_.of(counted.bound);
        loop.slidesWith = ofStart & variance_.of(counted.bound);
        const bool hasChecks =
            ir::anyNode(kernel_, {counted.loop}, [](const Node& node) { return ir::mayFail(node.op); });
        // A loop without checks that steps through an array cannot have more iterations than an array has elements.
        const bool isBoundedByArray = std::ranges::any_of(counted.work, [&](Value value) {
            if (!ir::isAccess(kernel_[value].op) || ir::Access(kernel_[value]).predicate) return false;
            const Affine& form = accesses_.formOf(kernel_[value].args[0]);
            return std::abs(form.strideOf(counted.counter).constant().value_or(0) * counted.step) == 1 &&
                   !form.hasAtom([&](Value atom) { return atom != counted.counter && counted.inside.contains(atom); });
        });
        if (isBoundedByArray && !hasChecks)
            loop.trips = ranges_.program().apply(analysis::RangeOp::Min, loop.trips,
                                                 ranges_.program().constant(ir::valuesOf(ir::Type::Int).high));
        loop.span = ranges_.spanOf(counted);
        if (counted.hasOtherExits) return;
        const bool startsApart = (ofStart & (kAllAxes | Variance::kWritten)) != 0;
        loop.isStageable =
            !hasChecks && !(startsApart && (std::abs(counted.step) != 1 || (ofStart & Variance::kLoaded) != 0));

        const analysis::Recurrences carried =
            analysis::findRecurrences(kernel_, draft_.memories, counted, draft_.fastMath);
        loop.carries = !carried.ordered.empty() ? Nest::Carries::Order
                       : loop.carriedBytes > 0  ? Nest::Carries::Reduction
                                                : Nest::Carries::Nothing;
        for (const Value value : carried.inOrder)
            loop.orderedOperations += ir::isRegion(kernel_[value].op) ? 3 : costOf(kernel_, kernel_[value]).total();
        for (const auto* fed : {&carried.fedIn, &carried.fedOut}) {
            for (const Value value : *fed) loop.fedBytes += bytesOf(kernel_[value]);
        }
        // Branches become selects, whose conditions and operands are fed too.
        if (loop.fedBytes == 0 && !carried.ordered.empty()) loop.fedBytes = 4;
        loop.reducedBytes = loop.carriedBytes + 4 * static_cast<int>(carried.searches.size());
        for (const Value value : carried.ordered) loop.reducedBytes -= bytesOf(kernel_[value]);
        const auto isFixed = [&](Value atom) { return !counted.inside.contains(atom); };
        const auto distances = accesses_.distancesAcross({counted.loop}, counted.counter, isFixed, draft_.fastMath);
        loop.obstacle = hasChecks              ? "a check stays in it"
                        : !distances           ? "an iteration may touch what another one writes"
                        : !carried.isSeparable ? "what it carries passes through an inner loop or an array"
                                               : "";
        for (const analysis::Distance& distance : distances.value_or(std::vector<analysis::Distance>{}))
            loop.separations.push_back(ranges_.separationOf(distance, &counted, loop.trips));
    }

    /// In nodes. With its report and the masks that it brings, a check is much code.
    static constexpr int kSizeOfCheck = 12;

    const Draft& draft_;
    const ir::Function& kernel_;
    const Variance variance_;
    analysis::Accesses accesses_;
    NestRanges ranges_;
    const ir::PerValue<bool> isIndex_;
    Nest nest_;
    // By loop.
    std::vector<std::optional<CountedLoop>> counted_;
    std::vector<std::vector<Value>> indices_;
};

}  // namespace

Nest describeNest(const Draft& draft) {
    return NestDescriber(draft).describe();
}

std::map<int, ir::AtomicKind> findPrivatizable(const Draft& draft) {
    std::map<int, ir::AtomicKind> found = analysis::findAccumulators(draft.kernel, draft.kernel.body, draft.fastMath);
    std::erase_if(found, [&](const auto& entry) {
        return draft.memories[entry.first].buffer.kind == Buffer::Kind::HandOverMarks;
    });
    return found;
}

bool mayBeSeparate(const Draft& draft) {
    const Variance variance(draft.kernel, draft.memories);
    analysis::Accesses accesses(draft.kernel, draft.memories, variance);
    return distancesOfSpreads(draft, variance, accesses).has_value();
}

std::vector<Value> findLaunchStrides(const Draft& draft) {
    const ir::Function& kernel = draft.kernel;
    analysis::AffineForms forms(kernel, analysis::AffineForms::Widening::Always);
    const auto isLaunchValue = [&](Value atom) {
        return kernel[atom].type == ir::Type::Int &&
               (kernel[atom].op == Op::Input || kernel[atom].op == Op::GlobalSize);
    };
    std::set<Value> strides;
    ir::forEachNode(kernel, kernel.body, [&](Value value) {
        if (!ir::isAccess(kernel[value].op)) return;
        for (const auto& [product, coefficient] : forms.of(kernel[value].args[0]).terms) {
            // One factor is enough to align a term.
            if (product.size() == 2 && std::ranges::count_if(product, isLaunchValue) == 1)
                strides.insert(*std::ranges::find_if(product, isLaunchValue));
        }
    });
    return {strides.begin(), strides.end()};
}

}  // namespace bytelift::schedule
