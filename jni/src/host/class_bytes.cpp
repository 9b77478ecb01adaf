#include "host/class_bytes.hpp"

#include <jvmti.h>

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "support/jvm_state.hpp"

namespace bytelift::jni {
namespace {

struct WantedClass {
    jvmtiEnv* tools = nullptr;
    jclass wanted = nullptr;
    std::string name;
    ClassBytes bytes;
};

/// The hook runs on the thread that asked for the retransformation.
thread_local WantedClass* currentRequest = nullptr;

void JNICALL onClassFile(jvmtiEnv* tools, JNIEnv* env, jclass redefined, jobject /*loader*/, const char* name,
                         jobject /*domain*/, jint length, const unsigned char* data, jint* newLength,
                         unsigned char** newData) {
    WantedClass* request = currentRequest;
    if (request == nullptr || request->tools != tools || redefined == nullptr ||
        env->IsSameObject(redefined, request->wanted) == JNI_FALSE)
        return;
    // Classes that the JVM loads on the way can arrive as if they were the one being retransformed.
    if (name == nullptr || request->name != name) return;
    try {
        request->bytes.emplace(data, data + length);
    } catch (const std::bad_alloc&) {
        request->bytes.reset();
    }
    // A file with no magic number makes the retransformation fail, so that the class and compiled code stay untouched.
    constexpr jint kStubLength = 8;
    if (tools->Allocate(kStubLength, newData) == JVMTI_ERROR_NONE) {
        std::fill_n(*newData, kStubLength, 0);
        *newLength = kStubLength;
    }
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

struct Dispose {
    void operator()(jvmtiEnv* tools) const { tools->DisposeEnvironment(); }
};

/// Hooks run in the order in which their environments were made, so a new one sees the work of every agent.
std::unique_ptr<jvmtiEnv, Dispose> hookClassFiles(JNIEnv* env) {
    jvmtiCapabilities capabilities{};
    capabilities.can_retransform_classes = 1;
    std::unique_ptr<jvmtiEnv, Dispose> tools(openTools(env, capabilities));
    jvmtiEventCallbacks callbacks{};
    callbacks.ClassFileLoadHook = onClassFile;
    if (!tools || tools->SetEventCallbacks(&callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
        tools->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr) != JVMTI_ERROR_NONE) {
        return nullptr;
    }
    return tools;
}

/// Owns memory that the tool interface allocated.
template <typename Element>
auto owning(jvmtiEnv* tools, Element* memory) {
    const auto release = [tools](Element* owned) { tools->Deallocate(reinterpret_cast<unsigned char*>(owned)); };
    return std::unique_ptr<Element, decltype(release)>(memory, release);
}

/// Appends memory that the tool interface allocated, and frees it.
std::vector<std::uint8_t> takeOver(jvmtiEnv* tools, std::vector<std::uint8_t> prefix, unsigned char* data,
                                   jint length) {
    const auto owned = owning(tools, data);
    prefix.insert(prefix.end(), data, data + length);
    return prefix;
}

}  // namespace

ClassBytes loadedClassFile(JNIEnv* env, jclass type) {
    const auto tools = hookClassFiles(env);
    char* descriptor = nullptr;
    if (!tools || tools->GetClassSignature(type, &descriptor, nullptr) != JVMTI_ERROR_NONE) return std::nullopt;
    const auto ownedDescriptor = owning(tools.get(), descriptor);
    const std::string_view name(descriptor + 1);
    WantedClass request{.tools = tools.get(),
                        .wanted = static_cast<jclass>(env->NewGlobalRef(type)),
                        .name = std::string(name.substr(0, name.size() - 1))};
    WantedClass* outer = currentRequest;
    currentRequest = &request;
    tools->RetransformClasses(1, &type);
    currentRequest = outer;
    env->DeleteGlobalRef(request.wanted);
    return request.bytes;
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

std::optional<std::vector<LoadedMethod>> loadedMethods(JNIEnv* env, jclass type) {
    jvmtiEnv* tools = readingTools(env);
    jint count = 0;
    jmethodID* methods = nullptr;
    if (tools == nullptr || tools->GetClassMethods(type, &count, &methods) != JVMTI_ERROR_NONE) return std::nullopt;
    const auto ownedMethods = owning(tools, methods);
    std::vector<LoadedMethod> loaded;
    for (auto* const method : std::span(methods, static_cast<std::size_t>(count))) {
        ClassBytes code = bytecodes(env, method);
        char* name = nullptr;
        char* descriptor = nullptr;
        if (!code || code->empty() || tools->GetMethodName(method, &name, &descriptor, nullptr) != JVMTI_ERROR_NONE)
            continue;
        const auto ownedName = owning(tools, name);
        const auto ownedDescriptor = owning(tools, descriptor);
        loaded.push_back({name, descriptor, std::move(*code)});
    }
    return loaded;
}

ClassBytes bytecodes(JNIEnv* env, jmethodID method) {
    jvmtiEnv* tools = readingTools(env);
    jint length = 0;
    unsigned char* data = nullptr;
    if (tools == nullptr || tools->GetBytecodes(method, &length, &data) != JVMTI_ERROR_NONE) return std::nullopt;
    return takeOver(tools, {}, data, length);
}

}  // namespace bytelift::jni
