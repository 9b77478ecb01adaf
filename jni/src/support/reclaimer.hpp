// The native half of dev.bytelift.internal.Reclaimer.
//
// A thread that waits in one of the library's Java methods would keep the library's class loader alive for ever. So the
// thread that frees things is native, and waits in the JDK's ReferenceQueue. It outlives the loader, and then frees
// whatever Java has left.
#pragma once

#include <jni.h>

#include <memory>

namespace bytelift::jni {

/// Keeps `object` until Java frees the returned handle, or the library's classes are gone.
jlong adopt(std::shared_ptr<void> object);

}  // namespace bytelift::jni
