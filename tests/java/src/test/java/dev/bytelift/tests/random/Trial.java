package dev.bytelift.tests.random;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.tests.random.Mismatch.Kind;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One program in one scene, on the device and on the JVM. */
final class Trial {
    /** @param source the OpenCL C that ran */
    record Outcome(boolean failed, String source) {
    }

    private final Function<Scene, RandomKernel> factory;
    private final Scene scene;
    private final boolean inGroups;
    private final RandomKernel device;
    private Throwable thrown;

    Trial(Function<Scene, RandomKernel> factory, Scene scene, boolean inGroups) {
        this.factory = factory;
        this.scene = scene;
        this.inGroups = inGroups;
        device = factory.apply(scene);
    }

    /** Throws a {@link Mismatch} unless both agree. */
    Outcome run() {
        RandomKernel jvm = factory.apply(scene);
        Oracle oracle = new Oracle(jvm, false);
        List<String> expectedLines = linesPrintedBy(() -> oracle.run(scene.passes(), inGroups));
        List<String> lines = linesPrintedBy(this::launch);
        // A kernel that can hand items over is refused if all other items are sure to fail.
        boolean isOnJvm = Device.jvm().equals(device.getLastDevice());
        if (thrown == null ? isOnJvm : FailedWorkItem.of(thrown).isEmpty()) {
            throw mismatch(Kind.DID_NOT_RUN, thrown == null ? "it ran on JVM threads" : thrown.toString());
        }
        if (thrown != null || !oracle.failures.isEmpty()) {
            compareExceptions(oracle, !isOnJvm && device.getOpenCLSource().contains("_registers"));
            checkLeftovers();
        } else {
            compareValues(jvm.stock.arrays);
            if (!lines.equals(expectedLines)) {
                throw mismatch(Kind.TEXT, "printed " + lines + ", not " + expectedLines);
            }
        }
        return new Outcome(thrown != null, isOnJvm ? "" : device.getOpenCLSource());
    }

    private void launch() {
        Object[] kept = device.stock.arrays.stream().filter(array -> scene.isInScope() && array.getClass().isArray()
                && array.getClass().getComponentType().isPrimitive()).toArray();
        DeviceScope scope = kept.length == 0 ? null : DeviceScope.keep(kept);
        try (scope) {
            device.execute(device.range(), scene.passes());
        } catch (RuntimeException | AssertionError | InternalError e) {
            thrown = e;
        }
    }

    private static List<String> linesPrintedBy(Runnable work) {
        PrintStream console = System.out;
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        System.setOut(new PrintStream(text, true, StandardCharsets.UTF_8));
        try {
            work.run();
        } finally {
            System.setOut(console);
        }
        return text.toString(StandardCharsets.UTF_8).lines().sorted().toList();
    }

    private void compareValues(List<Object> expectedArrays) {
        for (int number = 0; number < expectedArrays.size(); number++) {
            Object expected = expectedArrays.get(number);
            Object actual = device.stock.arrays.get(number);
            for (int at = 0; at < Stock.lengthOf(expected); at++) {
                if (Stock.bits(expected, at) != Stock.bits(actual, at)) {
                    throw mismatch(Kind.VALUE, describe(number, at) + ", not " + Stock.elementOf(expected, at));
                }
            }
        }
        if (device.own != RandomKernel.OWN_AT_START) {
            throw mismatch(Kind.VALUE, "an item's own field came back");
        }
    }

    private void compareExceptions(Oracle oracle, boolean hasSubroutines) {
        if (thrown == null) {
            Oracle.Item item = oracle.failures.keySet().iterator().next();
            throw mismatch(Kind.EXCEPTION, item + " did not throw " + describe(oracle.failures.get(item)));
        }
        FailedWorkItem failed = FailedWorkItem.of(thrown).orElseThrow();
        Oracle.Item item = new Oracle.Item(failed.getGlobalId(0), failed.getGlobalId(1), failed.getGlobalId(2));
        Throwable expected = failed.getPassId() == oracle.pass ? oracle.failures.get(item) : null;
        // A subroutine does not know its callers.
        boolean isCut = hasSubroutines && describe(expected).startsWith(
                describe(thrown).replaceFirst("]$", ","));
        if (!describe(thrown).equals(describe(expected)) && !isCut) {
            throw mismatch(Kind.EXCEPTION, item + " threw " + describe(thrown) + ", not " + describe(expected));
        }
    }

    /** After a failure, each element holds its old value or one that the JVM also stores there. */
    private void checkLeftovers() {
        List<Object> before = factory.apply(scene).stock.arrays;
        RandomKernel jvm = factory.apply(scene);
        Oracle oracle = new Oracle(jvm, true);
        linesPrintedBy(() -> oracle.run(scene.passes(), inGroups));
        for (int number = 0; number < before.size(); number++) {
            Object actual = device.stock.arrays.get(number);
            for (int at = 0; at < Stock.lengthOf(actual) && !device.stock.unordered.contains(actual); at++) {
                long bits = Stock.bits(actual, at);
                if (bits != Stock.bits(before.get(number), at)
                        && !oracle.writes.contains(new Oracle.Write(jvm.stock.arrays.get(number), at, bits))) {
                    throw mismatch(Kind.LEFTOVER, describe(number, at) + ", which no item stores there");
                }
            }
        }
    }

    private String describe(int number, int at) {
        Object array = device.stock.arrays.get(number);
        return "array " + number + " (" + array.getClass().getSimpleName() + ") at " + at + " is "
                + Stock.elementOf(array, at);
    }

    /** With the frames of the program's own code. */
    private static String describe(Throwable failure) {
        return failure == null ? "nothing" : failure + " "
                + Stream.of(failure.getSuppressed()).filter(each -> !(each instanceof FailedWorkItem)).toList()
                + " at " + Stream.of(failure.getStackTrace())
                .filter(frame -> frame.getClassName().matches("Program\\d+|.*\\.Things\\b.*"))
                .map(frame -> frame.getMethodName() + ":" + frame.getLineNumber()).toList();
    }

    private Mismatch mismatch(Kind kind, String detail) {
        String schedule = kind == Kind.DID_NOT_RUN ? "" : ", with " + Tally.scheduleIn(device.getOpenCLSource());
        return new Mismatch(kind, detail + ", in " + scene + schedule);
    }
}
