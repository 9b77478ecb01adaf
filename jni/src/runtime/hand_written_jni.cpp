// Hand-written kernels. The layouts are those of SourceKernel.java.
#include <fmt/format.h>

#include "bytelift/runtime/hand_written.hpp"
#include "platform/paths.hpp"
#include "support/jni_support.hpp"
#include "support/reclaimer.hpp"

using bytelift::jni::guarded;

namespace bytelift::jni {
namespace {

std::string bytesOf(JNIEnv* env, jbyteArray array) {
    std::string bytes(static_cast<std::size_t>(env->GetArrayLength(array)), '\0');
    env->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()), reinterpret_cast<jbyte*>(bytes.data()));
    check(env);
    return bytes;
}

std::string textOf(const DeclaredKernel& kernel) {
    const auto& [width, height, depth] = kernel.requiredGroup;
    std::string text = fmt::format("{}\t{}\t{}\t{}", kernel.name, width, height, depth);
    for (const DeclaredParameter& parameter : kernel.parameters) {
        text += fmt::format("\n{}\t{}\t{}\t{}\t{}", parameter.name, static_cast<int>(parameter.space),
                            parameter.isConst, parameter.type, parameter.builtIn);
    }
    return text;
}

std::vector<ParameterUse> usesOf(const std::vector<std::int64_t>& values) {
    constexpr std::size_t kStride = 5;
    std::vector<ParameterUse> uses;
    for (std::size_t at = 0; at + kStride <= values.size(); at += kStride) {
        uses.push_back({static_cast<AddressSpace>(values[at]), static_cast<Primitive>(values[at + 1]),
                        static_cast<int>(values[at + 2]), static_cast<int>(values[at + 3]), values[at + 4] != 0});
    }
    return uses;
}

}  // namespace
}  // namespace bytelift::jni

using bytelift::jni::bytesOf;

extern "C" {

JNIEXPORT jobjectArray JNICALL Java_dev_bytelift_internal_launch_SourceKernel_declarations(JNIEnv* env,
                                                                                           jclass /*unused*/,
                                                                                           jint device,
                                                                                           jbyteArray source) {
    return guarded(env, [&] {
        std::vector<std::string> texts;
        for (const bytelift::DeclaredKernel& kernel : bytelift::declaredKernels(device, bytesOf(env, source))) {
            texts.push_back(bytelift::jni::textOf(kernel));
        }
        return bytelift::jni::newStringArray(env, texts);
    });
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
