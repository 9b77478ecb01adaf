package dev.bytelift.internal.profile;

import java.util.Locale;

/** Numbers of bytes, for people. */
public final class Sizes {
    private Sizes() {
    }

    public static String of(long bytes) {
        int power = Math.max(0, 63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return power == 0 ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
    }
}
