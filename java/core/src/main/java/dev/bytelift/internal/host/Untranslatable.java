package dev.bytelift.internal.host;

import java.util.concurrent.atomic.AtomicBoolean;

/** Says why a kernel cannot run on a device. Instances are cached and thrown again, so they have no stack trace. */
public final class Untranslatable extends Exception {
    private static final long serialVersionUID = 1L;

    private final AtomicBoolean reported = new AtomicBoolean();

    Untranslatable(String diagnostic) {
        super(diagnostic, null, false, false);
    }

    /** Returns true to the first caller only, so that each refusal is warned about once. */
    public boolean claimWarning() {
        return reported.compareAndSet(false, true);
    }
}
