package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Kernel;
import dev.bytelift.Transfers;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Only the bytes that a launch needs move. The arrays are small, so that no device works on them in place. */
class ImplicitTransferTest {
    private static final int N = 1000;
    private static final int BYTES = N * Integer.BYTES;

    @Test
    void inputsGoUpAndOutputsComeDownOnEachLaunch() {
        Add kernel = new Add(filled(N, 1), new int[N], 1);
        assertMoved(BYTES, BYTES, () -> kernel.execute(N));
        assertFilled(2, kernel.out);
        Arrays.fill(kernel.in, 7);
        assertMoved(BYTES, BYTES, () -> kernel.execute(N));
        assertFilled(8, kernel.out);
        assertEquals(new Transfers(BYTES, BYTES), kernel.getLastProfile().transfers());
        assertEquals(new Transfers(2 * BYTES, 2 * BYTES), kernel.getTransfers());
    }

    @Test
    void aWindowOfAnArrayMovesAlone() {
        Increment kernel = new Increment(filled(N, 5));
        kernel.first = 300;
        assertMoved(400, 400, () -> kernel.execute(100));
        assertArrayEquals(IntStream.range(0, N).map(i -> i >= 300 && i < 400 ? 6 : 5).toArray(), kernel.data);
    }

    @Test
    void aWriteThatMayNotHappenKeepsTheOldValue() {
        int[] in = IntStream.range(0, N).toArray();
        int[] out = filled(N, -1);
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                if (in[i] % 3 == 0) {
                    out[i] = i;
                }
            }
        };
        assertMoved(2 * BYTES, BYTES, () -> kernel.execute(N));
        assertArrayEquals(IntStream.range(0, N).map(i -> i % 3 == 0 ? i : -1).toArray(), out);
    }

    @Test
    void aFailingLaunchLeavesOldOrWrittenValues() {
        Add kernel = new Add(filled(N / 2, 1), filled(N, -1), 1);
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(N));
        assertTrue(Arrays.stream(kernel.out, 0, N / 2).allMatch(value -> value == -1 || value == 2));
        assertFilled(-1, Arrays.copyOfRange(kernel.out, N / 2, N));
        kernel.execute(N / 2);
        assertFilled(2, Arrays.copyOf(kernel.out, N / 2));
    }

    @Test
    void passesMoveDataOnce() {
        Increment kernel = new Increment(new int[N]);
        assertMoved(BYTES, BYTES, () -> kernel.execute(N, 500));
        assertFilled(500, kernel.data);
        assertEquals(500, kernel.getCompletedPasses());
    }

    @Test
    void anArrayInTwoFieldsMovesOnce() {
        int[] data = filled(N, 1);
        assertMoved(BYTES, BYTES, () -> new Add(data, data, 1).execute(N));
        assertFilled(2, data);
    }

    @Test
    void nullAndEmptyArraysMoveNothing() {
        int[] out = new int[N];
        int[] empty = {};
        int[] absent = null;
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int sum = absent == null ? 3 : absent[0];
                for (int value : empty) {
                    sum += value;
                }
                out[getGlobalId()] = sum;
            }
        };
        kernel.execute(N);
        assertFilled(3, out);
        kernel.setExplicit(true);
        assertMoved(0, 0, () -> kernel.put(empty).get(empty));
        Arrays.fill(out, 0);
        kernel.execute(N).get(out);
        assertFilled(3, out);
    }

    @Test
    void largeArraysStayRightWhileTheirWayOfTravellingChanges() {
        int size = 3_000_001;
        Add kernel = new Add(IntStream.range(0, size).toArray(), new int[size], 1);
        for (int launch = 0; launch < 8; launch++) {
            kernel.in[launch * 1000] = -launch;
            kernel.execute(size);
            assertTrue(IntStream.range(0, size).allMatch(i -> kernel.out[i] == kernel.in[i] + 1));
        }
    }
}
