#include "host/java_facts.hpp"

#include <utility>

#include "schema/to_java.hpp"
#include "support/jni_support.hpp"

namespace bytelift::jni {
namespace {

constexpr int kLocalReferences = 8;

/// The descriptor of a method with one parameter.
template <typename Parameter>
std::string taking(const char* result) {
    return "(" + descriptorOf<Parameter>() + ")" + result;
}

}  // namespace

JavaFacts::JavaFacts(JNIEnv* env, jobject facts, CallerThread& caller)
    : env_(env), facts_(facts), factsClass_(env->GetObjectClass(facts)), caller_(caller) {}

std::optional<std::vector<std::uint8_t>> JavaFacts::find(const std::string& name) {
    std::optional<std::vector<std::uint8_t>> classFile;
    ask([&] {
        auto* bytes = static_cast<jbyteArray>(
            env_->CallObjectMethod(facts_, method("find", "(Ljava/lang/String;)[B"), newString(env_, name)));
        check(env_);
        if (bytes == nullptr) return;
        const std::string copy = bytesOf(env_, bytes);
        classFile.emplace(copy.begin(), copy.end());
    });
    return classFile;
}

void JavaFacts::declare(const HostPath& path) {
    undeclared_.push_back(path);
}

ObjectFacts JavaFacts::objects(PathId path) {
    ObjectFacts objects;
    ask([&] {
        auto* names = static_cast<jobjectArray>(
            env_->CallObjectMethod(facts_, method("classes", "(I)[Ljava/lang/String;"), path));
        check(env_);
        for (jsize index = 0; index < env_->GetArrayLength(names); ++index) {
            const LocalFrame frame(env_, kLocalReferences);
            objects.classes.push_back(toString(env_, static_cast<jstring>(env_->GetObjectArrayElement(names, index))));
        }
        objects.mayBeNull = env_->CallBooleanMethod(facts_, method("mayBeNull", "(I)Z"), path) == JNI_TRUE;
        check(env_);
        objects.isReceiver = env_->CallBooleanMethod(facts_, method("isReceiver", "(I)Z"), path) == JNI_TRUE;
    });
    return objects;
}

std::int64_t JavaFacts::value(const Input& input) {
    std::int64_t bits = 0;
    ask([&] { bits = env_->CallLongMethod(facts_, method("value", taking<Input>("J").c_str()), toJava(env_, input)); });
    return bits;
}

bool JavaFacts::isStable(const Input& input) {
    bool stable = false;
    ask([&] {
        stable = env_->CallBooleanMethod(facts_, method("isStable", taking<Input>("Z").c_str()), toJava(env_, input)) ==
                 JNI_TRUE;
    });
    return stable;
}

bool JavaFacts::isGrid(PathId path) {
    bool grid = false;
    ask([&] { grid = env_->CallBooleanMethod(facts_, method("isGrid", "(I)Z"), path) == JNI_TRUE; });
    return grid;
}

std::vector<int> JavaFacts::storageGroups(const std::vector<PathId>& paths) {
    std::vector<int> groups(paths.size());
    ask([&] {
        jintArray question = newIntArray(env_, paths);
        auto* answer =
            static_cast<jintArray>(env_->CallObjectMethod(facts_, method("storageGroups", "([I)[I"), question));
        check(env_);
        env_->GetIntArrayRegion(answer, 0, static_cast<jsize>(groups.size()), groups.data());
    });
    return groups;
}

void JavaFacts::refuse(const Diagnostic& diagnostic) {
    // The translator may have turned a failed question into a diagnostic. Java's own exception says more.
    check(env_);
    env_->CallVoidMethod(facts_, method("refuse", "([B)V"), toByteArray(env_, render(diagnostic)));
}

void JavaFacts::ask(const std::function<void()>& question) {
    caller_.call([&] {
        check(env_);
        sendDeclarations();
        const LocalFrame frame(env_, kLocalReferences);
        question();
        check(env_);
    });
}

void JavaFacts::sendDeclarations() {
    for (const HostPath& path : std::exchange(undeclared_, {})) {
        const LocalFrame frame(env_, kLocalReferences);
        env_->CallVoidMethod(facts_, method("declare", taking<HostPath>("V").c_str()), toJava(env_, path));
        check(env_);
    }
}

jmethodID JavaFacts::method(const char* name, const char* descriptor) {
    return findMethod(env_, factsClass_, name, descriptor);
}

}  // namespace bytelift::jni
