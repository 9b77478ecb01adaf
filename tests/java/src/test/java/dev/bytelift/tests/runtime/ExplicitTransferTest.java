package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.filled;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** In explicit mode an array is one memory on the device, and only put and get move it. */
class ExplicitTransferTest {
    private static final int N = 1000;
    private static final int BYTES = N * Integer.BYTES;

    private final int[] a = filled(N, 1);
    private final int[] b = new int[N];
    private final int[] c = new int[N];

    @Test
    void dataStaysOnTheDeviceUntilItIsFetched() {
        Increment kernel = new Increment(a).explicit();
        assertMoved(BYTES, 0, () -> kernel.execute(N).execute(N));
        assertFilled(1, a);
        assertMoved(0, BYTES, () -> kernel.get(a).get(a));
        assertFilled(3, a);
        assertEquals(new Transfers(BYTES, BYTES), kernel.getTransfers());
    }

    @Test
    void changesOnTheHostCountOnlyAfterAPut() {
        Add kernel = new Add(a, b, 1).explicit();
        assertMoved(BYTES, 0, () -> kernel.put(a));
        Arrays.fill(a, 10);
        assertMoved(0, BYTES, () -> kernel.execute(N).get(a).get(b));
        assertFilled(2, b);
        kernel.put(a).execute(N).get(b);
        assertFilled(11, b);
    }

    @Test
    void aPutReplacesUnfetchedResults() {
        Increment kernel = new Increment(a).explicit();
        kernel.execute(N);
        Arrays.fill(a, 50);
        kernel.put(a).execute(N).get(a);
        assertFilled(51, a);
    }

    @Test
    void rangesMoveAlone() {
        Increment kernel = new Increment(a).explicit();
        kernel.execute(N);
        Arrays.fill(a, 50);
        assertMoved(40, 0, () -> kernel.put(a, 100, 10));
        kernel.execute(N);
        assertMoved(0, 80, () -> kernel.get(a, 95, 20));
        assertArrayEquals(new int[] {50, 3, 51, 51, 3, 50}, new int[] {a[94], a[95], a[100], a[109], a[114], a[115]});
        assertMoved(0, BYTES - 80, () -> kernel.get(a));
    }

    @Test
    void aRangeThatWasNeverUploadedGoesUpWhenItIsNeeded() {
        Increment kernel = new Increment(a).explicit();
        assertMoved(BYTES / 2, 0, () -> kernel.execute(N / 2));
        assertMoved(BYTES / 2, BYTES, () -> kernel.execute(N).get(a));
        assertArrayEquals(IntStream.range(0, N).map(i -> i < N / 2 ? 3 : 2).toArray(), a);
    }

    @Test
    void kernelsOfDifferentClassesShareAnArray() {
        Add first = new Add(a, b, 1).explicit();
        Increment second = new Increment(b).explicit();
        Add third = new Add(b, c, 1).explicit();
        assertMoved(BYTES, BYTES, () -> {
            first.execute(N);
            second.execute(N);
            third.execute(N);
            first.get(c);
        });
        assertFilled(4, c);
        assertFilled(0, b);
    }

    @Test
    void aKernelsFirstUseUploadsWhatAnotherLeftBehind() {
        new Add(a, b, 1).explicit().execute(N);
        Arrays.fill(a, 10);
        new Add(a, c, 1).explicit().execute(N).get(c);
        assertFilled(11, c);
    }

