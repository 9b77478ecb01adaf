package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import dev.bytelift.tests.runtime.Kernels.Mark;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A group size from the user is validated, and one left open always works. */
class GroupSizeTest {
    private final Device device = Device.getDefault();

    static int[] suggestionIn(String message) {
        Matcher suggestion = Pattern.compile("; ([0-9x]+) would work").matcher(message);
        assertTrue(suggestion.find(), message);
        return Arrays.stream(suggestion.group(1).split("x")).mapToInt(Integer::parseInt).toArray();
    }

    @Test
    void aGroupMustDivideTheRange() {
        String message =
                assertThrows(IllegalArgumentException.class, () -> Range.create2D(100, 64, 16, 16)).getMessage();
        assertContains(message, "16x16", "does not divide", "100x64");
        assertArrayEquals(new int[] {10, 16}, suggestionIn(message));
        assertThrows(IllegalArgumentException.class, () -> Range.create(8, 0));
        assertThrows(IllegalArgumentException.class, () -> Range.create(-1));
    }

    @Test
    void aRangeIsAValue() {
        Range range = Range.create2D(8, 6, 4, 3);
        assertEquals(Range.create2D(8, 6, 4, 3), range);
        assertNotEquals(range, range.on(device));
        assertEquals("8x6 in groups of 4x3", range.toString());
        assertEquals(List.of(2, 6, 1, 3, 1), List.of(range.getDims(), range.getGlobalSize(1), range.getGlobalSize(2),
                range.getLocalSize(1), range.getLocalSize(2)));
        assertEquals(0, Range.create(8).getLocalSize(0));
    }

    @Test
    void aGroupAboveTheDevicesLimitIsRejectedWithOneThatWorks() {
        int asked = 2 * device.getMaxWorkGroupSize();
        Mark kernel = new Mark(asked);
        String message = assertThrows(IllegalArgumentException.class, () -> kernel.execute(Range.create(asked, asked)))
                .getMessage();
        assertContains(message, "group size of " + asked, "limit of " + asked / 2);
        assertFilled(0, kernel.visits);
        int suggested = suggestionIn(message)[0];
        kernel.execute(Range.create(asked, suggested));
        assertFilled(1, kernel.visits);
        assertEquals(suggested, kernel.getLastProfile().localSize(0));
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "1000003, 1, 1", "1009, 13, 1", "3, 70001, 1", "1, 1, 600011", "17, 19, 23"})
    void anOpenRangeVisitsEachPointOnce(int width, int height, int depth) {
        Mark kernel = new Mark(width * height * depth);
        kernel.execute(Range.create3D(width, height, depth));
        assertFilled(1, kernel.visits);
    }

    @Test
    void aPrimeRangeGetsTheGroupOfItsRoundNeighbour() {
        Increment kernel = new Increment(new int[1 << 20]);
        int round = kernel.execute(1 << 20).getLastProfile().localSize(0);
        assertEquals(round, kernel.execute(1_000_003).getLastProfile().localSize(0));
        assertTrue(round > 1);
    }

    @Test
    void aKernelThatSeesItsGroupIsNeverPadded() {
        int[] sizes = new int[1009];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                sizes[getGroupId() * getLocalSize() + getLocalId()] = getNumGroups() * getLocalSize();
            }
        };
        kernel.execute(sizes.length);
        assertFilled(sizes.length, sizes);
    }

    @Test
    void emptyLaunchesRunNothing() {
        Mark kernel = new Mark(4);
        kernel.execute(0).execute(4, 0).execute(Range.create2D(4, 0)).executeAsync(0).join();
        assertFilled(0, kernel.visits);
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(4, -1));
    }

    @Test
    void tooMuchLocalMemoryIsRefusedBeforeTheDriverSeesIt() {
        int length = (int) (device.getLocalMemSize() / Integer.BYTES) + 1;
        int[] out = new int[8];
        Kernel kernel = new Kernel() {
            @Local
            private final int[] shared = new int[length];

            @Override
            public void run() {
                shared[getLocalId()] = 1;
                localBarrier();
                out[getGlobalId()] = shared[0];
            }
        };
        assertContains(assertThrows(DeviceException.class, () -> kernel.execute(Range.create(8, 8))).getMessage(),
                "local memory", "limit of " + device.getLocalMemSize());
    }

    @Test
    void privateMemoryLimitsTheGroupOfACpu() {
        int size = device.getMaxWorkGroupSize();
        int[] out = new int[size];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int[] scratch = new int[4096];
                scratch[getGlobalId() % 4096] = 7;
                localBarrier();
                out[getGlobalId()] += scratch[(getGlobalId() + out[getGlobalId()]) % 4096];
            }
        };
        kernel.execute(size);
        assertFilled(7, out);
        assumeTrue(device.getType() == Device.Type.CPU && size >= 4096, "only a CPU keeps a group on one stack");
        assertContains(assertThrows(IllegalArgumentException.class, () -> kernel.execute(Range.create(size, size)))
                .getMessage(), "private memory", "would work");
    }
}
