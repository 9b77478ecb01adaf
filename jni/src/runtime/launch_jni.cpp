// Kernels and launches.
#include <mutex>

#include "bytelift/runtime/large_stack.hpp"
#include "bytelift/runtime/launch.hpp"
#include "bytelift/translator/translator.hpp"
#include "platform/paths.hpp"
#include "runtime/java_arrays.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"
#include "support/jvm_state.hpp"
#include "support/reclaimer.hpp"

using bytelift::CapturedLaunch;
using bytelift::Kernel;
using bytelift::LaunchReport;
using bytelift::jni::fromHandle;
using bytelift::jni::guarded;
using bytelift::jni::JavaArrays;
using bytelift::jni::toHandle;
using bytelift::jni::toVector;

namespace bytelift::jni {
namespace {

/// The timer of a Java kernel's last queued launch.
class LastTimer {
public:
    void set(std::shared_ptr<const KernelTimer> timer) {
        const std::lock_guard lock(mutex_);
        timer_.swap(timer);
    }

    std::shared_ptr<const KernelTimer> get() {
        const std::lock_guard lock(mutex_);
        return timer_;
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const KernelTimer> timer_;
};

class JavaRequest {
public:
    JavaRequest(JNIEnv* env, jlongArray encoded, jint length) : values_(static_cast<std::size_t>(length)) {
        env->GetLongArrayRegion(encoded, 0, length, reinterpret_cast<jlong*>(values_.data()));
    }

    [[nodiscard]] std::span<const std::int64_t> arrayTable() const {
        return section(RequestSlot::kTableStart, RequestSlot::kTableLength);
    }

    [[nodiscard]] bool zeroCopy() const { return at(RequestSlot::kZeroCopy) != 0; }

    /// Null if the launch's time is not wanted later.
    [[nodiscard]] LastTimer* lastTimer() const { return fromHandle<LastTimer>(values_[RequestSlot::kTimer]); }

    /// Points into this object.
    [[nodiscard]] LaunchRequest decoded() const {
        return {.device = at(RequestSlot::kDevice),
                .dimensions = at(RequestSlot::kDimensions),
                .shape = {sizes(RequestSlot::kGlobalSize), sizes(RequestSlot::kLocalSize), at(RequestSlot::kPasses)},
                .groupSize = static_cast<GroupSize>(at(RequestSlot::kGroupSize)),
                .tiling = static_cast<TilingMode>(at(RequestSlot::kTiling)),
                .tuning = static_cast<TuningMode>(at(RequestSlot::kTuning)),
                .countsByArray = at(RequestSlot::kCountsByArray) != 0,
                .mayQueue = at(RequestSlot::kMayQueue) != 0,
                .timeWanted = static_cast<TimeWanted>(at(RequestSlot::kTimeWanted)),
                .hostThreads = at(RequestSlot::kHostThreads),
                .inputs = section(RequestSlot::kInputsStart, RequestSlot::kInputsLength),
                .arrayCounts = section(RequestSlot::kArrayCountsStart, RequestSlot::kArrayCountsLength)};
    }

private:
    [[nodiscard]] int at(int position) const { return static_cast<int>(values_[position]); }
    [[nodiscard]] std::array<int, 3> sizes(int first) const { return {at(first), at(first + 1), at(first + 2)}; }
    [[nodiscard]] std::span<const std::int64_t> section(int start, int length) const {
        return std::span(values_).subspan(at(start), at(length));
    }

