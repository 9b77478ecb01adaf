#include "support/java_log.hpp"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "bytelift/runtime/log.hpp"
#include "support/jni_support.hpp"

namespace bytelift::jni {
namespace {

/// Beyond this, the application's logger is stuck, and messages go to standard error.
constexpr std::size_t kLongestLogQueue = 10'000;
/// Most native methods return sooner, and their messages then carry the caller's thread and context.
constexpr std::chrono::milliseconds kDeliveryDelay{50};
/// The thread that is delivering may wait, inside a handler, for a lock that ours holds.
constexpr std::chrono::milliseconds kLongestWaitToDeliver{200};

struct LogMessage {
    LogLevel level;
    std::string text;
};

struct JavaLog {
    JavaVM* vm = nullptr;
    jweak logClass = nullptr;
    jmethodID write = nullptr;

    std::mutex mutex;
    std::deque<LogMessage> queue;
    bool hasThread = false;

    std::timed_mutex delivery;  ///< Held while delivering, which keeps the order.
};

std::atomic<int> undeliveredMessages = 0;
thread_local bool isDeliveringLog = false;

JavaLog& javaLog() {
    static auto* const instance = new JavaLog();  // Never destroyed: launches may outlast the exit.
    return *instance;
}

std::optional<LogMessage> takeMessage() {
    const std::lock_guard lock(javaLog().mutex);
    if (javaLog().queue.empty()) return std::nullopt;
    LogMessage message = std::move(javaLog().queue.front());
    javaLog().queue.pop_front();
    return message;
}

bool passToJava(JNIEnv* env, const LogMessage& message) {
    try {
        const LocalFrame frame(env, 2);
        auto* logClass = static_cast<jclass>(env->NewLocalRef(javaLog().logClass));
        if (logClass == nullptr) return false;
        env->CallStaticVoidMethod(logClass, javaLog().write, static_cast<jint>(message.level),
                                  newString(env, message.text));
        check(env);
        return true;
    } catch (...) {
        env->ExceptionClear();
        return false;
    }
}

/// Without `env`, to standard error.
void deliverLog(JNIEnv* env) {
    const std::unique_lock delivery(javaLog().delivery, kLongestWaitToDeliver);
    if (!delivery) return;
    isDeliveringLog = true;
    while (const std::optional<LogMessage> message = takeMessage()) {
        if (env == nullptr || !passToJava(env, *message)) printLogMessage(message->level, message->text);
        --undeliveredMessages;
    }
    isDeliveringLog = false;
}

bool isDeliveryNeeded() {
    std::this_thread::sleep_for(kDeliveryDelay);
    const std::lock_guard lock(javaLog().mutex);
    return javaLog().hasThread = !javaLog().queue.empty();
}

void deliverInBackground() {
    while (isDeliveryNeeded()) {
        JNIEnv* env = nullptr;
        std::string name = "bytelift-log";
        JavaVMAttachArgs attachment{JNI_VERSION_1_8, name.data(), nullptr};
        JavaVM* vm = javaLog().vm;
        const bool isAttached = vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &attachment) == JNI_OK;
        deliverLog(isAttached ? env : nullptr);
        if (isAttached) vm->DetachCurrentThread();
    }
}

void queueMessage(LogLevel level, std::string_view text) {
    JavaLog& log = javaLog();
    const std::lock_guard lock(log.mutex);
    if (log.queue.size() >= kLongestLogQueue) return printLogMessage(level, text);
    log.queue.push_back({level, std::string(text)});
    ++undeliveredMessages;
    if (log.hasThread) return;
    try {
        std::thread(deliverInBackground).detach();
        log.hasThread = true;
    } catch (const std::system_error&) {
        return;  // The next native method delivers it.
    }
}

}  // namespace

void startJavaLog(JNIEnv* env, jclass logClass) {
    JavaLog& log = javaLog();
    env->GetJavaVM(&log.vm);
    log.write = env->GetStaticMethodID(logClass, "writeNative", "(ILjava/lang/String;)V");
    check(env);
    log.logClass = env->NewWeakGlobalRef(logClass);
    check(env);
    setLogSink(queueMessage);
}

DeliverLogAtEnd::~DeliverLogAtEnd() {
    // A handler may itself use Bytelift.
    if (undeliveredMessages == 0 || isDeliveringLog) return;
    jthrowable pending = env_->ExceptionOccurred();
    env_->ExceptionClear();
    deliverLog(env_);
    if (pending != nullptr) env_->Throw(pending);
}

}  // namespace bytelift::jni
