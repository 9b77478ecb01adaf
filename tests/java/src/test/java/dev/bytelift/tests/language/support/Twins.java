package dev.bytelift.tests.language.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.FailedWorkItem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Two equal probes. One is launched on the device, and the other's items are called in a plain loop. */
public final class Twins<P extends Probe> {
    private static final long UNWRITTEN = 0x5a5a5a5a5a5a5a5aL;

    private final P device;
    private final P jvm;

    private Twins(Supplier<P> factory) {
        device = factory.get();
        jvm = factory.get();
    }

    public static <P extends Probe> Twins<P> of(Supplier<P> factory) {
        return new Twins<>(factory);
    }

    public static void agree(int items, Supplier<Probe> factory) {
        of(factory).agree(items);
    }

    public Twins<P> change(Consumer<? super P> change) {
        change.accept(device);
        change.accept(jvm);
        return this;
    }

    /** The OpenCL C of the last launch. */
    public String source() {
        return device.getOpenCLSource();
    }

    /** Both succeed, report the same values and leave the same data behind. */
    public Twins<P> agree(int items) {
        Snapshot before = prepare(items);
        for (int i = 0; i < items; i++) {
            jvm.start(i);
            assertTrue(jvm.next <= (i + 1) * Probe.SLOTS, "the probe reports too many values");
        }
        Snapshot expected = Snapshot.of(jvm);
        assertFalse(expected.firstDifference(before, before).isEmpty(), "the probe has no effect");
        device.execute(items);
        Devices.assertRanOnDevice(device);
        compareResults();
        assertEquals("", Snapshot.of(device).firstDifference(expected, expected));
        return this;
    }

    /** Runs only the device's probe. */
    public void launch(int items) {
        prepare(items);
        device.execute(items);
    }

    /** Some items throw. The device throws what the JVM does for the item that it names. Returns that. */
    public Throwable failAlike(int items) {
        Snapshot before = prepare(items);
        Map<Integer, Throwable> failures = new HashMap<>();
        for (int i = 0; i < items; i++) {
            try {
                jvm.start(i);
            } catch (RuntimeException | Error e) {
                failures.put(i, e);
            }
        }
        assertFalse(failures.isEmpty(), "no item fails on the JVM");
        Throwable actual = assertThrows(Throwable.class, () -> device.execute(items), failures.values()::toString);
        int item = FailedWorkItem.of(actual).orElseThrow(() -> new AssertionError(actual)).getGlobalId();
        Throwable expected = failures.get(item);
        assertNotNull(expected, () -> "item " + item + " does not fail on the JVM, yet threw " + actual);
        assertEquals(describe(expected), describe(actual));
        assertEquals(ownFrames(expected), ownFrames(actual));
        Devices.assertRanOnDevice(device);
        assertEquals("", Snapshot.of(device).firstDifference(Snapshot.of(jvm), before));
        return actual;
    }

    /** For a probe that may or may not throw, and writes nothing but what it reports. */
    public void behaveAlike(int items) {
        prepare(items);
        try {
            for (int i = 0; i < items; i++) {
                jvm.start(i);
            }
        } catch (RuntimeException e) {
            failAlike(items);
            return;
        }
        agree(items);
    }

    private Snapshot prepare(int items) {
        for (Probe probe : List.of(device, jvm)) {
            probe.results = new long[items * Probe.SLOTS];
            Arrays.fill(probe.results, UNWRITTEN);
        }
        return Snapshot.of(device);
    }

    private void compareResults() {
        long[] expected = jvm.results;
        int at = Arrays.mismatch(expected, device.results);
        if (at >= 0) {
            throw new AssertionError(String.format("item %d, value %d, from %s: expected %d (%#x) but was %d (%#x)",
                    at / Probe.SLOTS, at % Probe.SLOTS, origin(at), expected[at], expected[at], device.results[at],
                    device.results[at]));
        }
    }

    /** Finds the line that reports a value by running its item again with no room for it. */
    private String origin(int slot) {
        jvm.results = new long[slot];
        try {
            jvm.start(slot / Probe.SLOTS);
            return "no line";
        } catch (ArrayIndexOutOfBoundsException e) {
            return ownFrames(e).toString();
        }
    }

    private static String describe(Throwable failure) {
        return failure + (failure.getCause() == null ? "" : ", caused by " + failure.getCause())
                + Arrays.stream(failure.getSuppressed()).filter(each -> !(each instanceof FailedWorkItem))
                        .map(Twins::describe).toList();
    }

    /** The frames of the probe's own code, without the JDK's above them and the launcher's below. */
    private static List<String> ownFrames(Throwable failure) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (frame.getClassName().equals(Probe.class.getName())) {
                if (frame.getMethodName().equals("start")) {
                    break;
                }
            } else if (!frame.getClassName().matches("(java|jdk)\\..*")) {
                frames.add(frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
            }
        }
        return frames;
    }
}
