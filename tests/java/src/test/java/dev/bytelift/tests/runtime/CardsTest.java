package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.aparapi.device.OpenCLDevice;
import dev.bytelift.Device;
import dev.bytelift.Parallel;
import dev.bytelift.internal.launch.DeviceRanking;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which of several GPUs is the best, and what is done only for some makers' cards. */
@Tag("once")
class CardsTest {
    /** {@code traits} has a word for each thing that the device has or is. */
    private record Shown(String name, int platform, int units, String busId, String traits) {
        DeviceFacts at(int index) {
            return new DeviceFacts(index, has("cpu") ? Device.Type.CPU : Device.Type.GPU, name, "maker", "", platform,
                    "", has("mesa") ? "Mesa" : "maker", "", units, 1000, 256, new int[3], 0, 0, 0, 0, has("integrated"),
                    has("denormals"), has("division"), has("doubles"), has("atomics"), busId, "");
        }

        private boolean has(String trait) {
            return traits.contains(trait);
        }
    }

    private static final String EXACT = "denormals division doubles atomics";
    private static final Shown CPU = new Shown("CPU", 0, 128, "", "cpu integrated " + EXACT);
    private static final Shown ROCM = new Shown("ROCm", 1, 48, "0000:03:00.0", EXACT);
    private static final Shown RUSTICL = new Shown("rusticl", 2, 96, "0000:03:00.0", "mesa");
    private static final Shown ARC = new Shown("Arc", 3, 512, "0000:05:00.0", "denormals division atomics");
    private static final Shown METEOR_LAKE = new Shown("Meteor Lake", 3, 128, "0000:00:02.0", "integrated " + EXACT);

    /** The devices are listed in the other order. */
    private static void assertRanked(Shown... bestFirst) {
        List<DeviceFacts> devices = IntStream.range(0, bestFirst.length)
                .mapToObj(index -> bestFirst[bestFirst.length - 1 - index].at(index)).toList();
        assertEquals(List.of(bestFirst).stream().map(Shown::name).toList(),
                DeviceRanking.ranked(devices).stream().map(DeviceFacts::name).toList());
    }

    private static ChildJvm onPocl(Class<?> main, String habits) {
        assumeTrue(DeviceFacts.all().stream().allMatch(device -> device.platformName().startsWith("Portable")));
        return new ChildJvm(main).env("POCL_DEVICES", "pthread pthread").layer("playGpu=1," + habits)
                .with("-XX:TieredStopAtLevel=1", "-Dbytelift.tuning=false");
    }

    @Test
    void whatADeviceCanDoCountsAfterItsKindAndBeforeItsSize() {
        assertRanked(ROCM, ARC, new Shown("another Radeon", 2, 96, "0000:04:00.0", "mesa"), METEOR_LAKE, CPU);
        assertRanked(new Shown("Intel", 1, 2, "", "cpu denormals"), new Shown("Oclgrind", 2, 4, "", "cpu " + EXACT));
    }

    @Test
    void aCardsLesserDriverComesAfterTheOtherGpus() {
        assertRanked(ROCM, ARC, METEOR_LAKE, RUSTICL, CPU);
        assertRanked(ROCM, METEOR_LAKE, new Shown("an equal of ROCm", 2, 96, ROCM.busId(), "mesa " + EXACT));
    }

    @Test
    void aCardIsAsLargeAsAnyDriverSays() {
        assertRanked(ROCM, new Shown("Vega", 1, 64, "0000:04:00.0", EXACT), RUSTICL);
    }

    @Test
    void partitionsOfACardAreDevicesOfTheirOwn() {
        assertRanked(new Shown("large", 1, 60, "0000:03:00.0", EXACT), new Shown("small", 1, 14, "0000:03:00.0", EXACT),
                METEOR_LAKE);
    }

    @Test
    void theDriversAnswersDecide() {
        assertContains(onPocl(Choice.class, "noDoubles=1,spareDevice=1,cards=1").run(), "best: 1",
                "1: 0000:80:00.0 a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1");
        assertContains(onPocl(Choice.class, "twoDrivers=1").run(), "best: 1, for the drop-in: 1", "0: 0000:90:00.0",
                "1: 0000:90:00.0");
    }

    static final class Choice {
        public static void main(String[] arguments) {
            DeviceFacts.all().forEach(
                    device -> System.out.println(device.index() + ": " + device.busId() + " " + device.uuid()));
            System.out.println("best: " + Device.best().getIndex() + ", for the drop-in: "
                    + (((OpenCLDevice) com.aparapi.device.Device.best()).getDeviceId() - 1));
        }
    }

    @Test
    void pagesAreLockedOnlyWhereThatIsKnownToPay() {
        assertTrue(wrapsOfHostMemory("playNvidia=1") > 0);
        assertEquals(0, wrapsOfHostMemory("otherPlatform=1"));
    }

    private static long wrapsOfHostMemory(String habit) {
        return ChildJvm.count(onPocl(Copies.class, "showWraps=1," + habit).run(), "wrapped host memory");
    }

    /** Through scratch memory, staging, an array that would earn a lock, and a buffer that asks for one. */
    static final class Copies {
        public static void main(String[] arguments) {
            for (int size : new int[] {1000, 1 << 21}) {
                Increment kernel = new Increment(new int[size]);
                for (int round = 0; round < 4; round++) {
                    assertOnDevice(kernel.execute(size));
                }
                assertFilled(4, kernel.data);
            }
            IntBuffer buffer = Device.getDefault().allocatePageLocked(4 << 20).asIntBuffer();
            Parallel.forEach(1 << 20, i -> buffer.put(i, buffer.get(i) + i));
            assertTrue(IntStream.range(0, 1 << 20).allMatch(i -> buffer.get(i) == i));
        }
    }
}