    @Test
    void aLaunchThatWasRejectedIsNoFirstUse() {
        new Add(a, b, 1).explicit().execute(N);
        Add kernel = new Add(a, c, 1).explicit();
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(Range.create(1 << 20, 1 << 20)));
        Arrays.fill(a, 10);
        kernel.execute(N).get(c);
        assertFilled(11, c);
    }

    @Test
    void anImplicitLaunchUsesUnfetchedResultsAndBringsThemDown() {
        new Add(a, b, 1).explicit().execute(N);
        assertMoved(0, BYTES + BYTES / 2, () -> new Add(b, c, 1).execute(N / 2));
        assertFilled(2, b);
        assertEquals(3, c[0]);
    }

    @Test
    void anExplicitKernelSeesAnImplicitOnesWrites() {
        Increment explicit = new Increment(a).explicit();
        explicit.execute(N).get(a);
        new Increment(a).execute(N);
        assertMoved(0, BYTES, () -> explicit.execute(N).get(a));
        assertFilled(4, a);
    }

    @Test
    void swappingFieldsSwapsBuffers() {
        Add kernel = new Add(a, b, 1).explicit();
        assertMoved(BYTES, 0, () -> {
            for (int round = 0; round < 10; round++) {
                kernel.execute(N);
                int[] written = kernel.out;
                kernel.out = kernel.in;
                kernel.in = written;
            }
        });
        kernel.get(a);
        assertFilled(11, a);
    }

    @Test
    void resultsOutliveTheirKernelAndTheCollector() {
        try (Increment kernel = new Increment(a).explicit()) {
            kernel.execute(N);
        }
        System.gc();
        new Increment(a).explicit().execute(N).get(a);
        assertFilled(3, a);
    }

    @Test
    void resultsReachAnotherThread() throws Exception {
        Increment kernel = new Increment(a).explicit();
        onThreads(1, thread -> kernel.execute(N));
        onThreads(1, thread -> new Add(a, b, 0).explicit().execute(N));
        kernel.get(b);
        assertFilled(2, b);
    }

    @Test
    void resultsReachAnotherDevice() {
        assumeTrue(Device.all().size() > 1, "needs two devices");
        Increment kernel = new Increment(a).explicit();
        for (int round = 0; round < 4; round++) {
            Device device = Device.all().get(round % 2);
            kernel.execute(Range.create(round == 2 ? N / 2 : N).on(device));
            assertSame(device, kernel.getLastDevice());
        }
        assertFilled(1, a);
        kernel.get(a);
        assertArrayEquals(IntStream.range(0, N).map(i -> i < N / 2 ? 5 : 4).toArray(), a);
    }

    @Test
    void jvmThreadsSeeUnfetchedResultsAndTheDeviceSeesTheirs() {
        Increment kernel = new Increment(a).explicit();
        Increment bystander = new Increment(b).explicit();
        kernel.execute(N);
        bystander.execute(N);
        new Increment(a).execute(Range.create(N).on(Device.jvm()));
        assertFilled(3, a);
        assertFilled(0, b);
        kernel.execute(N).get(a);
        assertFilled(4, a);
    }

    @Test
    void jvmThreadsFindResultsBehindCollectionsAndStaticFields() {
        Map<String, List<int[]>> holder = Map.of("a", List.of(a));
        int[] seen = new int[2];
        new Increment(a).explicit().execute(N);
        Kernel throughStatic = new Kernel() {
            @Override
            public void run() {
                Shared.DATA[getGlobalId()] = 9;
            }
        };
        throughStatic.setExplicit(true);
        throughStatic.execute(N);
        new Reader(holder, seen).execute(Range.create(1).on(Device.jvm()));
        assertArrayEquals(new int[] {2, 9}, seen);
    }

    @Test
    void badArgumentsAreNamed() {
        Increment kernel = new Increment(a).explicit();
        assertThrows(NullPointerException.class, () -> kernel.put(null));
        assertContains(assertThrows(IllegalArgumentException.class, () -> kernel.get("text")).getMessage(), "String");
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.put(IntBuffer.allocate(4), 2, 3));
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.put(a, N - 1, 2));
        assertThrows(IndexOutOfBoundsException.class, () -> kernel.get(a, -1, 1));
    }

    private static final class Shared {
        static final int[] DATA = new int[N];
    }

    private static final class Reader extends Kernel {
        private final Map<String, List<int[]>> holder;
        private final int[] seen;

        Reader(Map<String, List<int[]>> holder, int[] seen) {
            this.holder = holder;
            this.seen = seen;
        }

        @Override
        public void run() {
            seen[0] = holder.get("a").get(0)[0];
            seen[1] = Shared.DATA[0];
        }
    }
}
