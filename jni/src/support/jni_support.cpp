#include "support/jni_support.hpp"

#include <bit>
#include <new>
#include <string_view>

#include "bytelift/runtime/errors.hpp"

namespace bytelift::jni {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

char32_t takeCodePoint(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    const int length = std::countl_one(first);
    if (length == 0) return first;
    if (length == 1 || length > 4) return kReplacement;
    char32_t point = first & (0x7FU >> length);
    for (int i = 1; i < length; ++i) {
        if (text.empty() || (text.front() & 0xC0) != 0x80) return kReplacement;
        point = point << 6 | (text.front() & 0x3F);
        text.remove_prefix(1);
    }
    return point <= 0x10FFFF ? point : kReplacement;
}

}  // namespace

void check(JNIEnv* env) {
    if (env->ExceptionCheck() == JNI_TRUE) throw JavaExceptionPending{};
}

void raise(JNIEnv* env, const char* className, const std::string& message) noexcept {
    try {
        check(env);
        jclass type = env->FindClass(className);
        check(env);
        jmethodID constructor = env->GetMethodID(type, "<init>", "(Ljava/lang/String;)V");
        check(env);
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
    std::vector<jchar> units;
    units.reserve(text.size() + 1);
    for (std::string_view rest = text; !rest.empty();) {
        const char32_t point = takeCodePoint(rest);
        if (point > 0xFFFF) {
            units.push_back(static_cast<jchar>(0xD800 + ((point - 0x10000) >> 10)));
            units.push_back(static_cast<jchar>(0xDC00 + (point & 0x3FF)));
        } else {
            units.push_back(static_cast<jchar>(point));
        }
    }
    jstring result = env->NewString(units.data(), static_cast<jsize>(units.size()));
    check(env);
    return result;
}

jobjectArray newStringArray(JNIEnv* env, std::span<const std::string> texts) {
    jclass type = env->FindClass("java/lang/String");
    check(env);
    jobjectArray result = env->NewObjectArray(static_cast<jsize>(texts.size()), type, nullptr);
    check(env);
    jsize index = 0;
    for (const std::string& text : texts) {
        const LocalFrame frame(env, 1);
        env->SetObjectArrayElement(result, index++, newString(env, text));
        check(env);
    }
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

LocalFrame::LocalFrame(JNIEnv* env, int capacity) : env_(env) {
    if (env->PushLocalFrame(capacity) == JNI_OK) return;
    check(env);
    throw std::bad_alloc();
}

}  // namespace bytelift::jni
