package dev.bytelift.internal.launch;

import dev.bytelift.Range;
import java.util.function.Supplier;

/** How a caller wants one launch run, beside its code, range and device. */
public final class LaunchOptions {
    /** What becomes of a launch whose group size the kernel does not allow. */
    public enum BadGroup { THROW, REPLACE, REFUSE }

    private static final LaunchOptions FIRST_DEVICE = new LaunchOptions(BadGroup.THROW, null, null, null);
    private static final LaunchOptions SUBSTITUTE = new LaunchOptions(BadGroup.REFUSE, null, null, null);

    final BadGroup badGroup;
    /** Null unless the code is OpenCL C, which takes the place of a translation of the receiver. */
    final Call handWritten;
    /** Null unless the code is a built-in algorithm's. */
    final ArrayRoles builtIn;
    /** Null, or the range to run instead if the code turns out to use its group. */
    final Supplier<Range> groupedRange;

    private LaunchOptions(BadGroup badGroup, Call handWritten, ArrayRoles builtIn, Supplier<Range> groupedRange) {
        this.badGroup = badGroup;
        this.handWritten = handWritten;
        this.builtIn = builtIn;
        this.groupedRange = groupedRange;
    }

    /** For the user's Java. A bad group size is the user's error only on the device that was asked for. */
    public static LaunchOptions ofUserCode(boolean isSubstituteDevice) {
        return isSubstituteDevice ? SUBSTITUTE : FIRST_DEVICE;
    }

    /** For the drop-in, whose ranges have a default group size that only some kernels depend on. */
    public static LaunchOptions preferring(Supplier<Range> groupedRange) {
        return new LaunchOptions(BadGroup.REPLACE, null, null, groupedRange);
    }

    public static LaunchOptions ofBuiltIn(ArrayRoles roles) {
        return new LaunchOptions(BadGroup.REFUSE, null, roles, null);
    }

    static LaunchOptions ofHandWritten(Call call, BadGroup badGroup) {
        return new LaunchOptions(badGroup, call, null, null);
    }
}
