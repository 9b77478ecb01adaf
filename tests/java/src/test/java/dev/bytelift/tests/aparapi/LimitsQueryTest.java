package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.exception.QueryFailedException;
import dev.bytelift.Unchecked;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The program that a query builds is also the one that runs, so it needs the driver's workarounds. */
class LimitsQueryTest {
    @Unchecked
    private static final class Rounds extends Kernel {
        final int[] input = {1};
        final int[] output = new int[64];

        @Override
        public void run() {
            int i = (getGlobalId(2) * 4 + getGlobalId(1)) * 4 + getGlobalId(0);
            output[i] += 1;
            for (int round = 0; round < (input[0] & 3) + getGroupId() - 1; round++) {
                globalBarrier();
                output[i] += 10;
            }
            output[i] += 100;
        }
    }

    @Test
    void aQueryBeforeTheFirstLaunchChangesNoResult() throws QueryFailedException {
        Rounds kernel = new Rounds();
        Device device = Device.best();
        assertTrue(kernel.getKernelMaxWorkGroupSize(device) >= 4);
        kernel.execute(Range.create3D(device, 4, 4, 4, 1, 4, 1));
        assertTrue(kernel.isRunningCL());
        assertEquals(device, kernel.getTargetDevice());
        assertArrayEquals(IntStream.range(0, 64).map(i -> 101 + 10 * (i % 4)).toArray(), kernel.output);
    }
}
