// What the JDK's jni.h wants to know about the machine. Each JDK has this only for its own system, and spells the types
// differently. On all 64-bit systems they come to these.
#pragma once

#include <cstdint>

#ifdef _WIN32
#define JNIEXPORT __declspec(dllexport)
#else
#define JNIEXPORT __attribute__((visibility("default")))
#endif
#define JNIIMPORT
#define JNICALL

static_assert(sizeof(void*) == 8, "32-bit systems have other calling conventions");

using jbyte = std::int8_t;
using jint = std::int32_t;
using jlong = std::int64_t;
