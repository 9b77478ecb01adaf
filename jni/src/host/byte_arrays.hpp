#pragma once

#include <jni.h>

#include <cstddef>
#include <limits>
#include <span>
#include <stdexcept>

#include "support/jni_support.hpp"

namespace bytelift::jni {

inline jbyteArray newByteArray(JNIEnv* env, std::span<const std::byte> bytes) {
    if (bytes.size() > static_cast<std::size_t>(std::numeric_limits<jsize>::max())) {
        throw std::length_error("too many bytes for a Java array");
    }
    const auto length = static_cast<jsize>(bytes.size());
    jbyteArray array = env->NewByteArray(length);
    check(env);
    env->SetByteArrayRegion(array, 0, length, reinterpret_cast<const jbyte*>(bytes.data()));
    return array;
}

template <typename Bytes>
jbyteArray toByteArray(JNIEnv* env, const Bytes& bytes) {
    return newByteArray(env, std::as_bytes(std::span(bytes)));
}

}  // namespace bytelift::jni
