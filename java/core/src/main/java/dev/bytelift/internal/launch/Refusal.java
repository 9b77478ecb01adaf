package dev.bytelift.internal.launch;

import dev.bytelift.DeviceException;
import dev.bytelift.internal.host.Untranslatable;
import java.util.function.BooleanSupplier;

/** Says why a launch cannot run on a device. Nothing has run, so it may be tried elsewhere. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient BooleanSupplier isFirstReport;
    private boolean isAboutGroupSize;

    /** Native code calls this. */
    Refusal(String reason) {
        this(reason, () -> true);
    }

    Refusal(String reason, BooleanSupplier isFirstReport) {
        this(reason, isFirstReport, null);
    }

    /** For something that plain Java throws {@code failure} for. */
    Refusal(String reason, BooleanSupplier isFirstReport, Throwable failure) {
        super(reason, failure, false, false);
        this.isFirstReport = isFirstReport;
    }

    Refusal(Untranslatable cause) {
        this(cause.getMessage(), cause::claimWarning, cause);
    }

    /** Whether the cause lies in the code or its data, and not in the device. */
    boolean holdsForAllDevices() {
        return getCause() != null;
    }

    /** Whether a kernel with other groups might run. */
    public boolean isAboutGroupSize() {
        return isAboutGroupSize;
    }

    Refusal aboutGroupSize() {
        isAboutGroupSize = true;
        return this;
    }

    /** For an error of the launch on the JVM that took this one's place. */
    Error asIfFirst(NoClassDefFoundError error) {
        return getCause() instanceof Untranslatable cause ? cause.asIfFirst(error) : error;
    }

    /** What to throw when the launch may not go elsewhere: plain Java's own failure, if it has one for this cause. */
    public Throwable asFailure() {
        Throwable failure = getCause() instanceof Untranslatable cause ? cause.javaFailure() : getCause();
        return failure != null ? failure : new DeviceException(getMessage());
    }

    /** Returns true once for each kernel and kind of reason, so that a loop of launches gives one warning. */
    public boolean claimWarning() {
        return isFirstReport.getAsBoolean();
    }
}
