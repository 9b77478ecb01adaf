package dev.bytelift.internal.profile;

import dev.bytelift.Profile;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.internal.host.Delegating;
import dev.bytelift.internal.host.Lambdas;

/** Follows one launch or copy while profiling is on, and tells the listeners when it ends. */
public final class Watch {
    private final Origin origin = Origin.here();
    private final FlightEvents flight = Profiling.isFlightRecorderUp() ? new FlightEvents() : null;
    private final boolean watchesArrays = Profiling.watchesArrays();
    private long start = System.nanoTime();

    public boolean watchesArrays() {
        return watchesArrays;
    }

    /** Takes the fingerprint of arrays that may be about to go up. Null if they are not worth following. */
    public Contents inspect(Object[] arrays, String name) {
        long before = System.nanoTime();
        Contents contents = watchesArrays ? Contents.of(arrays, name) : null;
        start += System.nanoTime() - before;
        return contents;
    }

    public void launched(Object receiver, Range range, int passes, Profile profile) {
        long items = (long) range.getGlobalSize(0) * range.getGlobalSize(1) * range.getGlobalSize(2);
        Span.Launch launch = new Span.Launch(nameOf(receiver), origin, start, System.nanoTime() - start, items, passes,
                profile);
        if (flight != null) {
            flight.commit(launch);
        }
        Profiling.recordings().forEach(recording -> recording.add(launch));
    }

    public void put(Object[] arrays, long bytes) {
        if (bytes > 0) {
            copied(new Transfers(bytes, 0));
            uploaded(inspect(arrays, ""), bytes);
        }
    }

    public void got(Object[] arrays, long bytes) {
        if (bytes > 0) {
            copied(new Transfers(0, bytes));
            downloaded(arrays, bytes);
        }
    }

    /** {@code contents} is what {@link #inspect} gave. */
    public void uploaded(Contents contents, long bytes) {
        if (contents == null || bytes == 0) {
            return;
        }
        TransferHistory history = TransferHistory.of(contents);
        long repeated = history.add(contents, bytes);
        if (repeated > 0) {
            Repeat repeat = new Repeat(history, contents.describe(), 1, repeated, origin.caller());
            if (flight != null) {
                flight.commit(repeat);
            }
            Profiling.recordings().forEach(recording -> recording.add(repeat));
        }
    }

    /** Results have come down, at most this many bytes of them. */
    public void downloaded(Object[] arrays, long bytes) {
        Contents contents = watchesArrays ? Contents.of(arrays, "") : null;
        if (contents != null) {
            TransferHistory.of(contents).add(contents, Math.min(bytes, contents.bytes()));
        }
    }

    /** The device holds results that the arrays do not, so sending them again has an effect. */
    public void changedOnDevice(Object[] arrays) {
        if (watchesArrays && arrays.length > 0) {
            TransferHistory.forgetContents(arrays[0]);
        }
    }

    private void copied(Transfers transfers) {
        Span.Copy copy = new Span.Copy(origin, start, System.nanoTime() - start, transfers);
        if (flight != null) {
            flight.commit(copy);
        }
        Profiling.recordings().forEach(recording -> recording.add(copy));
    }

    /** Whether the kernel is one of Bytelift's own, whose names mean nothing to the user. */
    public static boolean isBuiltIn(Object receiver) {
        return classOf(receiver).getName().startsWith("dev.bytelift.internal.");
    }

    private static Class<?> classOf(Object receiver) {
        return receiver instanceof Delegating loop ? loop.delegateClass() : receiver.getClass();
    }

    private String nameOf(Object receiver) {
        if (isBuiltIn(receiver) && !origin.callee().isEmpty()) {
            return origin.callee();
        }
        String lambda = Lambdas.describe(receiver);
        String name = classOf(receiver).getName();
        return lambda != null ? lambda : name.substring(name.lastIndexOf('.') + 1);
    }
}
