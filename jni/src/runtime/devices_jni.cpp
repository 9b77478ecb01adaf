// Devices and page-locked memory.
#include <array>

#include "bytelift/runtime/devices.hpp"
#include "support/jni_support.hpp"

using bytelift::PageLockedMemory;
using bytelift::jni::fromHandle;
using bytelift::jni::guarded;
using bytelift::jni::newLongArray;

extern "C" {

JNIEXPORT jint JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceCount(JNIEnv* env, jclass /*unused*/) {
    return guarded(env, [&]() -> jint { return bytelift::deviceCount(); });
}

JNIEXPORT jobjectArray JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceTexts(JNIEnv* env,
                                                                                           jclass /*unused*/,
                                                                                           jint device) {
    return guarded(env, [&]() -> jobjectArray {
        const bytelift::DeviceInfo& info = bytelift::deviceInfo(device);
        return bytelift::jni::newStringArray(
            env, std::array{info.name, info.vendor, info.driverVersion, info.platformName, info.platformVendor,
                            info.platformVersion, info.busId, info.uuid});
    });
}

JNIEXPORT jlongArray JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceNumbers(JNIEnv* env,
                                                                                           jclass /*unused*/,
                                                                                           jint device) {
    return guarded(env, [&]() -> jlongArray {
        const bytelift::DeviceInfo& info = bytelift::deviceInfo(device);
        return newLongArray(
            env, std::to_array<std::int64_t>(
                     {static_cast<int>(info.type), info.platformIndex, info.computeUnits, info.clockMegahertz,
                      info.maxGroupSize, info.maxItemSizes[0], info.maxItemSizes[1], info.maxItemSizes[2],
                      info.localBytes, info.constantBytes, info.globalBytes, info.maxAllocationBytes,
                      info.sharesHostMemory ? 1 : 0, info.floatDenormals ? 1 : 0, info.exactFloatDivide ? 1 : 0,
                      info.doubles ? 1 : 0, info.longAtomics ? 1 : 0}));
    });
}

JNIEXPORT jlongArray JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceCounters(JNIEnv* env,
                                                                                            jclass /*unused*/,
                                                                                            jint device) {
    return guarded(env, [&]() -> jlongArray {
        const bytelift::DeviceCounters counters = bytelift::deviceCounters(device);
        return newLongArray(env, std::array{counters.uploadedBytes, counters.downloadedBytes, counters.allocatedBytes,
                                            counters.pageLockedTransferBytes});
    });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_allocatePageLocked(JNIEnv* env,
                                                                                           jclass /*unused*/,
                                                                                           jint device, jint bytes) {
    return guarded(env, [&]() -> jlong {
        return bytelift::jni::toHandle(std::make_unique<PageLockedMemory>(device, bytes).release());
    });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_viewPageLocked(JNIEnv* env, jclass /*unused*/,
                                                                                         jlong memory) {
    return guarded(env, [&]() -> jobject {
        const std::span<std::byte> bytes = fromHandle<PageLockedMemory>(memory)->bytes();
        return env->NewDirectByteBuffer(bytes.data(), static_cast<jlong>(bytes.size()));
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_freePageLocked(JNIEnv* env, jclass /*unused*/,
                                                                                      jlong memory) {
    guarded(env, [&] { delete fromHandle<PageLockedMemory>(memory); });
}

}  // extern "C"
