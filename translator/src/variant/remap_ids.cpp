#include "ir/copier.hpp"
#include "variant/variant_passes.hpp"

namespace bytelift::variant {
namespace {

using ir::Op;
using ir::Value;

class IdRemapper : public ir::Copier {
public:
    IdRemapper(const Draft& draft, const analysis::TileSpace& space)
        : Copier(draft.kernel, draft.fastMath), space_(space) {}

private:
    void rewriteBody() override {
        std::array<Value, 3> place;
        for (const int axis : {0, 1, 2}) place.at(axis) = build().launchValue(Op::GlobalId, axis);
        const std::array<Value, 3> ids = space_.globalIds(build(), place);
        for (Value value{0}; value.id < old().size(); ++value.id) {
            if (old()[value].op == Op::GlobalId) define(value, ids.at(old()[value].immediate));
        }
        copy(old().body);
    }

    bool rewrite(Value value) override {
        for (const auto& guard : space_.ids().guards) {
            if (!guard || guard->test != value) continue;
            define(value, build().boolean(guard->truth));
            return true;
        }
        const auto coordinate = space_.ids().coordinates.find(value);
        if (!space_.tiling().splitsIds || coordinate == space_.ids().coordinates.end()) return copyNode(value);
        define(value, build().launchValue(Op::GlobalId,
                                          space_.tiling().swapsAxes ? 1 - coordinate->second : coordinate->second));
        return true;
    }

    const analysis::TileSpace& space_;
};

}  // namespace

void remapIds(Draft& draft, const analysis::TileSpace& space) {
    draft.kernel = IdRemapper(draft, space).run();
}

}  // namespace bytelift::variant
