#include "host/class_bytes.hpp"

#include <jvmti.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <new>

namespace bytelift::jni {
namespace {

struct Capture {
    jclass wanted = nullptr;
    ClassBytes bytes;
};

/// The hook runs on the thread that asked for the retransformation.
thread_local Capture* currentCapture = nullptr;

void JNICALL onClassFile(jvmtiEnv* tools, JNIEnv* env, jclass redefined, jobject /*loader*/, const char* /*name*/,
                         jobject /*domain*/, jint length, const unsigned char* data, jint* newLength,
                         unsigned char** newData) {
    Capture* capture = currentCapture;
    if (capture == nullptr || redefined == nullptr || env->IsSameObject(redefined, capture->wanted) == JNI_FALSE)
        return;
    try {
        capture->bytes.emplace(data, data + length);
    } catch (const std::bad_alloc&) {
        capture->bytes.reset();
    }
    // A file with no magic number makes the retransformation fail, so that the class and compiled code stay untouched.
    constexpr jint kStubLength = 8;
    if (tools->Allocate(kStubLength, newData) == JVMTI_ERROR_NONE) {
        std::fill_n(*newData, kStubLength, 0);
        *newLength = kStubLength;
    }
}

jvmtiEnv* openTools(JNIEnv* env, const jvmtiCapabilities& capabilities) {
    JavaVM* vm = nullptr;
    jvmtiEnv* tools = nullptr;
    if (env->GetJavaVM(&vm) != JNI_OK || vm->GetEnv(reinterpret_cast<void**>(&tools), JVMTI_VERSION_1_2) != JNI_OK) {
        return nullptr;
    }
    return tools->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE ? tools : nullptr;
}

jvmtiEnv* readingTools(JNIEnv* env) {
    static jvmtiEnv* const kTools = [env] {
        jvmtiCapabilities capabilities{};
        capabilities.can_get_bytecodes = 1;
        capabilities.can_get_constant_pool = 1;
        return openTools(env, capabilities);
    }();
    return kTools;
}

/// Apart from readingTools, so that programs without classes in memory never make the JVM prepare for redefinition.
jvmtiEnv* retransformingTools(JNIEnv* env) {
    static jvmtiEnv* const kTools = [env] {
        jvmtiCapabilities capabilities{};
        capabilities.can_retransform_classes = 1;
        jvmtiEventCallbacks callbacks{};
        callbacks.ClassFileLoadHook = onClassFile;
        jvmtiEnv* tools = openTools(env, capabilities);
        return tools != nullptr && tools->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE ? tools
                                                                                                              : nullptr;
    }();
    return kTools;
}

/// Keeps the hook on while any thread needs it. A lock around the whole retransformation could deadlock, since that
/// may load classes.
class HookUse {
public:
    explicit HookUse(jvmtiEnv* tools) : tools_(tools) { change(+1); }
    ~HookUse() { change(-1); }
    HookUse(const HookUse&) = delete;
    HookUse& operator=(const HookUse&) = delete;

private:
    void change(int difference) {
        static std::mutex mutex;
        static int users = 0;
        const std::lock_guard lock(mutex);
        users += difference;
        tools_->SetEventNotificationMode(users > 0 ? JVMTI_ENABLE : JVMTI_DISABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
                                         nullptr);
    }

    jvmtiEnv* tools_;
};

/// Appends memory that the tool interface allocated, and frees it.
std::vector<std::uint8_t> takeOver(jvmtiEnv* tools, std::vector<std::uint8_t> prefix, unsigned char* data,
                                   jint length) {
    const auto release = [tools](unsigned char* memory) { tools->Deallocate(memory); };
    const std::unique_ptr<unsigned char, decltype(release)> owned(data, release);
    prefix.insert(prefix.end(), data, data + length);
    return prefix;
}

}  // namespace

ClassBytes loadedClassFile(JNIEnv* env, jclass type) {
    jvmtiEnv* tools = retransformingTools(env);
    if (tools == nullptr) return std::nullopt;
    const HookUse hook(tools);
    Capture capture{.wanted = static_cast<jclass>(env->NewGlobalRef(type))};
    Capture* outer = currentCapture;
    currentCapture = &capture;
    tools->RetransformClasses(1, &type);
    currentCapture = outer;
    env->DeleteGlobalRef(capture.wanted);
    return capture.bytes;
}

ClassBytes constantPool(JNIEnv* env, jclass type) {
    jvmtiEnv* tools = readingTools(env);
    jint count = 0;
    jint length = 0;
    unsigned char* data = nullptr;
    if (tools == nullptr || tools->GetConstantPool(type, &count, &length, &data) != JVMTI_ERROR_NONE)
        return std::nullopt;
    return takeOver(tools, {static_cast<std::uint8_t>(count >> 8), static_cast<std::uint8_t>(count)}, data, length);
}

ClassBytes bytecodes(JNIEnv* env, jmethodID method) {
    jvmtiEnv* tools = readingTools(env);
    jint length = 0;
    unsigned char* data = nullptr;
    if (tools == nullptr || tools->GetBytecodes(method, &length, &data) != JVMTI_ERROR_NONE) return std::nullopt;
    return takeOver(tools, {}, data, length);
}

}  // namespace bytelift::jni
