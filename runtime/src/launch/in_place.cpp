#include "launch/in_place.hpp"

namespace bytelift {

InPlaceArrays::InPlaceArrays(Mover& mover, const Operands& operands, const LaunchPlan& plan, Arguments& arguments)
    : mover_(&mover) {
    std::vector<int> arrays;
    for (std::size_t i = 0; i < plan.placements.size(); ++i) {
        if (plan.placements[i].place != Place::InPlace) continue;
        arrays.push_back(operands.bundles[i].first);
        wrappers_.push_back({i, plan.placements[i].bytes});
    }
    if (arrays.empty()) return;
    const Pins& pins = pins_.emplace(*operands.host, arrays, true);
    std::size_t position = 0;
    for (Wrapper& wrapper : wrappers_) {
        wrapper.memory = cl::Buffer(mover.device().context(), CL_MEM_USE_HOST_PTR | CL_MEM_READ_WRITE,
                                    static_cast<std::size_t>(wrapper.bytes), pins[position++]);
        arguments.setBuffer(wrapper.buffer, wrapper.memory);
    }
}

InPlaceArrays::~InPlaceArrays() {
    if (!wrappers_.empty()) mover_->abandon();
}

void InPlaceArrays::finish(const Configuration& config) {
    if (wrappers_.empty()) return;
    for (const Wrapper& wrapper : wrappers_) {
        // A driver may have worked on a copy. Mapping is what obliges it to update the host's memory.
        const ByteRange written = overlap(config.buffers[wrapper.buffer].written, {0, wrapper.bytes});
        if (written.empty()) continue;
        void* mapped = mover_->queue().enqueueMapBuffer(wrapper.memory, CL_FALSE, CL_MAP_READ, written.begin,
                                                        written.size(), nullptr, mover_->track());
        mover_->queue().enqueueUnmapMemObject(wrapper.memory, mapped, nullptr, mover_->track());
    }
    mover_->drain();
}

}  // namespace bytelift
