package dev.bytelift.internal.host;

import dev.bytelift.FailedWorkItem;
import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.Throwables;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Runs static initialisers for a translation.
 *
 * <p>The JVM reports a failed initialiser in full only to the first code that uses its class. Later uses get a
 * NoClassDefFoundError. A translation is that first use, so the error is kept for the work item that would have been.
 */
final class Initialisers {
    /** The error names its class, so it must hang off that. */
    private static final PerClass<AtomicReference<Error>> UNCLAIMED = new PerClass<>() {
        @Override
        protected AtomicReference<Error> compute(Class<?> type) {
            return new AtomicReference<>();
        }
    };
    private static final String LATER_USE = "Could not initialize class ";

    private Initialisers() {
    }

    /** Runs the class's initialiser if that has not happened. */
    static void run(Class<?> type) throws Untranslatable {
        Error error = type.isHidden() ? null : attempt(type);
        if (error == null) {
            return;
        }
        if (!isLaterUse(error)) {
            UNCLAIMED.get(type).compareAndSet(null, error);
        }
        Throwable cause = error instanceof ExceptionInInitializerError && error.getCause() != null
                ? error.getCause() : error;
        throw new Untranslatable("error: the static initialiser of " + type.getName() + " failed: " + cause, type);
    }

    /** What using the class would throw now, had no translation come first. */
    static Error errorOf(Class<?> failed) {
        Error first = UNCLAIMED.get(failed).getAndSet(null);
        return first != null ? first : attempt(failed);
    }

    /** Returns what the JVM would have thrown in place of {@code thrown}, had no translation come first. */
    static Error asIfFirst(Class<?> failed, NoClassDefFoundError thrown) {
        Error first = UNCLAIMED.get(failed).get();
        if (first == null || !isLaterUse(thrown)) {
            return thrown;
        }
        String used = thrown.getMessage().substring(LATER_USE.length());
        boolean isSameFailure = failed.getName().equals(used) || wasInitialising(first, used);
        if (!isSameFailure || !UNCLAIMED.get(failed).compareAndSet(first, null)) {
            return thrown;
        }
        if (first instanceof ExceptionInInitializerError) {
            first.setStackTrace(thrown.getStackTrace());
        }
        FailedWorkItem.of(thrown).ifPresent(item -> Throwables.attach(first, item));
        return first;
    }

    private static Error attempt(Class<?> type) {
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
            return null;
        } catch (ClassNotFoundException e) {
            return new NoClassDefFoundError(type.getName());
        } catch (Error e) {
            return e;
        }
    }

    private static boolean isLaterUse(Error error) {
        return error instanceof NoClassDefFoundError && String.valueOf(error.getMessage()).startsWith(LATER_USE);
    }

    /** An initialiser fails together with those that it had started, such as its superclass's. */
    private static boolean wasInitialising(Error error, String className) {
        Throwable origin = error.getCause() == null ? error : error.getCause();
        return Arrays.stream(origin.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("<clinit>") && frame.getClassName().equals(className));
    }
}
