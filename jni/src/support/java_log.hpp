// Carries the native log to dev.bytelift.internal.Log.
//
// A thread that logs may hold a lock, have an array pinned or be unknown to the JVM, so it only queues its message.
// Each native method delivers the queue as it returns, and a short-lived thread delivers what no method comes for.
#pragma once

#include <jni.h>

namespace bytelift::jni {

/// Keeps only a weak reference to `logClass`. Once that class is gone, messages go to standard error.
void startJavaLog(JNIEnv* env, jclass logClass);

/// At the end of its life, its thread must have nothing pinned. A pending Java exception stays pending.
class DeliverLogAtEnd {
public:
    explicit DeliverLogAtEnd(JNIEnv* env) : env_(env) {}
    ~DeliverLogAtEnd();
    DeliverLogAtEnd(const DeliverLogAtEnd&) = delete;
    DeliverLogAtEnd& operator=(const DeliverLogAtEnd&) = delete;

private:
    JNIEnv* env_;
};

}  // namespace bytelift::jni
