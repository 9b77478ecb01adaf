package dev.bytelift.internal.launch;

import dev.bytelift.DeviceException;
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
        this(reason, isNews, null);
    }

    /** For something that plain Java throws {@code failure} for. */
    Refusal(String reason, BooleanSupplier isNews, Throwable failure) {
        super(reason, failure, false, false);
        this.isNews = isNews;
    }

    Refusal(Untranslatable cause) {
        this(cause.getMessage(), cause::claimWarning, cause);
    }

    /** Runs the launch in its place on the JVM. */
    public void runInstead(Runnable launch) {
        try {
            launch.run();
        } catch (NoClassDefFoundError e) {
            throw getCause() instanceof Untranslatable cause ? cause.asIfFirst(e) : e;
        }
    }

    /** What to throw when the launch may not go elsewhere: plain Java's own failure, if it has one for this cause. */
    public Throwable asFailure() {
        Throwable failure = getCause() instanceof Untranslatable cause ? cause.javaFailure() : getCause();
        return failure != null ? failure : new DeviceException(getMessage());
    }

    /** Returns true once for each kernel and kind of reason, so that a loop of launches gives one warning. */
    public boolean claimWarning() {
        return isNews.getAsBoolean();
    }
}
