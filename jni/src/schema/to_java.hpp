// Makes the Java record or enum constant that mirrors a C++ value. A vector becomes a List, unless it holds ints or
// bytes.
//
// A record's constructor is looked up by the C++ members' types, so a type that differs is a NoSuchMethodError.
#pragma once

#include <array>
#include <concepts>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "bytelift/translator/diagnostic.hpp"
#include "schema/schema.hpp"
#include "support/jni_support.hpp"

namespace bytelift::jni {

template <typename T>
concept Text = std::same_as<T, std::string> || std::same_as<T, Diagnostic> || std::same_as<T, Gap>;
template <typename T>
concept Ints = std::convertible_to<const T&, std::span<const int>>;
template <typename T>
concept Bytes = std::same_as<T, std::vector<std::uint8_t>>;
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>> && !Ints<T> && !Bytes<T>;

template <typename T>
std::string descriptorOf() {
    if constexpr (std::same_as<T, bool>) {
        return "Z";
    } else if constexpr (std::same_as<T, int>) {
        return "I";
    } else if constexpr (std::same_as<T, std::int64_t>) {
        return "J";
    } else if constexpr (Text<T>) {
        return "Ljava/lang/String;";
    } else if constexpr (Ints<T>) {
        return "[I";
    } else if constexpr (Bytes<T>) {
        return "[B";
    } else if constexpr (List<T>) {
        return "Ljava/util/List;";
    } else {
        return std::string("L") + JavaType<T>::kClass + ";";
    }
}

template <typename T>
jobject toJava(JNIEnv* env, const T& value);

template <typename T>
jvalue toArgument(JNIEnv* env, const T& value) {
    if constexpr (std::same_as<T, bool>) {
        return {.z = static_cast<jboolean>(value)};
    } else if constexpr (std::same_as<T, int>) {
        return {.i = value};
    } else if constexpr (std::same_as<T, std::int64_t>) {
        return {.j = value};
    } else {
        return {.l = toJava(env, value)};
    }
}

template <typename T, typename... Components>
jobject newRecord(JNIEnv* env, const Components&... components) {
    LocalFrame frame(env, sizeof...(components) + 2);
    jclass type = findClass(env, JavaType<T>::kClass);
    // Each class loader has its own copy of this library.
    static auto* const constructor =
        findMethod(env, type, "<init>", ("(" + (descriptorOf<Components>() + ...) + ")V").c_str());
    const std::array arguments{toArgument(env, components)...};
    return frame.close(env->NewObjectA(type, constructor, arguments.data()));
}

template <typename T>
jobject toJava(JNIEnv* env, const T& value) {
    if constexpr (std::same_as<T, std::string>) {
        return newString(env, value);
    } else if constexpr (std::same_as<T, Diagnostic>) {
        return newString(env, render(value));
    } else if constexpr (std::same_as<T, Gap>) {
        return toJava(env, value.reason);
    } else if constexpr (Ints<T>) {
        return newIntArray(env, value);
    } else if constexpr (Bytes<T>) {
        return toByteArray(env, value);
    } else if constexpr (List<T>) {
        return newList(env, value.size(), [&](std::size_t index) { return toJava(env, value[index]); });
    } else if constexpr (std::is_enum_v<T>) {
        return enumConstant(env, JavaType<T>::kClass, JavaType<T>::nameOf(value));
    } else {
        return std::apply([env](const auto&... components) { return newRecord<T>(env, components...); },
                          JavaType<T>::componentsOf(value));
    }
}

}  // namespace bytelift::jni
