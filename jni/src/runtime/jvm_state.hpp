// What the launch path must know of the JVM, and only its tool interface tells.
#pragma once

#include <jni.h>

namespace bytelift::jni {

/// Lets builds end before the JVM does. Unlike a shutdown hook, this covers Runtime.halt too, and holds on to no class
/// loader.
void watchForExit(JNIEnv* env);

/// True also if the JVM will not tell.
bool isInitialized(JNIEnv* env, jclass type);

}  // namespace bytelift::jni
