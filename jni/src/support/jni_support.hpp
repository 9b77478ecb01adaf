// What every native method needs: errors, strings, arrays, handles and local references.
#pragma once

#include <jni.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "support/java_log.hpp"

extern "C" {
#include "native_methods.inc"
}

namespace bytelift::jni {

/// Unwinds to the native method while a Java exception is pending.
struct JavaExceptionPending {};

/// Throws JavaExceptionPending if the last JNI call raised an exception.
void check(JNIEnv* env);

jclass findClass(JNIEnv* env, const char* name);
jmethodID findMethod(JNIEnv* env, jclass type, const char* name, const char* descriptor);

/// Raises `className(String)`, unless an exception is already pending.
void raise(JNIEnv* env, const char* className, const std::string& message) noexcept;

/// Call inside a catch block. Raises the Java counterpart of the C++ exception being handled.
void raiseCurrentException(JNIEnv* env) noexcept;

/// The body of a native method: no C++ exception gets past it.
template <typename Body>
auto guarded(JNIEnv* env, Body&& body) noexcept -> std::invoke_result_t<Body> {
    const DeliverLogAtEnd deliverLog(env);
    try {
        return body();
    } catch (...) {
        raiseCurrentException(env);
        return std::invoke_result_t<Body>();
    }
}

/// Modified UTF-8, as in class files.
std::string toString(JNIEnv* env, jstring text);

/// Takes standard or modified UTF-8. Bytes that are neither become U+FFFD.
jstring newString(JNIEnv* env, const std::string& text);

std::string bytesOf(JNIEnv* env, jbyteArray array);
std::vector<std::string> bytesOfEach(JNIEnv* env, jobjectArray arrays);
jbyteArray newByteArray(JNIEnv* env, std::span<const std::byte> bytes);

template <typename Bytes>
jbyteArray toByteArray(JNIEnv* env, const Bytes& bytes) {
    return newByteArray(env, std::as_bytes(std::span(bytes)));
}

jobject newList(JNIEnv* env, std::size_t size, const std::function<jobject(std::size_t index)>& elementAt);
jobject enumConstant(JNIEnv* env, const char* className, const char* name);
jintArray newIntArray(JNIEnv* env, std::span<const int> values);
jlongArray newLongArray(JNIEnv* env, std::span<const std::int64_t> values);
std::vector<std::int64_t> toVector(JNIEnv* env, jlongArray values);

template <typename T>
jlong toHandle(T* pointer) {
    return static_cast<jlong>(reinterpret_cast<std::intptr_t>(pointer));
}

template <typename T>
T* fromHandle(jlong handle) {
    return reinterpret_cast<T*>(static_cast<std::intptr_t>(handle));  // NOLINT(performance-no-int-to-ptr)
}

/// Frees the local references made during its life.
class LocalFrame {
public:
    LocalFrame(JNIEnv* env, int capacity);
    ~LocalFrame() {
        if (env_ != nullptr) env_->PopLocalFrame(nullptr);
    }
    LocalFrame(const LocalFrame&) = delete;
    LocalFrame& operator=(const LocalFrame&) = delete;

    /// Ends it early, and returns a reference to `result` in the frame outside. Throws if an exception is pending.
    jobject close(jobject result);

private:
    JNIEnv* env_;
};

}  // namespace bytelift::jni
