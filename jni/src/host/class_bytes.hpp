// The code of loaded classes, from the JVM's tool interface. It needs no agent and no flag.
#pragma once

#include <jni.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "schema/schema.hpp"

namespace bytelift::jni {

/// Empty when the JVM will not tell.
using ClassBytes = std::optional<std::vector<std::uint8_t>>;

/// What the JVM would define the class from if it were retransformed now. Only an agent can make that differ from
/// loadedMethods.
ClassBytes loadedClassFile(JNIEnv* env, jclass type);

/// As it lies in a class file, count first. Unlike loadedClassFile, it works on hidden classes.
ClassBytes constantPool(JNIEnv* env, jclass type);

/// The methods that have code. The class must be linked.
std::optional<std::vector<LoadedMethod>> loadedMethods(JNIEnv* env, jclass type);

ClassBytes bytecodes(JNIEnv* env, jmethodID method);

}  // namespace bytelift::jni
