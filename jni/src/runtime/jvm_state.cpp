#include "runtime/jvm_state.hpp"

#include <jvmti.h>

#include "bytelift/runtime/launch.hpp"
#include "support/java_log.hpp"

namespace bytelift::jni {
namespace {

void JNICALL onDeath(jvmtiEnv* /*unused*/, JNIEnv* env) {
    const DeliverLogAtEnd deliverLog(env);
    prepareForExit();
}

jvmtiEnv* openTools(JNIEnv* env) {
    JavaVM* vm = nullptr;
    jvmtiEnv* jvmti = nullptr;
    if (env->GetJavaVM(&vm) != JNI_OK || vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK)
        return nullptr;
    jvmtiEventCallbacks callbacks{};
    callbacks.VMDeath = onDeath;
    if (jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE) {
        jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
    }
    return jvmti;
}

/// Null if the JVM has none.
jvmtiEnv* tools(JNIEnv* env) {
    static jvmtiEnv* const kTools = openTools(env);
    return kTools;
}

}  // namespace

void watchForExit(JNIEnv* env) {
    tools(env);
}

bool isInitialized(JNIEnv* env, jclass type) {
    jint status = 0;
    return tools(env) == nullptr || tools(env)->GetClassStatus(type, &status) != JVMTI_ERROR_NONE ||
           (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

}  // namespace bytelift::jni
