// Where the work items of a tile differ.
#pragma once

#include "ir/ir.hpp"

namespace bytelift::analysis {

class Divergence {
public:
    enum Axes : std::uint8_t { kAlongX = 1, kAlongY = 2, kAlongBoth = 3 };

    explicit Divergence(const ir::Function& function);

    /// The axes along which neighbouring items may have different values.
    [[nodiscard]] int axesOf(ir::Value value) const;
    /// Whether neighbours along an axis mostly have neighbouring values, as `row + id` has, or a clamped id.
    [[nodiscard]] bool isContiguous(ir::Value value, int axis) const;
    /// Whether items may take different ways through the region, or leave it at different times.
    /// A jump that leaves such a region, or targets one, passes only such regions.
    [[nodiscard]] bool isMasked(ir::Value region) const { return isMasked_[region]; }
    /// The same for the function's own body, which Return and Fail leave.
    [[nodiscard]] bool isBodyMasked() const { return isBodyMasked_; }
    [[nodiscard]] int maskedRegions() const { return maskedRegions_; }

private:
    void walk(const ir::Body& body);
    void jump(const ir::Node& node);
    void vary(ir::Value value, int axes);
    void mask(ir::Value region);

    const ir::Function& function_;
    const ir::Jumps jumps_;

    ir::PerValue<int> axes_;
    ir::PerValue<bool> isMasked_;
    std::vector<ir::Value> open_;
    bool isBodyMasked_ = false;
    int maskedRegions_ = 0;
    bool changed_ = true;
};

}  // namespace bytelift::analysis
