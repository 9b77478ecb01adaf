// What every native method needs: errors, strings, arrays, handles and local references.
#pragma once

#include <jni.h>

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "support/java_log.hpp"

namespace bytelift::jni {

/// Unwinds to the native method while a Java exception is pending.
struct JavaExceptionPending {};

/// Throws JavaExceptionPending if the last JNI call raised an exception.
void check(JNIEnv* env);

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

jobjectArray newStringArray(JNIEnv* env, std::span<const std::string> texts);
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
    ~LocalFrame() { env_->PopLocalFrame(nullptr); }
    LocalFrame(const LocalFrame&) = delete;
    LocalFrame& operator=(const LocalFrame&) = delete;

private:
    JNIEnv* env_;
};

}  // namespace bytelift::jni
