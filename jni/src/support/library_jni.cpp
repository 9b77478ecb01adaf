// The methods of dev.bytelift.internal.NativeLibrary.
#include "bytelift/runtime/log.hpp"
#include "bytelift/runtime/opencl_loader.hpp"
#include "platform/libraries.hpp"
#include "support/java_log.hpp"
#include "support/jni_support.hpp"

extern "C" {

JNIEXPORT void JNICALL Java_dev_bytelift_internal_NativeLibrary_startLog(JNIEnv* env, jclass /*unused*/, jclass log,
                                                                         jint level) {
    bytelift::jni::guarded(env, [&] {
        // Drivers and the JVM will hold pointers into it, even once its class loader is gone.
        bytelift::platform::keepOwnLibraryLoaded();
        bytelift::jni::startJavaLog(env, log);
        bytelift::setLogLevel(level);
    });
}

JNIEXPORT jstring JNICALL Java_dev_bytelift_internal_NativeLibrary_openLoader(JNIEnv* env, jclass /*unused*/) {
    return bytelift::jni::guarded(env, [&]() -> jstring {
        const std::string& problem = bytelift::openClLoaderProblem();
        return problem.empty() ? nullptr : bytelift::jni::newString(env, problem);
    });
}

}  // extern "C"
