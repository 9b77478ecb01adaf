package dev.bytelift.internal.profile;

import dev.bytelift.Profile;
import dev.bytelift.Profiler;
import dev.bytelift.Transfers;

/** Something that took time on a thread's behalf. */
sealed interface Span {
    String name();

    Origin origin();

    long startNanos();

    long durationNanos();

    Transfers transfers();

    record Launch(String kernel, Origin origin, long startNanos, long durationNanos, long items, int passes,
            Profile profile) implements Span, Profiler.Launch {
        @Override
        public String name() {
            return kernel;
        }

        @Override
        public String caller() {
            return origin.caller();
        }

        @Override
        public Transfers transfers() {
            return profile.transfers();
        }
    }

    /** A put, or a get, which the end of a scope also is. */
    record Copy(Origin origin, long startNanos, long durationNanos, Transfers transfers) implements Span {
        boolean isPut() {
            return transfers.uploadedBytes() > 0;
        }

        @Override
        public String name() {
            return isPut() ? "put" : "get";
        }
    }
}
