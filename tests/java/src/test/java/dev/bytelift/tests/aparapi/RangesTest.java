package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.aparapi.Kernel;
import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.Range;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import dev.bytelift.tests.host.Console;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RangesTest {
    /** Records the group size that each item saw. */
    static final class Sizes extends Kernel {
        int[] seen;

        Sizes(int count) {
            seen = new int[count];
        }

        @Override
        public void run() {
            seen[getGlobalId(1) * getGlobalSize(0) + getGlobalId(0)] += 1000 * getLocalSize(0) + getLocalSize(1);
        }

        void assertSaw(Range range) {
            assertEquals(Set.of(1000 * range.getLocalSize(0) + range.getLocalSize(1)),
                    Arrays.stream(seen).boxed().collect(Collectors.toSet()));
        }
    }

    static List<Device> devices() {
        return List.of(OpenCl.device(), JavaDevice.THREAD_POOL, JavaDevice.SEQUENTIAL);
    }

    @Test
    void rangesDescribeThemselves() {
        assertEquals("global:1000 local:(derived)250", Range.create(1000).toString());
        assertEquals("global:257 local:(derived)1", Range.create(257).toString());
        assertEquals("2D(global:100x30 local:(derived)25x10)", Range.create2D(100, 30).toString());
        assertEquals("3D(global:64x64x64 local:(derived)4x8x8)", Range.create3D(64, 64, 64).toString());
        assertEquals("3D(global:8x8x8 local:2x2x2)", Range.create3D(8, 8, 8, 2, 2, 2).toString());
        assertEquals(List.of(true, false), List.of(Range.create(10, 5).isValid(), Range.create(10, 3).isValid()));
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aGroupSizeThatWasReadHolds(Device device) {
        Range range = device.createRange2D(24, 10);
        int groups = range.getNumGroups(0);
        Sizes kernel = new Sizes(240);
        kernel.execute(range);
        kernel.assertSaw(range);
        assertEquals(groups, range.getNumGroups(0));
        assertEquals(device instanceof OpenCLDevice, kernel.isRunningCL());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void anOpenGroupSizeIsTheOneUsedWhenReadAfterwards(Device device) {
        Range range = device.createRange(6000);
        Sizes kernel = new Sizes(6000);
        kernel.execute(range);
        kernel.assertSaw(range);
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aKernelThatCountsOnTheUsualOpenSizeGetsIt(Device device) {
        Sizes kernel = new Sizes(1024);
        kernel.setExecutionMode(EXECUTION_MODE.valueOf(device.getType().name()));
        kernel.execute(1024);
        assertEquals(256_001, kernel.seen[1023]);
    }

    @Test
    void codeThatOnlyTheJvmRunsSeesTheReportedGroupToo() {
        int[] seen = new int[1024];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int id = getGlobalId();
                seen[id] = id == 300 && Thread.currentThread().isAlive() ? getLocalSize() : -1;
            }
        };
        Console.withFallback(() -> OpenCl.execute(kernel, 1024));
        assertEquals(256, seen[300]);
        assertEquals(-1, seen[301]);
    }

    @Test
    void sizesMayBeSetAfterCreation() {
        Range range = Range.create(7);
        range.setGlobalSize_0(96);
        range.setLocalSize_0(12);
        Sizes kernel = OpenCl.execute(new Sizes(96), range);
        assertEquals(12_001, kernel.seen[95]);
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aBadGroupSizeThrowsBeforeAnythingRuns(Device device) {
        Count kernel = new Count();
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(device.createRange(64, 7)));
        assertThrows(IllegalArgumentException.class, () -> kernel.execute(device.createRange(1 << 20, 1 << 20)));
        kernel.execute(device.createRange(0));
        kernel.assertVisits(0);
    }

    @Test
    void primeSizesRunEachItemOnce() {
        class Sized extends Count {
            @Override
            public void run() {
                visits[getGlobalId()] += getGlobalSize();
            }
        }
        for (int size : new int[] {2, 251, 100_003}) {
            Sized kernel = new Sized();
            kernel.visits = new int[size + 300];
            assertArrayEquals(IntStream.range(0, size + 300).map(i -> i < size ? size : 0).toArray(),
                    OpenCl.execute(kernel, size).visits);
        }
    }

    @Test
    void aDevicesLimitsMayBeLoweredButOverstatingThemIsHarmless() {
        OpenCLDevice device = OpenCl.device();
        int real = device.getMaxWorkGroupSize();
        int[] realItems = device.getMaxWorkItemSize();
        try {
            device.setMaxWorkGroupSize(8);
            assertEquals(8001, OpenCl.execute(new Sizes(64), device.createRange(64)).seen[0]);
            device.setMaxWorkGroupSize(4 * real);
            device.setMaxWorkItemSize(new int[] {4 * real, 4 * real, 4 * real});
            Range range = device.createRange(4 * real);
            OpenCl.execute(new Sizes(4 * real), range).assertSaw(range);
        } finally {
            device.setMaxWorkGroupSize(real);
            device.setMaxWorkItemSize(realItems);
        }
    }
}
