package dev.bytelift.internal.host;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicBoolean;

/** Says why a kernel cannot run on a device. Instances are cached and thrown again, so they have no stack trace. */
public final class Untranslatable extends Exception {
    private static final long serialVersionUID = 1L;

    private final AtomicBoolean reported = new AtomicBoolean();
    /** Weak, because this may outlive a plug-in. */
    private final transient WeakReference<Class<?>> failedClass;

    Untranslatable(String diagnostic) {
        this(diagnostic, null);
    }

    /** For a class whose static initialiser has failed. */
    Untranslatable(String diagnostic, Class<?> failedClass) {
        super(diagnostic, null, false, false);
        this.failedClass = new WeakReference<>(failedClass);
    }

    /** What plain Java would throw for the same cause, or null if it would run. */
    public Throwable javaFailure() {
        Class<?> failed = failedClass();
        return failed == null ? null : Initialisers.errorOf(failed);
    }

    /** Returns what JVM threads would have thrown in place of {@code thrown}, had the translation not come first. */
    public Error asIfFirst(NoClassDefFoundError thrown) {
        Class<?> failed = failedClass();
        return failed == null ? thrown : Initialisers.asIfFirst(failed, thrown);
    }

    Class<?> failedClass() {
        return failedClass.get();
    }

    /** Returns true to the first caller only, so that each reason is warned about once. */
    public boolean claimWarning() {
        return reported.compareAndSet(false, true);
    }
}
