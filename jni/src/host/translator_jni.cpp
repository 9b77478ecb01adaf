// The methods of dev.bytelift.internal.host.NativeHost that reach the translator.
#include <jni.h>

#include <memory>

#include "bytelift/translator/translator.hpp"
#include "host/caller_thread.hpp"
#include "host/java_facts.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"
#include "support/reclaimer.hpp"

namespace jni = bytelift::jni;
using bytelift::Translation;

extern "C" {

JNIEXPORT jlong JNICALL Java_dev_bytelift_internal_host_NativeHost_translate(JNIEnv* env, jclass /*owner*/,
                                                                             jstring className, jstring entry,
                                                                             jboolean fastMath, jboolean unchecked,
                                                                             jboolean allowsHandOvers, jobject facts) {
    return jni::guarded(env, [&] {
        const bytelift::TranslationRequest request{.className = jni::toString(env, className),
                                                   .entry = jni::toString(env, entry),
                                                   .fastMath = fastMath == JNI_TRUE,
                                                   .unchecked = unchecked == JNI_TRUE,
                                                   .allowsHandOvers = allowsHandOvers == JNI_TRUE};
        jni::CallerThread caller;
        jni::JavaFacts host(env, facts, caller);
        std::unique_ptr<Translation> translation;
        try {
            caller.runElsewhere(
                [&] { translation = std::make_unique<Translation>(bytelift::translate(request, host, &host)); });
        } catch (const bytelift::TranslationError& error) {
            host.refuse(error.diagnostic());
        }
        jni::check(env);
        return jni::adopt(std::move(translation));
    });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_host_NativeHost_kernelInterface(JNIEnv* env, jclass /*owner*/,
                                                                                     jlong translation) {
    return jni::guarded(env, [&] { return jni::toJava(env, jni::fromHandle<Translation>(translation)->interface()); });
}

JNIEXPORT jbyteArray JNICALL Java_dev_bytelift_internal_host_NativeHost_ir(JNIEnv* env, jclass /*owner*/,
                                                                           jlong translation) {
    return jni::guarded(env, [&] { return jni::toByteArray(env, jni::fromHandle<Translation>(translation)->ir()); });
}

}  // extern "C"
