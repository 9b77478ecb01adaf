#include "bytelift/runtime/launch.hpp"

#include <array>

#include "bytelift/runtime/errors.hpp"
#include "launch/attempts.hpp"

namespace bytelift {

LaunchReport launch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host, const Observer& observer) {
    const Operands operands(*kernel.code().interface, request, host);
    LaunchReport report;
    Attempts(kernel, operands, report).run(observer, nullptr);
    return report;
}

/// Owns what the request and the host's memory point to.
struct CapturedLaunch::State {
    State(Kernel& kernel, const LaunchRequest& asked, const HostMemory& memory)
        : inputs(asked.inputs.begin(), asked.inputs.end()),
          arrayCounts(asked.arrayCounts.begin(), asked.arrayCounts.end()),
          arrays(memory.arrays.begin(), memory.arrays.end()),
          request(withOwnValues(asked)),
          host{arrays, memory.pinner, memory.zeroCopy},
          operands(*kernel.code().interface, request, host),
          attempts(kernel, operands, report),
          capture{std::vector<CapturedInputs>(arrayCounts.size()), std::vector<Lease>(arrayCounts.size())} {}

    [[nodiscard]] LaunchRequest withOwnValues(LaunchRequest asked) const {
        asked.inputs = inputs;
        asked.arrayCounts = arrayCounts;
        asked.mayQueue = false;
        return asked;
    }

    /// Into their buffers if the launch is next, else into inputs.
    void takeInputs(Device& device, bool isNext) {
        const Configuration& config = attempts.configure();
        for (const BufferUse& use : config.buffers) written.push_back(use.written);
        const LaunchPlan plan = planCopies(operands, config);
        const auto start = std::chrono::steady_clock::now();
        for (const Bundle& bundle : operands.bundles) {
            if (bundle.isResident() && !bundle.isKept()) awaitQueued(bundle);
        }
        Mover mover(device, host, report.transfers);
        for (std::size_t i = 0; i < plan.placements.size(); ++i) {
            if (plan.placements[i].place != Place::Resident) continue;
            const ByteRanges& needed = plan.placements[i].upload;
            Residency locked(operands.bundles[i]);
            std::vector<Fence> queued;
            locked.addFences(true, queued);
            if (!isNext || !queued.empty()) {
                capture.inputs[i] = locked.capture(mover, needed);
                continue;
            }
            locked.expireFirstUses();
            locked.expireImplicit(needed);
            capture.leases[i] = locked.place(mover);
            locked.supply(mover, needed);
        }
        report.uploadTime += std::chrono::steady_clock::now() - start;
    }

    /// Tells later captures which ranges this launch will provide, or (with -1) that it no longer will.
    void announceWrites(int change) const {
        for (std::size_t i = 0; i < written.size(); ++i) {
            const Bundle& bundle = operands.bundles[i];
            if (!bundle.isResident()) continue;
            const Residency locked(bundle);
            bundle.forEachPiece(std::array{written[i]}, [&](const HostArray& array, const Piece& piece) {
                std::map<ByteRange, int>& announced = array.resident->announcedWrites;
                if ((announced[piece.range] += change) == 0) announced.erase(piece.range);
                // Later launches counted on this range being brought up to date.
                if (change < 0 && !attempts.hasStarted() && array.sync == Sync::Implicit)
                    array.resident->discardClean(piece.range);
            });
        }
    }

    std::vector<std::int64_t> inputs;
    std::vector<std::int64_t> arrayCounts;
    std::vector<HostArray> arrays;
    LaunchRequest request;
    HostMemory host;
    Operands operands;
    LaunchReport report;
    Attempts attempts;
    Capture capture;
    std::vector<ByteRange> written;  ///< By buffer.
};

CapturedLaunch::CapturedLaunch(Kernel& kernel, const LaunchRequest& request, const HostMemory& host, bool isNext)
    : state_(std::make_unique<State>(kernel, request, host)) {
    Device& device = deviceAt(request.device);
    if (state_->operands.exceed(device.info())) throw NoRoom("its arrays do not fit " + device.info().name);
    try {
        state_->takeInputs(device, isNext);
    } catch (const cl::Error& error) {
        throw Refusal(device.info().name + ": " + describe(error));
    }
    state_->announceWrites(1);
}

CapturedLaunch::~CapturedLaunch() {
    state_->announceWrites(-1);
}

LaunchReport CapturedLaunch::run(Pinner& pinner, const Observer& observer) {
    state_->host.pinner = &pinner;
    state_->attempts.run(observer, &state_->capture);
    return std::move(state_->report);
}

}  // namespace bytelift
