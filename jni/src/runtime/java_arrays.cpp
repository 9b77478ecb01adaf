#include "runtime/java_arrays.hpp"

#include <new>

#include "schema/schema.hpp"
#include "support/jni_support.hpp"
#include "support/jvm_state.hpp"

namespace bytelift::jni {
namespace {

bool pinsAreCopies(JNIEnv* env) {
    const LocalFrame frame(env, 1);
    jintArray probe = env->NewIntArray(1);
    check(env);
    void* first = env->GetPrimitiveArrayCritical(probe, nullptr);
    if (first == nullptr) throw std::bad_alloc();
    // A second pin of a real array has the same address. A second copy cannot.
    void* second = env->GetPrimitiveArrayCritical(probe, nullptr);
    if (second != nullptr) env->ReleasePrimitiveArrayCritical(probe, second, JNI_ABORT);
    env->ReleasePrimitiveArrayCritical(probe, first, JNI_ABORT);
    return first != second;
}

}  // namespace

std::optional<std::uint64_t> JavaPinner::collections() const {
    static const bool isCounted = !pinsAreCopies(env_) && watchCollector(env_);
    return isCounted ? std::optional(collectorEventCount()) : std::nullopt;
}

void JavaPinner::begin(std::size_t count) {
    pinned_.clear();
    pinned_.reserve(count);
    if (env_->PushLocalFrame(static_cast<jint>(count + 1)) != JNI_OK) throw std::bad_alloc();
}

void JavaPinner::pin(std::span<const int> arrays, std::span<std::byte*> addresses) {
    begin(arrays.size());
    for (const int index : arrays) {
        pinned_.push_back({static_cast<jarray>(env_->GetObjectArrayElement(arrays_, index)), nullptr});
    }
    pinAll(addresses);
}

void JavaPinner::pinRows(int array, int firstRow, std::span<std::byte*> addresses) {
    begin(addresses.size());
    auto* const rows = static_cast<jobjectArray>(env_->GetObjectArrayElement(arrays_, array));
    for (int row = firstRow; pinned_.size() < addresses.size(); ++row) {
        pinned_.push_back({static_cast<jarray>(env_->GetObjectArrayElement(rows, row)), nullptr});
    }
    pinAll(addresses);
}

/// No other JNI call is allowed once the first array is pinned.
void JavaPinner::pinAll(std::span<std::byte*> addresses) {
    for (std::size_t i = 0; i < pinned_.size(); ++i) {
        pinned_[i].address = env_->GetPrimitiveArrayCritical(pinned_[i].array, nullptr);
        if (pinned_[i].address == nullptr) {
            pinned_.resize(i);
            unpin(false);
            throw std::bad_alloc();
        }
        addresses[i] = static_cast<std::byte*>(pinned_[i].address);
    }
}

void JavaPinner::unpin(bool written) noexcept {
    for (auto pinned = pinned_.rbegin(); pinned != pinned_.rend(); ++pinned) {
        env_->ReleasePrimitiveArrayCritical(pinned->array, pinned->address, written ? 0 : JNI_ABORT);
    }
    env_->PopLocalFrame(nullptr);
}

JavaArrays::JavaArrays(JNIEnv* env, jobjectArray arrays, std::span<const std::int64_t> table, bool zeroCopy)
    : pinner_(env, arrays) {
    arrays_.resize(table.size() / ArraySlot::kStride);
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        const auto row = table.subspan(i * ArraySlot::kStride);
        arrays_[i] = {.bytes = row[ArraySlot::kBytes],
                      .address = fromHandle<std::byte>(row[ArraySlot::kAddress]),
                      .resident = fromHandle<Resident>(row[ArraySlot::kResident]),
                      .sync = static_cast<Sync>(row[ArraySlot::kSync]),
                      .isOverwritten = row[ArraySlot::kIsOverwritten] != 0,
                      .isMapped = row[ArraySlot::kIsMapped] != 0};
    }
    memory_ = {arrays_, &pinner_, zeroCopy};
}

}  // namespace bytelift::jni
