// The native method of dev.bytelift.internal.cli.Check.
#include "check.hpp"
#include "check/java_zips.hpp"
#include "host/byte_arrays.hpp"
#include "platform/paths.hpp"
#include "support/jni_support.hpp"

namespace jni = bytelift::jni;

namespace {

/// Each is UTF-8, as the system wants its paths.
std::vector<std::string> textsOf(JNIEnv* env, jobjectArray arrays) {
    std::vector<std::string> texts(env->GetArrayLength(arrays));
    for (jsize at = 0; at < std::ssize(texts); ++at) {
        const jni::LocalFrame frame(env, 1);
        auto* bytes = static_cast<jbyteArray>(env->GetObjectArrayElement(arrays, at));
        texts[at].resize(env->GetArrayLength(bytes));
        env->GetByteArrayRegion(bytes, 0, static_cast<jsize>(texts[at].size()),
                                reinterpret_cast<jbyte*>(texts[at].data()));
    }
    return texts;
}

/// In the order of Check.Status.
enum class CheckStatus : char { Passed, Failed, Stopped };

std::string outputOf(const bytelift::check::Request& request, bytelift::classpath::ZipOpener& zips, bool asJson) {
    namespace check = bytelift::check;
    bytelift::Diagnostic failure;
    try {
        const check::Report report = check::checkKernels(request, zips);
        return static_cast<char>(report.passed() ? CheckStatus::Passed : CheckStatus::Failed) +
               (asJson ? check::reportJson(report) : check::reportText(report));
    } catch (const bytelift::TranslationError& error) {
        failure = error.diagnostic();
    } catch (const bytelift::classpath::InputError& error) {
        failure = {.kind = bytelift::Diagnostic::Kind::BadInput, .reason = error.what()};
    }
    return static_cast<char>(CheckStatus::Stopped) + (asJson ? check::failureJson(failure) : render(failure) + "\n");
}

}  // namespace

extern "C" JNIEXPORT jbyteArray JNICALL Java_dev_bytelift_internal_cli_Check_check(
    JNIEnv* env, jclass /*owner*/, jobjectArray targets, jobjectArray classPaths, jobjectArray texts, jint release,
    jboolean fastMath, jboolean unchecked, jboolean requiresKernels, jboolean asJson, jobject jars) {
    return jni::guarded(env, [&] {
        enum Text : std::uint8_t { kEntry, kJavaHome, kOwnJar };
        const std::vector<std::string> text = textsOf(env, texts);
        const bytelift::check::Request request{.targets = textsOf(env, targets),
                                               .classPaths = textsOf(env, classPaths),
                                               .entry = text.at(kEntry),
                                               .fastMath = fastMath == JNI_TRUE,
                                               .unchecked = unchecked == JNI_TRUE,
                                               .requiresKernels = requiresKernels == JNI_TRUE,
                                               .release = release,
                                               .javaHome = bytelift::platform::pathOf(text.at(kJavaHome)),
                                               .ownJar = bytelift::platform::pathOf(text.at(kOwnJar))};
        jni::CallerThread caller;
        jni::JavaZips zips(env, jars, caller);
        std::string output;
        caller.runElsewhere([&] { output = outputOf(request, zips, asJson == JNI_TRUE); });
        return jni::toByteArray(env, output);
    });
}
