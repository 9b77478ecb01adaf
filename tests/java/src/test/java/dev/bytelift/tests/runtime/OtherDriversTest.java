package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Increment;
import dev.bytelift.tests.runtime.Kernels.Mark;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers with low limits, and drivers that lie about them, as played by the test layer. */
@Tag("once")
class OtherDriversTest {
    @ParameterizedTest
    @CsvSource({"secretLimit=24, true", "secretLimit=1, true", "busyLimit=100, true", "flatOnly=1, true",
        "'flatOnly=1,secretLimit=8', true", "'kernelLimit=48,depthLimit=2', false"})
    void aChosenGroupIsRetriedAndRemembered(String habits, boolean lies) {
        // A schedule may ask the driver for groups of one thread only.
        String[] rounds = new ChildJvm(OpenRanges.class).layer(habits).with("-Dbytelift.tiling=false").run()
                .split("second round");
        assertEquals(lies, rounds[0].contains("refused a launch"), rounds[0]);
        assertFalse(rounds[1].contains("refused a launch"), rounds[1]);
    }

    static final class OpenRanges {
        public static void main(String[] arguments) {
            int points = 1 << 18;
            Mark mark = new Mark(points);
            int[] sizes = new int[points];
            Kernel grouped = new Kernel() {
                @Override
                public void run() {
                    sizes[getGlobalId(1) * 512 + getGlobalId(0)] += getNumGroups(0) * getLocalSize(0);
                }
            };
            grouped.setExplicit(true);
            for (int round = 1; round <= 2; round++) {
                System.err.println(round == 1 ? "first round" : "second round");
                mark.execute(Range.create2D(1024, points / 1024)).executeAsync(points).join();
                grouped.execute(Range.create2D(512, 512)).get(sizes);
                assertFilled(2 * round, mark.visits);
                assertFilled(512 * round, sizes);
            }
        }
    }

    @Test
    void aGivenGroupIsNeverChanged() {
        assertContains(new ChildJvm(GivenGroups.class).layer("kernelLimit=48,depthLimit=2,secretLimit=16").run(),
                "64x1x1 is above this kernel's own limit of 48",
                "1x1x4 is above the device's limit of 2 for dimension 2",
                "32x1x1 is within the advertised limits, yet the driver refuses it");
    }

    static final class GivenGroups {
        public static void main(String[] arguments) {
            Mark kernel = new Mark(64 * 4);
            for (int[] group : new int[][] {{64, 1}, {1, 4}, {32, 1}}) {
                System.out.println(assertThrows(IllegalArgumentException.class,
                        () -> kernel.execute(Range.create3D(64, 1, 4, group[0], 1, group[1]))).getMessage());
            }
            kernel.execute(Range.create3D(64, 1, 4, 16, 1, 1));
            assertFilled(1, kernel.visits);
        }
    }

    @ParameterizedTest
    @CsvSource({"noLongAtomics=1, has no 64-bit atomics", "rejectSource=1, rejected by the test layer",
        "oldPlatform=1, device"})
    void aDeviceThatCannotGiveTheAnswerLeavesItToJvmThreads(String habits, String reason) {
        String output = new ChildJvm(Arithmetic.class).layer(habits)
                .with("-Dbytelift.fallback=true", "-Dbytelift.cache=off").run();
        assertContains(output, reason);
        assertEquals(1, ChildJvm.count(output, "[warning]"), output);
    }

    static final class Arithmetic {
        public static void main(String[] arguments) {
            float[] floats = {81};
            double[] doubles = {1};
            Kernel kernel = new Kernel() {
                @Override
                public void run() {
                    floats[0] /= 3;
                    Atomics.add(doubles, 0, 0.5);
                }
            };
            kernel.execute(1).execute(1).executeAsync(1).join();
            assertSame(Device.jvm(), kernel.getLastDevice());
            assertEquals(3, floats[0]);
            assertEquals(2.5, doubles[0]);
        }
    }

