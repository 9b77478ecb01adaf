// Reads jars through dev.bytelift.internal.cli.Jars, since the native library may depend on no zip library.
#pragma once

#include <jni.h>

#include <functional>

#include "classpath/zip.hpp"
#include "host/caller_thread.hpp"

namespace bytelift::jni {

/// For work that `caller` runs elsewhere. Java closes what was opened.
class JavaZips : public classpath::ZipOpener {
public:
    JavaZips(JNIEnv* env, jobject jars, CallerThread& caller) : env_(env), jars_(jars), caller_(caller) {}

    std::unique_ptr<classpath::Zip> openFile(const std::filesystem::path& file) override;
    std::unique_ptr<classpath::Zip> openBytes(classpath::Bytes bytes) override;

private:
    class Opened;

    void onJavaThread(const std::function<void()>& work);

    // Only for such work.
    jmethodID method(const char* name, const char* descriptor);
    template <typename Result, typename... Arguments>
    Result call(const char* name, const char* descriptor, Arguments... arguments);

    JNIEnv* env_;
    jobject jars_;
    CallerThread& caller_;
};

}  // namespace bytelift::jni
