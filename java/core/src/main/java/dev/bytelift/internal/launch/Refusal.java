package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.Untranslatable;
import java.util.function.BooleanSupplier;

/** Says why a launch cannot run on a device. Nothing has run, so it may be tried elsewhere. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient BooleanSupplier isNews;

    /** Native code calls this. */
    Refusal(String reason) {
        this(reason, () -> true);
    }

    Refusal(String reason, BooleanSupplier isNews) {
        super(reason, null, false, false);
        this.isNews = isNews;
    }

    Refusal(Untranslatable cause) {
        super(cause.getMessage(), cause, false, false);
        isNews = cause::claimWarning;
    }

    /** Returns true once for each kernel and kind of reason, so that a loop of launches gives one warning. */
    public boolean claimWarning() {
        return isNews.getAsBoolean();
    }
}
