// The code of loaded classes, from the JVM's tool interface. It needs no agent and no flag.
#pragma once

#include <jni.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace bytelift::jni {

/// Empty when the JVM will not tell.
using ClassBytes = std::optional<std::vector<std::uint8_t>>;

ClassBytes loadedClassFile(JNIEnv* env, jclass type);

/// As it lies in a class file, count first. Unlike loadedClassFile, it works on hidden classes.
ClassBytes constantPool(JNIEnv* env, jclass type);

ClassBytes bytecodes(JNIEnv* env, jmethodID method);

}  // namespace bytelift::jni
