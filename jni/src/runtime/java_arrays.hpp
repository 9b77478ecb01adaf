// Java's arrays and off-heap memory, as the runtime takes them.
#pragma once

#include <jni.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bytelift/runtime/arrays.hpp"

namespace bytelift::jni {

/// Valid during one native call.
class JavaPinner final : public Pinner {
public:
    JavaPinner(JNIEnv* env, jobjectArray arrays) : env_(env), arrays_(arrays) {}

    void pin(std::span<const int> arrays, std::span<std::byte*> addresses) override;
    void pinRows(int array, int firstRow, std::span<std::byte*> addresses) override;
    void unpin(bool written) noexcept override;

    /// Empty if the JVM does not report its pauses, or hands out copies instead of pinning, as under -Xcheck:jni.
    /// The first call must come while nothing is pinned.
    [[nodiscard]] std::optional<std::uint64_t> collections() const override;

private:
    struct Pinned {
        jarray array;
        void* address;
    };

    void begin(std::size_t count);
    void pinAll(std::span<std::byte*> addresses);

    JNIEnv* env_;
    jobjectArray arrays_;
    std::vector<Pinned> pinned_;
};

/// Decodes an ArrayTable.
class JavaArrays {
public:
    JavaArrays(JNIEnv* env, jobjectArray arrays, std::span<const std::int64_t> table, bool zeroCopy);
    JavaArrays(const JavaArrays&) = delete;
    JavaArrays& operator=(const JavaArrays&) = delete;
    ~JavaArrays() = default;

    [[nodiscard]] const HostMemory& memory() const { return memory_; }

private:
    JavaPinner pinner_;
    std::vector<HostArray> arrays_;
    HostMemory memory_;
};

}  // namespace bytelift::jni
