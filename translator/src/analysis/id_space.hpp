// How a kernel turns its ids into coordinates.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "ir/builder.hpp"

namespace bytelift::analysis {

/// Names nodes of one function.
struct IdSpace {
    /// A comparison of an id with a launch expression. Items for which it is not `truth` do nothing at all.
    struct Guard {
        ir::Value test;
        bool truth = true;
        ir::Value bound;
        bool includesBound = false;
    };
    std::array<std::optional<Guard>, 3> guards;

    /// The n of `id / n`: a launch expression, or else a power of two that the kernel shifts or masks by.
    ir::Value rowLength;
    int fixedRowLength = 0;
    /// The nodes that give `id % n` (axis 0) and `id / n` (axis 1).
    std::map<ir::Value, int> coordinates;
};

IdSpace findIdSpace(const ir::Function& kernel);

/// Adds the steps from which the host works out Footprint::activeSize and rowLength.
void describeIdSpace(const IdSpace& ids, ir::Module& module);

/// The x, y and z that tiles are laid over, spelled in another function. It mirrors what the host works out.
class TileSpace {
public:
    TileSpace(const ir::Function& kernel, const IdSpace& ids, const Tiling& tiling)
        : kernel_(&kernel), ids_(&ids), tiling_(tiling) {}

    [[nodiscard]] const IdSpace& ids() const { return *ids_; }
    [[nodiscard]] const Tiling& tiling() const { return tiling_; }
    std::array<ir::Value, 3> extents(ir::Builder& build) const;
    /// The global ids of the item at `place`.
    std::array<ir::Value, 3> globalIds(ir::Builder& build, std::array<ir::Value, 3> place) const;

private:
    ir::Value rowLength(ir::Builder& build) const;
    ir::Value spell(ir::Builder& build, ir::Value launchExpression) const;

    const ir::Function* kernel_;
    const IdSpace* ids_;
    Tiling tiling_;
};

}  // namespace bytelift::analysis
