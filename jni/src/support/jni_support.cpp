#include "support/jni_support.hpp"

#include <limits>
#include <new>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "bytelift/internal/utf16.hpp"
#include "bytelift/runtime/errors.hpp"

namespace bytelift::jni {
void check(JNIEnv* env) {
    if (env->ExceptionCheck() == JNI_TRUE) throw JavaExceptionPending{};
}

jclass findClass(JNIEnv* env, const char* name) {
    jclass type = env->FindClass(name);
    check(env);
    return type;
}

jmethodID findMethod(JNIEnv* env, jclass type, const char* name, const char* descriptor) {
    jmethodID method = env->GetMethodID(type, name, descriptor);
    check(env);
    return method;
}

void raise(JNIEnv* env, const char* className, const std::string& message) noexcept {
    try {
        check(env);
        jclass type = findClass(env, className);
        jmethodID constructor = findMethod(env, type, "<init>", "(Ljava/lang/String;)V");
        jobject error = env->NewObject(type, constructor, newString(env, message));
        check(env);
        env->Throw(static_cast<jthrowable>(error));
    } catch (...) {
        if (env->ExceptionCheck() == JNI_FALSE) env->ThrowNew(env->FindClass("java/lang/OutOfMemoryError"), nullptr);
    }
}

void raiseCurrentException(JNIEnv* env) noexcept {
    try {
        throw;
    } catch (const JavaExceptionPending&) {
        return;
    } catch (const Refusal& error) {
        raise(env, "dev/bytelift/internal/launch/Refusal", error.what());
    } catch (const BadGroupSize& error) {
        raise(env, "java/lang/IllegalArgumentException", error.what());
    } catch (const DeviceError& error) {
        raise(env, "dev/bytelift/DeviceException", error.what());
    } catch (const MemoryFault& error) {
        raise(env, "java/lang/InternalError", error.what());
    } catch (const std::bad_alloc&) {
        raise(env, "java/lang/OutOfMemoryError", "native memory");
    } catch (const std::exception& error) {
        raise(env, "java/lang/IllegalStateException", error.what());
    } catch (...) {
        raise(env, "java/lang/IllegalStateException", "unknown native error");
    }
}

std::string toString(JNIEnv* env, jstring text) {
    std::string bytes(static_cast<std::size_t>(env->GetStringUTFLength(text)), '\0');
    env->GetStringUTFRegion(text, 0, env->GetStringLength(text), bytes.data());
    check(env);
    return bytes;
}

jstring newString(JNIEnv* env, const std::string& text) {
    const std::u16string units = toUtf16(text);
    jstring result = env->NewString(reinterpret_cast<const jchar*>(units.data()), static_cast<jsize>(units.size()));
    check(env);
    return result;
}

std::string bytesOf(JNIEnv* env, jbyteArray array) {
    std::string bytes(static_cast<std::size_t>(env->GetArrayLength(array)), '\0');
    env->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()), reinterpret_cast<jbyte*>(bytes.data()));
    check(env);
    return bytes;
}

std::vector<std::string> bytesOfEach(JNIEnv* env, jobjectArray arrays) {
    std::vector<std::string> all(env->GetArrayLength(arrays));
    for (jsize at = 0; at < std::ssize(all); ++at) {
        const LocalFrame frame(env, 1);
        all[at] = bytesOf(env, static_cast<jbyteArray>(env->GetObjectArrayElement(arrays, at)));
    }
    return all;
}

jbyteArray newByteArray(JNIEnv* env, std::span<const std::byte> bytes) {
    if (bytes.size() > static_cast<std::size_t>(std::numeric_limits<jsize>::max())) {
        throw std::length_error("too many bytes for a Java array");
    }
    const auto length = static_cast<jsize>(bytes.size());
    jbyteArray array = env->NewByteArray(length);
    check(env);
    env->SetByteArrayRegion(array, 0, length, reinterpret_cast<const jbyte*>(bytes.data()));
    return array;
}

jintArray newIntArray(JNIEnv* env, std::span<const int> values) {
    const auto length = static_cast<jsize>(values.size());
    jintArray result = env->NewIntArray(length);
    check(env);
    env->SetIntArrayRegion(result, 0, length, values.data());
    return result;
}

jlongArray newLongArray(JNIEnv* env, std::span<const std::int64_t> values) {
    const auto length = static_cast<jsize>(values.size());
    jlongArray result = env->NewLongArray(length);
    check(env);
    env->SetLongArrayRegion(result, 0, length, reinterpret_cast<const jlong*>(values.data()));
    check(env);
    return result;
}

std::vector<std::int64_t> toVector(JNIEnv* env, jlongArray values) {
    const jsize length = env->GetArrayLength(values);
    std::vector<std::int64_t> result(static_cast<std::size_t>(length));
    env->GetLongArrayRegion(values, 0, length, reinterpret_cast<jlong*>(result.data()));
    check(env);
    return result;
}

jobject newList(JNIEnv* env, std::size_t size, const std::function<jobject(std::size_t index)>& elementAt) {
    LocalFrame frame(env, 4);
    jobjectArray elements = env->NewObjectArray(static_cast<jsize>(size), findClass(env, "java/lang/Object"), nullptr);
    check(env);
    for (std::size_t index = 0; index < size; ++index) {
        jobject element = elementAt(index);
        env->SetObjectArrayElement(elements, static_cast<jsize>(index), element);
        env->DeleteLocalRef(element);
    }
    jclass arrays = findClass(env, "java/util/Arrays");
    static auto* const asList = env->GetStaticMethodID(arrays, "asList", "([Ljava/lang/Object;)Ljava/util/List;");
    check(env);
    return frame.close(env->CallStaticObjectMethod(arrays, asList, elements));
}

jobject enumConstant(JNIEnv* env, const char* className, const char* name) {
    LocalFrame frame(env, 2);
    jclass type = findClass(env, className);
    jfieldID field = env->GetStaticFieldID(type, name, (std::string("L") + className + ";").c_str());
    check(env);
    return frame.close(env->GetStaticObjectField(type, field));
}

jobject LocalFrame::close(jobject result) {
    check(env_);
    return std::exchange(env_, nullptr)->PopLocalFrame(result);
}

LocalFrame::LocalFrame(JNIEnv* env, int capacity) : env_(env) {
    if (env->PushLocalFrame(capacity) == JNI_OK) return;
    check(env);
    throw std::bad_alloc();
}

}  // namespace bytelift::jni
