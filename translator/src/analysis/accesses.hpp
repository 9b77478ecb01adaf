// The strides of loads and stores along axes and loops, and the dependence distances between them.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "analysis/counted_loop.hpp"
#include "analysis/variance.hpp"

namespace bytelift::analysis {

/// Two accesses differ by `offset + sum(stride * d)`, where d is a difference between two values of the term's atom.
struct Distance {
    struct Term {
        ir::Value atom;
        Affine stride;
        ir::Value alsoCovers;  ///< If set, the atom's range is widened to include this one's.
    };
    std::vector<Term> terms;  ///< The subject's comes first.
    Affine offset;
};

class Accesses {
public:
    Accesses(const ir::Function& function, const std::vector<ir::Memory>& memories, const Variance& variance);

    const Affine& formOf(ir::Value index) { return forms_.of(index); }
    /// The stride in elements from one coordinate or iteration to the next. For a clamped index, its usual stride.
    /// May be kFarStride or kUnknownStride.
    std::int64_t strideAlongAxis(ir::Value index, int axis);
    std::int64_t strideAlongLoop(ir::Value index, const CountedLoop& loop);
    /// Whether any thread can work the value out for any item of its tile, and any iteration of `loop` if there is one.
    [[nodiscard]] bool isFetchable(ir::Value value, const CountedLoop* loop) const;
    /// A power of two that divides the index. `ofLaunchValue` gives that for inputs and sizes.
    std::int64_t alignmentOf(const Affine& form, std::int64_t ofLaunchValue = 1);

    /// The dependence test: runs of `nodes` for different values of `subject` are independent if none of these
    /// distances can be zero. Atoms for which `isFixed` holds are invariant, and the memories in `ignored` do not
    /// count. None if no launch could show independence.
    std::optional<std::vector<Distance>> distancesAcross(const ir::Body& nodes, ir::Value subject,
                                                         const std::function<bool(ir::Value)>& isFixed, bool fastMath,
                                                         const std::set<int>& ignored = {});

private:
    std::int64_t stride(ir::Value value, const std::function<bool(ir::Value)>& isMover, Causes cause, int depth);
    [[nodiscard]] bool isFetchable(ir::Value value, const CountedLoop* loop, int& budget) const;
    std::int64_t alignmentOf(const Affine& form, std::int64_t ofLaunchValue, int depth);
    std::int64_t alignmentOfAtom(ir::Value atom, std::int64_t ofLaunchValue, int depth);
    std::optional<Distance> distanceBetween(const Affine& first, const Affine& second, ir::Value subject,
                                            const std::function<bool(ir::Value)>& isFixed) const;
    std::optional<Distance> mirrorDistance(const Affine& first, const Affine& second, ir::Value subject,
                                           const std::function<bool(ir::Value)>& isFixed) const;

    const ir::Function& function_;
    const std::vector<ir::Memory>& memories_;
    const Variance& variance_;
    const ir::Jumps jumps_;
    AffineForms forms_;
};

/// The memories that `nodes` touch only by atomics of one kind, which commute and whose results nothing uses.
std::map<int, ir::AtomicKind> findAccumulators(const ir::Function& function, const ir::Body& nodes, bool fastMath);

}  // namespace bytelift::analysis
