// Drivers, devices and page-locked memory.

#include "bytelift/runtime/devices.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"

using bytelift::PageLockedMemory;
using bytelift::jni::fromHandle;
using bytelift::jni::guarded;
using bytelift::jni::toJava;

extern "C" {

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_cli_DriverCheck_readRegistry(JNIEnv* env, jclass /*unused*/) {
    return guarded(env, [&] { return toJava(env, bytelift::readDriverRegistry()); });
}

JNIEXPORT jint JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceCount(JNIEnv* env, jclass /*unused*/) {
    return guarded(env, [&]() -> jint { return bytelift::deviceCount(); });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceFacts(JNIEnv* env, jclass /*unused*/,
                                                                                      jint device) {
    return guarded(env, [&] {
        return toJava(env, bytelift::jni::NumberedDevice{bytelift::deviceInfo(device), device});
    });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_deviceCounters(JNIEnv* env, jclass /*unused*/,
                                                                                         jint device) {
    return guarded(env, [&] { return toJava(env, bytelift::deviceCounters(device)); });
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
