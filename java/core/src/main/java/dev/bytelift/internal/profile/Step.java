package dev.bytelift.internal.profile;

import dev.bytelift.Profile;
import java.util.Locale;

/** The steps of a launch, in their order. */
enum Step {
    TRANSLATE, BUILD, UPLOAD, KERNEL, DOWNLOAD;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    long nanos(Span span) {
        if (span instanceof Span.Copy copy) {
            return this == (copy.isPut() ? UPLOAD : DOWNLOAD) ? copy.durationNanos() : 0;
        }
        Profile profile = ((Span.Launch) span).profile();
        return switch (this) {
            case TRANSLATE -> profile.translateNanos();
            case BUILD -> profile.buildNanos();
            case UPLOAD -> profile.uploadNanos();
            case KERNEL -> profile.kernelNanos();
            case DOWNLOAD -> profile.downloadNanos();
        };
    }
}
