#include "support/jvm_state.hpp"

#include <atomic>

#include "bytelift/runtime/launch.hpp"
#include "support/java_log.hpp"

namespace bytelift::jni {
namespace {

void JNICALL onDeath(jvmtiEnv* /*unused*/, JNIEnv* env) {
    const DeliverLogAtEnd deliverLog(env);
    prepareForExit();
}

std::atomic<std::uint64_t> collectorEvents{0};

void JNICALL countEvent(jvmtiEnv* /*unused*/) {
    ++collectorEvents;
}

jvmtiEnv* hookDeath(JNIEnv* env) {
    jvmtiEnv* jvmti = openTools(env, {});
    if (jvmti == nullptr) return nullptr;
    jvmtiEventCallbacks callbacks{};
    callbacks.VMDeath = onDeath;
    if (jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE) {
        jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
    }
    return jvmti;
}

/// Null if the JVM has none.
jvmtiEnv* tools(JNIEnv* env) {
    static jvmtiEnv* const kTools = hookDeath(env);
    return kTools;
}

}  // namespace

jvmtiEnv* openTools(JNIEnv* env, const jvmtiCapabilities& capabilities) {
    JavaVM* vm = nullptr;
    jvmtiEnv* tools = nullptr;
    if (env->GetJavaVM(&vm) != JNI_OK || vm->GetEnv(reinterpret_cast<void**>(&tools), JVMTI_VERSION_1_2) != JNI_OK) {
        return nullptr;
    }
    if (tools->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE) return tools;
    tools->DisposeEnvironment();
    return nullptr;
}

bool watchCollector(JNIEnv* env) {
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_garbage_collection_events = 1;
    jvmtiEnv* jvmti = openTools(env, capabilities);
    jvmtiEventCallbacks callbacks{};
    callbacks.GarbageCollectionStart = countEvent;
    callbacks.GarbageCollectionFinish = countEvent;
    const auto enable = [&](jvmtiEvent event) {
        return jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) == JVMTI_ERROR_NONE;
    };
    return jvmti != nullptr && jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_START) && enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

std::uint64_t collectorEventCount() {
    return collectorEvents;
}

void watchForExit(JNIEnv* env) {
    tools(env);
}

bool isInitialized(JNIEnv* env, jclass type) {
    jint status = 0;
    return tools(env) == nullptr || tools(env)->GetClassStatus(type, &status) != JVMTI_ERROR_NONE ||
           (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0;
}

}  // namespace bytelift::jni
