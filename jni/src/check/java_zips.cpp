#include "check/java_zips.hpp"

#include "platform/paths.hpp"
#include "support/jni_support.hpp"

namespace bytelift::jni {
namespace {

/// An IOException becomes an InputError. Any other stays pending.
void rethrowAsInputError(JNIEnv* env) {
    jthrowable thrown = env->ExceptionOccurred();
    if (thrown == nullptr) return;
    env->ExceptionClear();
    jclass type = findClass(env, "java/io/IOException");
    if (env->IsInstanceOf(thrown, type) == JNI_FALSE) env->Throw(thrown);
    check(env);
    jobject message = env->CallObjectMethod(thrown, env->GetMethodID(type, "getMessage", "()Ljava/lang/String;"));
    check(env);
    throw classpath::InputError(message == nullptr ? "it is damaged" : toString(env, static_cast<jstring>(message)));
}

}  // namespace

void JavaZips::onJavaThread(const std::function<void()>& work) {
    caller_.call([&] {
        constexpr int kLocalReferences = 8;
        const LocalFrame frame(env_, kLocalReferences);
        work();
    });
}

jmethodID JavaZips::method(const char* name, const char* descriptor) {
    return findMethod(env_, env_->GetObjectClass(jars_), name, descriptor);
}

template <typename Result, typename... Arguments>
Result JavaZips::call(const char* name, const char* descriptor, Arguments... arguments) {
    jobject result = env_->CallObjectMethod(jars_, method(name, descriptor), arguments...);
    rethrowAsInputError(env_);
    return static_cast<Result>(result);
}

class JavaZips::Opened : public classpath::Zip {
public:
    Opened(JavaZips& zips, const char* opener, std::span<const std::byte> source) : zips_(zips) {
        zips.onJavaThread([&] {
            JNIEnv* env = zips.env_;
            number_ = env->CallIntMethod(zips.jars_, zips.method(opener, "([B)I"), newByteArray(env, source));
            rethrowAsInputError(env);
            const auto names = bytesOfEach(env, zips.call<jobjectArray>("names", "(I)[[B", number_));
            const auto sizes = toVector(env, zips.call<jlongArray>("sizes", "(I)[J", number_));
            for (std::size_t at = 0; at < names.size(); ++at)
                entries_.push_back({names[at], static_cast<std::uint64_t>(sizes[at])});
        });
    }

    std::vector<classpath::ZipEntry> entries() override { return entries_; }

    classpath::Bytes read(std::size_t index) override {
        std::string contents;
        zips_.onJavaThread([&] {
            contents = bytesOf(zips_.env_, zips_.call<jbyteArray>("read", "(II)[B", number_, static_cast<jint>(index)));
        });
        return {contents.begin(), contents.end()};
    }

private:
    JavaZips& zips_;
    jint number_ = 0;
    std::vector<classpath::ZipEntry> entries_;
};

std::unique_ptr<classpath::Zip> JavaZips::openFile(const std::filesystem::path& file) {
    const std::string name = platform::textOf(file);
    return std::make_unique<Opened>(*this, "openFile", std::as_bytes(std::span(name)));
}

std::unique_ptr<classpath::Zip> JavaZips::openBytes(classpath::Bytes bytes) {
    return std::make_unique<Opened>(*this, "openBytes", std::as_bytes(std::span(bytes)));
}

}  // namespace bytelift::jni
