package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.Untranslatable;

/** Says why a launch cannot run on a device. Nothing has run, so it may be tried elsewhere. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String reason) {
        super(reason, null, false, false);
    }

    Refusal(Untranslatable cause) {
        super(cause.getMessage(), cause, false, false);
    }
}
