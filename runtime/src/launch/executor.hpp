// Carries out one plan, once.
#pragma once

#include <optional>
#include <vector>

#include "launch/pass_queue.hpp"
#include "launch/plan.hpp"
#include "memory/residency.hpp"

namespace bytelift {

/// The inputs that a captured launch has set aside, by buffer.
struct Capture {
    std::vector<CapturedInputs> inputs;
    std::vector<Lease> leases;  ///< For inputs that went straight into their buffers.
};

struct Outcome {
    enum class End : std::uint8_t {
        Done,      ///< Also with a failure, or with passes dropped.
        Rejected,  ///< The driver rejected the first kernel with `status`, and nothing has run.
        Busy,      ///< The plan pins arrays, and other kernels are running. Nothing has run.
        Stopped,   ///< The observer stopped it after `stepsDone` of a pass.
        TooSlow,   ///< The same, because it would have pinned arrays for too long.
    };
    End end = End::Done;
    cl_int status = CL_SUCCESS;
    std::size_t stepsDone = 0;
    Fence fence;  ///< Of a launch that was only queued.
};

/// What it is given must outlive it. Queued launches that conflict with it must have ended, or be on the mover's
/// stream.
class Executor {
public:
    /// `backlog` is null unless the mover uses a backlog's stream. `timer` may be null.
    Executor(const KernelCode& code, const Operands& operands, const Configuration& config, const LaunchPlan& plan,
             Mover& mover, Backlog::Access* backlog, KernelTimer* timer, LaunchReport& report);

    /// Waits for the kernels and brings their results down. `capture` is null unless the inputs were taken earlier.
    Outcome run(const Observer& observer, Capture* capture);

    /// Leaves the kernels to the backlog. The plan must download nothing.
    Outcome enqueue();

    /// Whether a kernel may have run, also after an exception.
    [[nodiscard]] bool hasStarted() const { return hasStarted_; }

private:
    using Clock = std::chrono::steady_clock;

    /// What holds one placement's bytes.
    struct Memory {
        Lease buffer;
        Lease secondWindow;
        bool hasLargeResults = false;
    };

    void placeResidents(Capture* capture);
    void placeTemporaries();
    Lease allocate(std::int64_t bytes);
    [[nodiscard]] Arguments arguments() const;
    template <typename Work>
    Outcome guarded(const Work& work);
    Outcome runWhole(const Observer& observer);
    Outcome runPaced(const Observer& observer);
    Outcome runPipeline(const Observer& observer);
    [[nodiscard]] std::vector<ByteRanges> partialResults(const Outcome& outcome) const;
    [[nodiscard]] std::vector<Piece> downloadsOf(std::size_t buffer, const std::vector<ByteRanges>& partial) const;
    void recordWrites(const std::vector<ByteRanges>& partial);
    void queueSmallDownloads(const std::vector<ByteRanges>& partial);
    void finishDownloads(const std::vector<ByteRanges>& partial);

    const KernelCode* code_;
    const Operands* operands_;
    const Configuration* config_;
    const LaunchPlan* plan_;
    Mover* mover_;
    Backlog::Access* backlog_;
    KernelTimer* timer_;
    LaunchReport* report_;
    std::vector<Memory> memory_;
    Lease packedInputs_;
    bool hasStarted_ = false;
};

/// A pin stalls the host's collector.
inline constexpr std::chrono::duration<double> kLongestPin{0.05};

}  // namespace bytelift
