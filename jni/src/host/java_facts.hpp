#pragma once

#include <jni.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bytelift/translator/diagnostic.hpp"
#include "bytelift/translator/host_facts.hpp"
#include "host/caller_thread.hpp"

namespace bytelift::jni {

/// Answers the translator's questions by calling a dev.bytelift.internal.host.Facts on the thread that owns `env`.
class JavaFacts final : public ClassSource, public HostFacts {
public:
    JavaFacts(JNIEnv* env, jobject facts, CallerThread& caller);

    std::optional<std::vector<std::uint8_t>> find(const std::string& name) override;
    void declare(const HostPath& path) override;
    ObjectFacts objects(PathId path) override;
    std::int64_t value(const Input& input) override;
    bool isStable(const Input& input) override;
    bool isGrid(PathId path) override;
    std::vector<int> storageGroups(const std::vector<PathId>& paths) override;

    /// Raises Untranslatable. Only for the Java thread.
    void refuse(const Diagnostic& diagnostic);

private:
    void ask(const std::function<void()>& question);
    void sendDeclarations();
    jmethodID method(const char* name, const char* descriptor);

    JNIEnv* env_;
    jobject facts_;
    jclass factsClass_;
    CallerThread& caller_;
    /// These travel with the next question, which saves a change of thread each.
    std::vector<HostPath> undeclared_;
};

}  // namespace bytelift::jni
