// The native method of dev.bytelift.internal.cli.Check.
#include "check.hpp"
#include "check/java_zips.hpp"
#include "platform/paths.hpp"
#include "schema/to_java.hpp"
#include "support/jni_support.hpp"

namespace jni = bytelift::jni;

namespace {

jni::CheckOutcome outcomeOf(const bytelift::check::Request& request, bytelift::classpath::ZipOpener& zips,
                            bool asJson) {
    namespace check = bytelift::check;
    bytelift::Diagnostic failure;
    try {
        const check::Report report = check::checkKernels(request, zips);
        return {report.passed() ? jni::CheckStatus::Passed : jni::CheckStatus::Failed,
                asJson ? check::reportJson(report) : check::reportText(report)};
    } catch (const bytelift::TranslationError& error) {
        failure = error.diagnostic();
    } catch (const bytelift::classpath::InputError& error) {
        failure = {.kind = bytelift::Diagnostic::Kind::BadInput, .reason = error.what()};
    }
    return {jni::CheckStatus::Stopped, asJson ? check::failureJson(failure) : render(failure) + "\n"};
}

}  // namespace

extern "C" JNIEXPORT jobject JNICALL Java_dev_bytelift_internal_cli_Check_check(
    JNIEnv* env, jclass /*owner*/, jobjectArray targets, jobjectArray classPaths, jbyteArray entry, jbyteArray javaHome,
    jbyteArray ownJar, jint release, jboolean fastMath, jboolean unchecked, jboolean requiresKernels, jboolean asJson,
    jobject jars) {
    return jni::guarded(env, [&] {
        const bytelift::check::Request request{.targets = jni::bytesOfEach(env, targets),
                                               .classPaths = jni::bytesOfEach(env, classPaths),
                                               .entry = jni::bytesOf(env, entry),
                                               .fastMath = fastMath == JNI_TRUE,
                                               .unchecked = unchecked == JNI_TRUE,
                                               .requiresKernels = requiresKernels == JNI_TRUE,
                                               .release = release,
                                               .javaHome = bytelift::platform::pathOf(jni::bytesOf(env, javaHome)),
                                               .ownJar = bytelift::platform::pathOf(jni::bytesOf(env, ownJar))};
        jni::CallerThread caller;
        jni::JavaZips zips(env, jars, caller);
        jni::CheckOutcome outcome;
        caller.runElsewhere([&] { outcome = outcomeOf(request, zips, asJson == JNI_TRUE); });
        return jni::toJava(env, outcome);
    });
}
