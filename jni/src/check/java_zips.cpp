#include "check/java_zips.hpp"

#include <array>

#include "platform/paths.hpp"
#include "support/jni_support.hpp"

namespace bytelift::jni {
namespace {

using Arguments = std::array<jvalue, 2>;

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

template <typename Argument, typename Take>
void JavaZips::call(const char* name, const char* descriptor, Argument argument, Take take) {
    caller_.call([&] {
        constexpr int kLocalReferences = 8;
        const LocalFrame frame(env_, kLocalReferences);
        jmethodID method = findMethod(env_, env_->GetObjectClass(jars_), name, descriptor);
        const Arguments arguments = argument();
        jobject result = env_->CallObjectMethodA(jars_, method, arguments.data());
        rethrowAsInputError(env_);
        const std::string bytes = bytesOf(env_, static_cast<jbyteArray>(result));
        take(classpath::Bytes(bytes.begin(), bytes.end()));
    });
}

class JavaZips::Opened : public classpath::Zip {
public:
    /// Java lists each entry as its size in eight bytes, the length of its name in two, and the name.
    Opened(JavaZips& zips, const char* opener, std::span<const std::byte> source) : zips_(zips) {
        const auto arguments = [&] { return Arguments{jvalue{.l = newByteArray(zips.env_, source)}}; };
        zips.call(opener, "([B)[B", arguments, [&](const classpath::Bytes& list) {
            std::size_t at = 0;
            const auto number = [&](int size) {
                std::uint64_t value = 0;
                while (size-- > 0) value = value << 8 | list.at(at++);
                return value;
            };
            while (at < list.size()) {
                classpath::ZipEntry& entry = entries_.emplace_back();
                entry.size = number(8);
                for (std::uint64_t left = number(2); left > 0; --left) entry.name += static_cast<char>(number(1));
            }
        });
        number_ = zips.count_++;
    }

    std::vector<classpath::ZipEntry> entries() override { return entries_; }

    classpath::Bytes read(std::size_t index) override {
        classpath::Bytes contents;
        zips_.call(
            "read", "(II)[B",
            [&] {
                return Arguments{jvalue{.i = number_}, jvalue{.i = static_cast<jint>(index)}};
            },
            [&](classpath::Bytes bytes) { contents = std::move(bytes); });
        return contents;
    }

private:
    JavaZips& zips_;
    int number_ = 0;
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
