#include "support/reclaimer.hpp"

#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <utility>

#include "bytelift/runtime/devices.hpp"
#include "bytelift/runtime/log.hpp"
#include "support/jni_support.hpp"
#include "support/jvm_state.hpp"

namespace bytelift::jni {
namespace {

constexpr int kLocalReferences = 16;
/// Longer than the runtime keeps an idle buffer.
constexpr std::chrono::milliseconds kIdleTime{1100};

using Objects = std::unordered_map<jlong, std::shared_ptr<void>>;

struct Adopted {
    std::mutex mutex;
    Objects objects;
};

Adopted& adopted() {
    static auto* const instance = new Adopted();  // Never destroyed: launches may outlast the exit.
    return *instance;
}

/// The entry is returned, so that it is destroyed without the lock.
Objects::node_type take(jlong handle) {
    const std::lock_guard lock(adopted().mutex);
    return adopted().objects.extract(handle);
}

Objects takeAll() {
    const std::lock_guard lock(adopted().mutex);
    return std::exchange(adopted().objects, {});
}

jmethodID methodOf(JNIEnv* env, const char* className, const char* name, const char* descriptor) {
    return findMethod(env, findClass(env, className), name, descriptor);
}

/// Returns a global reference to a Java reference that reaches `queue` after the next collection.
jobject watchForCollection(JNIEnv* env, jobject queue) {
    constexpr const char* kPhantom = "java/lang/ref/PhantomReference";
    jmethodID constructor = methodOf(env, kPhantom, "<init>", "(Ljava/lang/Object;Ljava/lang/ref/ReferenceQueue;)V");
    jobject garbage = env->NewIntArray(0);
    check(env);
    jobject watch = env->NewObject(env->FindClass(kPhantom), constructor, garbage, queue);
    check(env);
    env->DeleteLocalRef(garbage);
    return env->NewGlobalRef(watch);
}

/// Deals with one reference from `queue`. Returns false once that is `end`.
bool serveOne(JNIEnv* env, jobject queue, jobject end, jobject& watch) {
    const LocalFrame frame(env, kLocalReferences);
    if (watch == nullptr) watch = watchForCollection(env, queue);
    jobject next = env->CallObjectMethod(
        queue, methodOf(env, "java/lang/ref/ReferenceQueue", "remove", "()Ljava/lang/ref/Reference;"));
    check(env);
    if (env->IsSameObject(next, end) == JNI_TRUE) return false;
    if (env->IsSameObject(next, watch) == JNI_TRUE) {
        env->DeleteGlobalRef(std::exchange(watch, nullptr));
        watch = watchForCollection(env, queue);
        trimMemory(collectorEventCount());
    } else {
        env->CallVoidMethod(next, methodOf(env, "java/lang/Runnable", "run", "()V"));
        check(env);
    }
    return true;
}

void serve(JavaVM* vm, jobject queue, jobject end) {
    JNIEnv* env = nullptr;
    std::string name = "bytelift-reclaimer";
    JavaVMAttachArgs attachment{JNI_VERSION_1_8, name.data(), nullptr};
    if (vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &attachment) != JNI_OK) return;
    jobject watch = nullptr;
    for (bool isServing = true; isServing;) {
        try {
            isServing = serveOne(env, queue, end, watch);
        } catch (...) {
            // An interrupt, or a lack of memory that may pass.
            env->ExceptionClear();
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }
    for (jobject reference : {queue, end, watch}) env->DeleteGlobalRef(reference);
    vm->DetachCurrentThread();

    logDebug("the library's class loader is gone");
    takeAll();
    std::this_thread::sleep_for(kIdleTime);
    trimMemory(collectorEventCount() + 1);
}

}  // namespace

jlong adopt(std::shared_ptr<void> object) {
    const jlong handle = toHandle(object.get());
    const std::lock_guard lock(adopted().mutex);
    adopted().objects.emplace(handle, std::move(object));
    return handle;
}

}  // namespace bytelift::jni

extern "C" {

JNIEXPORT void JNICALL Java_dev_bytelift_internal_Reclaimer_start(JNIEnv* env, jclass /*unused*/, jobject queue,
                                                                  jobject end) {
    bytelift::jni::guarded(env, [&] {
        JavaVM* vm = nullptr;
        env->GetJavaVM(&vm);
        std::thread(bytelift::jni::serve, vm, env->NewGlobalRef(queue), env->NewGlobalRef(end)).detach();
    });
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_Reclaimer_free(JNIEnv* env, jclass /*unused*/, jlong handle) {
    bytelift::jni::guarded(env, [&] { bytelift::jni::take(handle); });
}

}  // extern "C"
