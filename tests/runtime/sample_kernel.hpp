// A hand-written kernel and a stand-in for the JVM, so that the runtime is tested without the translator.
#pragma once

#include <atomic>
#include <vector>

#include "bytelift/runtime/launch.hpp"

namespace bytelift::testing {

/// An int array of the host.
struct TestArray {
    explicit TestArray(int length, int value = 0) : values(static_cast<std::size_t>(length), value) {}

    TestArray& keep(Sync how) {
        if (!resident) resident = makeResident(rowEnds);
        sync = how;
        return *this;
    }

    [[nodiscard]] std::int64_t bytes() const { return static_cast<std::int64_t>(values.size() * sizeof(int)); }
    [[nodiscard]] bool isAll(int value) const;

    std::vector<int> values;
    std::vector<std::int64_t> rowEnds;  ///< If it plays rows.
    ResidentPtr resident;
    Sync sync = Sync::Implicit;
};

using Rows = std::vector<TestArray*>;

/// Checks the rules of pinning.
class TestHost final : public Pinner {
public:
    explicit TestHost(Rows arrays, bool zeroCopy = false);

    void pin(std::span<const int> arrays, std::span<std::byte*> addresses) override;
    void pinRows(int array, int firstRow, std::span<std::byte*> addresses) override;
    void unpin(bool /*written*/) noexcept override { pinned_ = false; }
    [[nodiscard]] std::optional<std::uint64_t> collections() const override { return collectionCount; }

    [[nodiscard]] const HostMemory& memory() const { return memory_; }
    [[nodiscard]] std::vector<ByteRange> everything() const;

    static inline std::atomic<std::uint64_t> collectionCount{1};

private:
    class Source;

    Rows arrays_;
    std::vector<HostArray> table_;
    HostMemory memory_;
    bool pinned_ = false;
};

struct Call {
    Rows in;
    Rows out;
    int count = 0;
    int add = 0;
    int failAt = -1;  ///< The work item that fails.
    int passes = 1;
    int device = 0;
    bool zeroCopy = false;
    int groupSize = 0;
    bool mayQueue = false;
    Observer observer;
};

std::shared_ptr<const KernelInterface> describeSample(bool accumulates,
                                                      const std::function<void(KernelInterface&)>& adjust);

/// out[i] = in[i] + add, plus the old out[i] if it accumulates. Its one check fails at `failAt`.
class SampleKernel {
public:
    explicit SampleKernel(bool accumulates, const std::function<void(KernelInterface&)>& adjust = {});

    LaunchReport run(const Call& call);

    /// A launch that has been captured, and the host that it will run with.
    struct Captured {
        std::unique_ptr<TestHost> host;
        std::unique_ptr<CapturedLaunch> launch;
        LaunchReport run();
    };
    Captured capture(const Call& call, bool isNext);

    [[nodiscard]] int builds() const { return builds_; }

    bool rejectsTiles = false;

    /// Built once for all tests.
    static SampleKernel& assigning();
    static SampleKernel& accumulating();

private:
    class Source;

    std::atomic<int> builds_{0};
    Kernel kernel_;
};

TransferCounts put(const Rows& arrays, int device = 0);
TransferCounts get(const Rows& arrays);

}  // namespace bytelift::testing
