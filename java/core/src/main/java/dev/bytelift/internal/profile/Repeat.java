package dev.bytelift.internal.profile;

import java.util.Locale;

/**
 * Uploads of an array that Java had not changed since its last transfer.
 *
 * @param caller where the latest was asked for
 */
record Repeat(TransferHistory array, String description, int times, long bytes, String caller) {
    private static final int WORTH_A_HINT = 2;

    Repeat plus(Repeat later) {
        return new Repeat(array, description, times + later.times, bytes + later.bytes, later.caller);
    }

    boolean isWasteful() {
        return times >= WORTH_A_HINT;
    }

    String hint() {
        return String.format(Locale.ROOT, "%s went to the device %,d more times unchanged, %s in all, last at %s."
                + " Keep it there with DeviceScope.keep, and put it only when it has changed.", description,
                times, Sizes.of(bytes), caller);
    }
}
