package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Launches choose their own group size and variant, remember the choice, and do not wait for builds. */
@Tag("once")
class TuningTest {
    private static final int SIZE = 1 << 18;
    private static final String LAUNCH = "layer: launch in groups of ";

    @TempDir
    private Path cache;

    private ChildJvm child() {
        return new ChildJvm(Repeated.class).layer("playGpu=1,bestGroup=64,showLaunches=1")
                .with("-Dbytelift.cache=" + cache, "-Dbytelift.log=info");
    }

    private String launch(String... arguments) {
        return child().run(arguments);
    }

    static final class Repeated {
        public static void main(String[] arguments) {
            Increment kernel = new Increment(new int[SIZE]);
            Range range = arguments.length > 1
                    ? Range.create(SIZE, Integer.parseInt(arguments[1])) : Range.create(SIZE);
            int launches = 0;
            do {
                assertOnDevice(kernel.execute(range));
                assertFilled(++launches, kernel.data);
            } while (launches < Integer.parseInt(arguments[0]) && kernel.getLastProfile().isTuning());
            kernel.execute(range);
            System.err.println("made " + (launches + 1) + " launches, the last in groups of "
                    + kernel.getLastProfile().localSize(0) + (kernel.getLastProfile().isTuning() ? ", tuning" : "."));
        }
    }

    @Test
    void theFastestGroupIsFoundLoggedAndRemembered() {
        String oneShot = launch("2");
        List<String> launches = oneShot.lines().filter(line -> line.startsWith(LAUNCH)).toList();
        assertEquals(Collections.nCopies(3, launches.get(0)), launches);
        assertNotEquals(LAUNCH + 64, launches.get(0));
        assertContains(oneShot, "the cost model's way", ", tuning");

        String tuned = launch("2000");
        assertContains(tuned, "made " + ChildJvm.count(tuned, LAUNCH) + " launches, the last in groups of 64.",
                "and wins. Groups of 64", "the fastest of the ways that were timed");

        String later = launch("2000");
        assertEquals(2, ChildJvm.count(later, LAUNCH + 64), later);
        assertContains(later, "made 2 launches", "an earlier process");

        // Threads that run several items each are grouped as their schedule needs.
        String given = child().with("-Dbytelift.tiling=false").run("12", "128");
        assertEquals(ChildJvm.count(given, LAUNCH), ChildJvm.count(given, LAUNCH + 128), given);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wait", "return", "exit", "halt"})
    void aBetterVariantIsBuiltInTheBackground(String ending) {
        String output = new ChildJvm(Improving.class).layer("buildMillis=1500")
                .with("-Dbytelift.cache=off").run(ending);
        assertTrue(output.indexOf("launches went on") < output.indexOf("slow build ends"), output);
        assertContains(output, "launches went on", "slow build ends");
    }

    /** The first launch fails, so its variant has a check that the later ones do not need. */
    static final class Improving {
        public static void main(String[] arguments) throws InterruptedException {
            Increment kernel = new Increment(new int[200]);
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(201));
            String checked = kernel.getOpenCLSource();
            Arrays.fill(kernel.data, 0);
            int launches = 0;
            while (launches < 5 || arguments[0].equals("wait") && kernel.getOpenCLSource().equals(checked)) {
                assertEquals(0, kernel.execute(200).getLastProfile().buildNanos());
                assertFilled(++launches, kernel.data);
                Thread.sleep(100);
                if (launches == 5) {
                    System.err.println("launches went on");
                }
            }
            if (arguments[0].equals("exit")) {
                System.exit(0);
            } else if (arguments[0].equals("halt")) {
                Runtime.getRuntime().halt(0);
            }
        }
    }
}
