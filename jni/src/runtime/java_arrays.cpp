#include "runtime/java_arrays.hpp"

#include <jvmti.h>

#include <atomic>
#include <new>

#include "support/jni_support.hpp"

namespace bytelift::jni {
namespace {

std::atomic<std::uint64_t> collectorEvents{0};

void JNICALL countEvent(jvmtiEnv* /*unused*/) {
    ++collectorEvents;
}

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

bool watchCollector(JNIEnv* env) {
    JavaVM* vm = nullptr;
    jvmtiEnv* jvmti = nullptr;
    if (env->GetJavaVM(&vm) != JNI_OK || vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) {
        return false;
    }
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_garbage_collection_events = 1;
    jvmtiEventCallbacks callbacks{};
    callbacks.GarbageCollectionStart = countEvent;
    callbacks.GarbageCollectionFinish = countEvent;
    const auto enable = [&](jvmtiEvent event) {
        return jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) == JVMTI_ERROR_NONE;
    };
    return jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE &&
           jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_START) && enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

}  // namespace

std::uint64_t collectorEventCount() {
    return collectorEvents;
}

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
    enum Column : std::uint8_t { kBytes, kAddress, kIsMapped, kResident, kSync, kIsOverwritten, kStride };
    arrays_.resize(table.size() / kStride);
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
        const auto row = table.subspan(i * kStride);
        arrays_[i] = {.bytes = row[kBytes],
                      .address = fromHandle<std::byte>(row[kAddress]),
                      .resident = fromHandle<Resident>(row[kResident]),
                      .sync = static_cast<Sync>(row[kSync]),
                      .isOverwritten = row[kIsOverwritten] != 0,
                      .isMapped = row[kIsMapped] != 0};
    }
    memory_ = {arrays_, &pinner_, zeroCopy};
}

}  // namespace bytelift::jni
