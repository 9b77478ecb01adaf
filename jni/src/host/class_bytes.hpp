// The code of loaded classes, from the JVM's tool interface. It needs no agent and no flag.
#pragma once

#include <jni.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace bytelift::jni {

/// Empty when the JVM will not tell.
using ClassBytes = std::optional<std::vector<std::uint8_t>>;

/// What the JVM would define the class from if it were retransformed now. Only an agent can make that differ from
/// loadedMethods.
ClassBytes loadedClassFile(JNIEnv* env, jclass type);

/// As it lies in a class file, count first. Unlike loadedClassFile, it works on hidden classes.
ClassBytes constantPool(JNIEnv* env, jclass type);

/// For each method that has code: its name and descriptor, as DataInput's UTF, then its bytecodes after their length.
/// The class must be linked.
ClassBytes loadedMethods(JNIEnv* env, jclass type);

ClassBytes bytecodes(JNIEnv* env, jmethodID method);

}  // namespace bytelift::jni
