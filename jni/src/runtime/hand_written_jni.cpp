// Hand-written kernels.
#include "bytelift/runtime/hand_written.hpp"
#include "platform/paths.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"
#include "support/reclaimer.hpp"

using bytelift::jni::guarded;

namespace bytelift::jni {
namespace {

std::vector<ParameterUse> usesOf(const std::vector<std::int64_t>& values) {
    std::vector<ParameterUse> uses;
    for (std::size_t at = 0; at < values.size(); at += UseSlot::kStride) {
        const auto use = std::span(values).subspan(at);
        uses.push_back({.space = static_cast<AddressSpace>(use[UseSlot::kSpace]),
                        .type = static_cast<Primitive>(use[UseSlot::kType]),
                        .input = static_cast<int>(use[UseSlot::kInput]),
                        .buffer = static_cast<int>(use[UseSlot::kBuffer]),
                        .mayWrite = use[UseSlot::kMayWrite] != 0});
    }
    return uses;
}

}  // namespace
}  // namespace bytelift::jni

using bytelift::jni::bytesOf;

extern "C" {

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_launch_SourceKernel_declarations(JNIEnv* env, jclass /*unused*/,
                                                                                      jint device, jbyteArray source) {
    return guarded(env,
                   [&] { return bytelift::jni::toJava(env, bytelift::declaredKernels(device, bytesOf(env, source))); });
}

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_launch_SourceKernel_create(JNIEnv* env, jclass /*unused*/,
                                                                              jbyteArray name, jbyteArray source,
                                                                              jlongArray uses, jbyteArray cacheFolder) {
    return guarded(env, [&]() -> jlong {
        bytelift::KernelCode code = bytelift::handWrittenCode(bytesOf(env, name), bytesOf(env, source),
                                                              bytelift::jni::usesOf(bytelift::jni::toVector(env, uses)),
                                                              bytelift::platform::pathOf(bytesOf(env, cacheFolder)));
        return bytelift::jni::adopt(std::make_unique<bytelift::Kernel>(std::move(code)));
    });
}

}  // extern "C"
