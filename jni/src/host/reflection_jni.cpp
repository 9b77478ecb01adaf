// The methods of NativeHost and Members that look into classes and objects.
#include <jni.h>

#include <bit>

#include "host/class_bytes.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"
#include "support/jvm_state.hpp"

namespace jni = bytelift::jni;

namespace {

jbyteArray orNull(JNIEnv* env, const jni::ClassBytes& bytes) {
    return bytes ? jni::toByteArray(env, *bytes) : nullptr;
}

}  // namespace

extern "C" {

JNIEXPORT void JNICALL Java_dev_bytelift_internal_Members_forceAccess(JNIEnv* env, jclass /*owner*/, jobject member) {
    jni::guarded(env, [&] {
        // This is the flag that setAccessible sets once its module check has passed.
        jfieldID flag = env->GetFieldID(env->GetObjectClass(member), "override", "Z");
        jni::check(env);
        env->SetBooleanField(member, flag, JNI_TRUE);
    });
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_host_NativeHost_allocate(JNIEnv* env, jclass /*owner*/,
                                                                              jclass type) {
    return env->AllocObject(type);
}

JNIEXPORT void JNICALL Java_dev_bytelift_internal_host_NativeHost_initializeField(JNIEnv* env, jclass /*owner*/,
                                                                                  jobject object, jobject field,
                                                                                  jchar type, jlong bits,
                                                                                  jobject reference) {
    jfieldID id = env->FromReflectedField(field);
    switch (type) {
    case 'Z': return env->SetBooleanField(object, id, static_cast<jboolean>(bits));
    case 'B': return env->SetByteField(object, id, static_cast<jbyte>(bits));
    case 'C': return env->SetCharField(object, id, static_cast<jchar>(bits));
    case 'S': return env->SetShortField(object, id, static_cast<jshort>(bits));
    case 'I': return env->SetIntField(object, id, static_cast<jint>(bits));
    case 'J': return env->SetLongField(object, id, bits);
    case 'F': return env->SetFloatField(object, id, std::bit_cast<jfloat>(static_cast<jint>(bits)));
    case 'D': return env->SetDoubleField(object, id, std::bit_cast<jdouble>(bits));
    default: return env->SetObjectField(object, id, reference);
    }
}

JNIEXPORT jboolean JNICALL Java_dev_bytelift_internal_host_NativeHost_isInitialized(JNIEnv* env, jclass /*owner*/,
                                                                                    jclass type) {
    return jni::isInitialized(env, type) ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_host_NativeHost_loadedMethods(JNIEnv* env, jclass /*owner*/,
                                                                                   jclass type) {
    return jni::guarded(env, [&] {
        const auto methods = jni::loadedMethods(env, type);
        return methods ? jni::toJava(env, *methods) : nullptr;
    });
}

JNIEXPORT jbyteArray JNICALL Java_dev_bytelift_internal_host_NativeHost_loadedClassFile(JNIEnv* env, jclass /*owner*/,
                                                                                        jclass type) {
    return jni::guarded(env, [&] { return orNull(env, jni::loadedClassFile(env, type)); });
}

JNIEXPORT jbyteArray JNICALL Java_dev_bytelift_internal_host_NativeHost_constantPool(JNIEnv* env, jclass /*owner*/,
                                                                                     jclass type) {
    return jni::guarded(env, [&] { return orNull(env, jni::constantPool(env, type)); });
}

JNIEXPORT jbyteArray JNICALL Java_dev_bytelift_internal_host_NativeHost_bytecodes(JNIEnv* env, jclass /*owner*/,
                                                                                  jobject method) {
    return jni::guarded(env, [&] { return orNull(env, jni::bytecodes(env, env->FromReflectedMethod(method))); });
}

}  // extern "C"
