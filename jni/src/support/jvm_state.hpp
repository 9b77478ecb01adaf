// What only the JVM's tool interface (JVMTI) tells.
#pragma once

#include <jvmti.h>

#include <cstdint>

namespace bytelift::jni {

/// A new environment of the tool interface. Null if the JVM has none, or not these capabilities.
jvmtiEnv* openTools(JNIEnv* env, const jvmtiCapabilities& capabilities);

/// Starts counting the collector's pauses. Returns false if the JVM does not report them.
bool watchCollector(JNIEnv* env);
/// The starts and ends of pauses since then.
std::uint64_t collectorEventCount();

/// Lets builds end before the JVM does. Unlike a shutdown hook, this covers Runtime.halt too, and holds on to no class
/// loader.
void watchForExit(JNIEnv* env);

/// True also if the JVM will not tell.
bool isInitialized(JNIEnv* env, jclass type);

}  // namespace bytelift::jni