    std::vector<std::int64_t> values_;
};

jlongArray encodeFailure(JNIEnv* env, const FailureRecord& record) {
    std::array<std::int64_t, FailureSlot::kOperands + FailureRecord::kMaxOperands> failure{};
    failure[FailureSlot::kSite] = record.sitePlusOne - 1;
    failure[FailureSlot::kPass] = record.passPlusOne - 1;
    std::ranges::copy(record.globalId, &failure[FailureSlot::kGlobalId]);
    std::ranges::copy(record.operands, &failure[FailureSlot::kOperands]);
    return newLongArray(env, failure);
}

/// Returns the failure, or null.
jlongArray writeResult(JNIEnv* env, const LaunchReport& report, jlongArray result) {
    std::array<jlong, ResultSlot::kLength> outcome{};
    std::ranges::copy(report.localSize, &outcome[ResultSlot::kLocalSize]);
    outcome[ResultSlot::kVariant] = report.variant;
    outcome[ResultSlot::kCompletedPasses] = report.completedPasses;
    outcome[ResultSlot::kBuilt] = report.built ? 1 : 0;
    outcome[ResultSlot::kBuildNanos] = report.buildTime.count();
    outcome[ResultSlot::kUploadNanos] = report.uploadTime.count();
    outcome[ResultSlot::kKernelNanos] = report.kernelTime.count();
    outcome[ResultSlot::kDownloadNanos] = report.downloadTime.count();
    outcome[ResultSlot::kUploadedBytes] = report.transfers.uploadedBytes;
    outcome[ResultSlot::kDownloadedBytes] = report.transfers.downloadedBytes;
    outcome[ResultSlot::kIsTuning] = report.isTuning ? 1 : 0;
    outcome[ResultSlot::kIsQueued] = report.isQueued ? 1 : 0;
    env->SetLongArrayRegion(result, 0, outcome.size(), outcome.data());
    if (const std::vector<std::int64_t>& uploads = report.transfers.uploadedByArray; !uploads.empty()) {
        check(env);
        env->SetLongArrayRegion(result, outcome.size(), static_cast<jsize>(uploads.size()),
                                reinterpret_cast<const jlong*>(uploads.data()));
    }
    return report.failure ? encodeFailure(env, *report.failure) : nullptr;
}

Observer observerOf(JNIEnv* env, jobject progress) {
    // The class is final, and lives as long as this library does.
    static auto* const passesDone = findMethod(env, env->GetObjectClass(progress), "passesDone", "(I)Z");
    static auto* const mustStop = findMethod(env, env->GetObjectClass(progress), "mustStop", "()Z");
    const auto ask = [env, progress](jmethodID method, auto... arguments) {
        const bool answer = env->CallBooleanMethod(progress, method, arguments...) == JNI_TRUE;
        check(env);
        return answer;
    };
    return {[ask](int completed) { return ask(passesDone, completed); }, [ask] { return ask(mustStop); }};
}

KernelCode codeOf(JNIEnv* env, const Translation& original, jstring name, jbyteArray cacheFolder) {
    const auto translation = std::make_shared<const Translation>(original);
    return {.name = toString(env, name),
            .interface = {translation, &translation->interface()},
            .cacheFolder = platform::pathOf(bytesOf(env, cacheFolder))};
}

}  // namespace
}  // namespace bytelift::jni

using bytelift::jni::JavaRequest;
using bytelift::jni::LastTimer;
using bytelift::jni::observerOf;
using bytelift::jni::writeResult;

extern "C" {

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_createKernel(JNIEnv* env, jclass /*unused*/,
                                                                                     jlong translation, jstring name,
                                                                                     jbyteArray cacheFolder,
                                                                                     jboolean mayFlushDenormals) {
    return guarded(env, [&]() -> jlong {
        bytelift::jni::watchForExit(env);
        const auto& original = *fromHandle<bytelift::Translation>(translation);
        bytelift::KernelCode code = bytelift::jni::codeOf(env, original, name, cacheFolder);
        code.mayFlushDenormals = mayFlushDenormals == JNI_TRUE;
        return bytelift::jni::adopt(std::make_unique<Kernel>(std::move(code)));
    });
}

JNIEXPORT jstring JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_source(JNIEnv* env, jclass /*unused*/,
                                                                                 jlong handle, jint device,
                                                                                 jint variant) {
    return guarded(env, [&]() -> jstring {
        const Kernel& kernel = *fromHandle<Kernel>(handle);
        std::string source;
        bytelift::runOnLargeStack([&] { source = kernel.source(device, variant); });
        return bytelift::jni::newString(env, source);
    });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_limits(JNIEnv* env, jclass /*unused*/,
                                                                                 jlong kernel, jint device,
                                                                                 jlongArray inputs) {
    return guarded(env, [&] {
        return bytelift::jni::toJava(env, fromHandle<Kernel>(kernel)->limits(device, toVector(env, inputs)));
    });
}

JNIEXPORT jlongArray JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_launch(JNIEnv* env, jclass /*unused*/,
                                                                                    jlong kernel, jlongArray encoded,
                                                                                    jint length, jobjectArray arrays,
                                                                                    jobject progress,
                                                                                    jlongArray result) {
    return guarded(env, [&] {
        const JavaRequest request(env, encoded, length);
        const JavaArrays host(env, arrays, request.arrayTable(), request.zeroCopy());
        LaunchReport report =
            launch(*fromHandle<Kernel>(kernel), request.decoded(), host.memory(), observerOf(env, progress));
        if (report.timer && request.lastTimer() != nullptr) request.lastTimer()->set(std::move(report.timer));
        return writeResult(env, report, result);
    });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_capture(JNIEnv* env, jclass /*unused*/,
                                                                                jlong kernel, jlongArray encoded,
                                                                                jint length, jobjectArray arrays,
                                                                                jboolean isNext) {
    return guarded(env, [&]() -> jlong {
        const JavaRequest request(env, encoded, length);
        const JavaArrays host(env, arrays, request.arrayTable(), request.zeroCopy());
        auto captured = std::make_unique<CapturedLaunch>(*fromHandle<Kernel>(kernel), request.decoded(), host.memory(),
                                                         isNext == JNI_TRUE);
        return toHandle(captured.release());
    });
}

JNIEXPORT jlongArray JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_runCaptured(
    JNIEnv* env, jclass /*unused*/, jlong launch, jobjectArray arrays, jobject progress, jlongArray result) {
    return guarded(env, [&] {
        bytelift::jni::JavaPinner pinner(env, arrays);
        return writeResult(env, fromHandle<CapturedLaunch>(launch)->run(pinner, observerOf(env, progress)), result);
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_freeCaptured(JNIEnv* env, jclass /*unused*/,
                                                                                    jlong launch) {
    guarded(env, [&] { delete fromHandle<CapturedLaunch>(launch); });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_createTimer(JNIEnv* env, jclass /*unused*/) {
    return guarded(env, [&]() -> jlong { return bytelift::jni::adopt(std::make_unique<LastTimer>()); });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_awaitKernelNanos(JNIEnv* env, jclass /*unused*/,
                                                                                         jlong timer) {
    return guarded(env, [&]() -> jlong { return awaitKernelTime(*fromHandle<LastTimer>(timer)->get()).count(); });
}

}  // extern "C"