    @Test
    void inexactDivisionIsDoneInDouble() {
        ChildJvm child = new ChildJvm(Quotients.class).with("-Dbytelift.cache=off");
        assertContains(child.layer("inexactDivide=1").run(), "(double)", "4.0");
    }

    static final class Quotients {
        public static void main(String[] arguments) {
            float[] edges = {0, -0f, 1, 3, Float.MIN_VALUE, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN};
            Random random = new Random(1);
            float[] in = new float[256];
            for (int i = 0; i < in.length; i++) {
                in[i] = i < edges.length ? edges[i] : Float.intBitsToFloat(random.nextInt());
            }
            float[][] results = new float[2][3 << 16];
            for (float[] out : results) {
                Kernel kernel = new Kernel() {
                    @Override
                    public void run() {
                        int i = getGlobalId();
                        float quotient = in[i >> 8] / in[i & 255];
                        out[i] = quotient;
                        out[i + (1 << 16)] = (float) Math.sqrt(quotient);
                        out[i + (2 << 16)] = 1 / (float) Math.sqrt(-quotient);
                    }
                };
                if (out == results[0]) {
                    kernel.execute(Range.create(1 << 16).on(Device.jvm()));
                    continue;
                }
                assertOnDevice(kernel.execute(1 << 16));
                System.out.println(kernel.getOpenCLSource());
                assertArrayEquals(results[0], out);
            }
        }
    }

    @Test
    void aDriverErrorFallsBackOnlyWhileNothingHasRun() {
        ChildJvm child = new ChildJvm(ThreePasses.class).with("-Dbytelift.fallback=true");
        assertContains(child.layer("failLaunch=1").run(), "CL_OUT_OF_HOST_MEMORY", "ran on JVM threads: 3");
        assertContains(child.layer("failLaunch=2").run(), "threw", "CL_OUT_OF_HOST_MEMORY");
    }

    static final class ThreePasses {
        public static void main(String[] arguments) {
            Increment kernel = new Increment(new int[1000]);
            try {
                kernel.execute(1000, 3);
                System.out.println("ran on " + kernel.getLastDevice() + ": " + kernel.data[0]);
            } catch (DeviceException e) {
                System.out.println("threw " + e.getMessage());
                assertFilled(0, kernel.data);
            }
            int before = kernel.data[0];
            assertOnDevice(kernel.execute(1000));
            assertFilled(before + 1, kernel.data);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory=20000000", "secretMemory=20000000"})
    void aFullDeviceEvictsAndLosesNothing(String habits) {
        String output = new ChildJvm(TooManyArrays.class).layer(habits)
                .with("-Dbytelift.log=info", "-Dbytelift.zeroCopy=false", "-Dbytelift.fallback=true").run();
        assertContains(output, "evicting", "scattered", "It could run in slices if");
        assertEquals(1, ChildJvm.count(output, "[warning]"), output);
    }

    static final class TooManyArrays {
        public static void main(String[] arguments) {
            int size = 1 << 20;
            List<Increment> kernels = Stream.generate(() -> new Increment(new int[size]).explicit()).limit(12).toList();
            for (int round = 0; round < 3; round++) {
                kernels.forEach(kernel -> assertOnDevice(kernel.execute(size)));
            }
            // Saving results must not touch an array that is being made ready for a put.
            Increment refilled = kernels.get(11);
            Arrays.fill(refilled.data, 2);
            assertOnDevice(new Increment(new int[6 * size]).execute(6 * size));
            int[] scattered = new int[6 * size];
            Kernel unsliceable = new Kernel() {
                @Override
                public void run() {
                    scattered[scattered[getGlobalId()]] = 0;
                }
            };
            assertSame(Device.jvm(), unsliceable.execute(100).getLastDevice());
            refilled.put(refilled.data).execute(size);
            for (Increment kernel : kernels) {
                kernel.get(kernel.data);
                assertFilled(3, kernel.data);
            }
        }
    }
}
