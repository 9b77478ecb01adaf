// Resident arrays, and transfers outside launches.
#include "runtime/java_arrays.hpp"
#include "schema/schema.hpp"
#include "support/jni_support.hpp"
#include "support/reclaimer.hpp"

using bytelift::Resident;
using bytelift::jni::fromHandle;
using bytelift::jni::guarded;
using bytelift::jni::JavaArrays;
using bytelift::jni::toVector;

namespace {

std::vector<bytelift::ByteRange> toRanges(JNIEnv* env, jlongArray encoded) {
    using bytelift::jni::RangeSlot;
    const std::vector<std::int64_t> values = toVector(env, encoded);
    std::vector<bytelift::ByteRange> ranges;
    ranges.reserve(values.size() / RangeSlot::kStride);
    for (std::size_t at = 0; at < values.size(); at += RangeSlot::kStride)
        ranges.push_back({values[at + RangeSlot::kBegin], values[at + RangeSlot::kEnd]});
    return ranges;
}

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_createResident(JNIEnv* env, jclass /*unused*/,
                                                                                       jlongArray rowEnds) {
    return guarded(env, [&]() -> jlong {
        return bytelift::jni::adopt(
            bytelift::makeResident(rowEnds == nullptr ? std::vector<std::int64_t>() : toVector(env, rowEnds)));
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_splitRows(JNIEnv* env, jclass /*unused*/,
                                                                                 jlong whole, jlongArray handles,
                                                                                 jlongArray ends) {
    guarded(env, [&] {
        std::vector<Resident*> rows;
        for (const std::int64_t handle : toVector(env, handles)) rows.push_back(fromHandle<Resident>(handle));
        splitRows(*fromHandle<Resident>(whole), rows, toVector(env, ends));
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_await(JNIEnv* env, jclass /*unused*/,
                                                                             jobjectArray arrays, jlongArray table) {
    guarded(env, [&] { awaitArrays(JavaArrays(env, arrays, toVector(env, table), false).memory()); });
}

JNIEXPORT jboolean JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_hasUnfetchedResults(JNIEnv* env,
                                                                                               jclass /*unused*/,
                                                                                               jlong resident) {
    return guarded(
        env, [&]() -> jboolean { return hasUnfetchedResults(*fromHandle<Resident>(resident)) ? JNI_TRUE : JNI_FALSE; });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_put(JNIEnv* env, jclass /*unused*/, jint device,
                                                                            jobjectArray arrays, jlongArray table,
                                                                            jlongArray ranges, jboolean zeroCopy) {
    return guarded(env, [&]() -> jlong {
        const JavaArrays host(env, arrays, toVector(env, table), zeroCopy == JNI_TRUE);
        return putArrays(device, host.memory(), toRanges(env, ranges)).uploadedBytes;
    });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_get(JNIEnv* env, jclass /*unused*/,
                                                                            jobjectArray arrays, jlongArray table,
                                                                            jlongArray ranges, jboolean zeroCopy) {
    return guarded(env, [&]() -> jlong {
        const JavaArrays host(env, arrays, toVector(env, table), zeroCopy == JNI_TRUE);
        return getArrays(host.memory(), toRanges(env, ranges)).downloadedBytes;
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_discard(JNIEnv* env, jclass /*unused*/,
                                                                               jobjectArray arrays, jlongArray table,
                                                                               jlongArray ranges) {
    guarded(env, [&] {
        discardCopies(JavaArrays(env, arrays, toVector(env, table), false).memory(), toRanges(env, ranges));
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_launch_NativeRuntime_discardClean(JNIEnv* env, jclass /*unused*/,
                                                                                    jobjectArray arrays,
                                                                                    jlongArray table) {
    guarded(env, [&] { discardCleanCopies(JavaArrays(env, arrays, toVector(env, table), false).memory()); });
}

}  // extern "C"
