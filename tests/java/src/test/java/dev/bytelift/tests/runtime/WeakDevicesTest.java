package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.doubleY;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.floatY;
import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Devices without denormals, exact division, doubles or 64-bit atomics, as played by the test layer. Falling back is an
 * error in each child. {@code ./dev test weak} runs far more on such devices.
 */
@Tag("once")
class WeakDevicesTest {
    private static final String LIKE_APPLE = "noDenormals=1,noDoubles=1,noLongAtomics=1";

    private static String run(Class<?> main, String habits, String... options) {
        return new ChildJvm(main).layer(habits).with("-Dbytelift.cache=off", "-XX:TieredStopAtLevel=1").with(options)
                .run();
    }

    private static void inOrder(int count, IntConsumer body) {
        IntStream.range(0, count).forEach(body);
    }

    @Test
    void edgeValuesGiveTheJvmsBits() {
        run(EdgeValues.class, LIKE_APPLE + ",inexactDivide=1");
    }

    static final class EdgeValues {
        public static void main(String[] arguments) {
            Twins.agree(Edges.PAIRS, () -> new Probe() {
                @Override
                protected void item(int i) {
                    float x = floatX(i);
                    float y = floatY(i);
                    out(x + y);
                    out(x * y - x);
                    out(x / y);
                    out(x / 7);
                    out((float) Math.sqrt(x));
                    out(x < y);
                    out(x < 1 ? x : 1);
                    out(Math.max(-x, y));
                    out((int) Math.floor(x * 100f));
                    double a = doubleX(i);
                    double b = doubleY(i);
                    out(a * b - x);
                    out(Math.sqrt(a / b));
                    out(a <= b);
                    out((float) a);
                    out((long) a);
                }
            });
        }
    }

    @Test
    void tilesAtomicsAndFunctionsKeepTinyValues() {
        run(TinyValues.class, LIKE_APPLE, "-Dbytelift.tiling=gpu", "-Dbytelift.tuning=false");
    }

    static final class TinyValues {
        private static final int SIDE = 48;

        public static void main(String[] arguments) {
            products();
            window();
            atomics();
            functions();
        }

        /** Some sums stay denormal, some become so by cancelling, and some meet no tiny value at all. */
        private static void products() {
            Random random = new Random(1);
            float[] a = new float[SIDE * SIDE];
            float[] b = new float[SIDE * SIDE];
            for (int i = 0; i < a.length; i++) {
                a[i] = Math.scalb((float) random.nextInt(-2, 3), i / SIDE < 8 && i % SIDE < 9 ? -140 : 0);
                a[i] = i / SIDE < 8 && i % SIDE >= 9 ? 0 : a[i];
                b[i] = Math.scalb(random.nextInt(-9, 9) / 7f, i % SIDE >= 40 ? -125 : 0);
            }
            float[] actual = new float[a.length];
            float[] expected = new float[a.length];
            Parallel.forEach(SIDE, SIDE, (x, y) -> actual[y * SIDE + x] = product(a, b, x, y));
            inOrder(a.length, i -> expected[i] = product(a, b, i % SIDE, i / SIDE));
            assertArrayEquals(expected, actual);
        }

        /** Too many loads to wait for one test, so the slow arm repeats them. */
        private static void window() {
            Random random = new Random(2);
            float[] image = new float[SIDE * SIDE];
            for (int i = 0; i < image.length; i++) {
                image[i] = Math.scalb((float) random.nextInt(-2, 3), i / SIDE < 20 ? -140 : 0);
            }
            float[] sums = new float[(SIDE - 6) * SIDE];
            Kernel kernel = new Kernel() {
                @Override
                public void run() {
                    int at = getGlobalId(1) * SIDE + getGlobalId(0);
                    sums[at] = row(at) + row(at + SIDE) + row(at + 2 * SIDE) + row(at + 3 * SIDE) + row(at + 4 * SIDE)
                            + row(at + 5 * SIDE);
                }

                private float row(int at) {
                    return image[at] + image[at + 1] + image[at + 2] + image[at + 3] + image[at + 4] + image[at + 5];
                }
            };
            Range range = Range.create2D(SIDE - 6, SIDE - 6);
            kernel.execute(range.on(Device.jvm()));
            float[] expected = sums.clone();
            Arrays.fill(sums, 0);
            kernel.execute(range);
            assertArrayEquals(expected, sums);
            assertContains(kernel.getOpenCLSource(), "int_hidden(0)");
        }

        private static float product(float[] a, float[] b, int x, int y) {
            float sum = 0;
            for (int k = 0; k < SIDE; k++) {
                sum += a[y * SIDE + k] * b[k * SIDE + x];
            }
            return sum;
        }

        private static void atomics() {
            float[][] floats = new float[2][3];
            long[][] longs = new long[2][3];
            float[] tiny = floats[0];
            long[] wide = longs[0];
            Parallel.forEach(3000, i -> add(tiny, wide, i));
            inOrder(3000, i -> add(floats[1], longs[1], i));
            assertArrayEquals(floats[1], tiny);
            assertArrayEquals(longs[1], wide);
            String refusal = assertThrows(DeviceException.class,
                    () -> Parallel.forEach(3, i -> tiny[i] = Atomics.add(wide, 0, 1))).getMessage();
            assertContains(refusal, "has no 64-bit atomics");
        }

        private static void add(float[] floats, long[] longs, int i) {
            Atomics.add(floats, i % 3, Float.MIN_VALUE);
            Atomics.add(longs, i % 3, i * 0x9e3779b97f4a7c15L);
        }

        private static void functions() {
            float[] in = {-100, -88, -1, 0, 1e-40f, 30};
            float[] out = new float[in.length];
            double[] wide = new double[in.length];
            Parallel.forEach(in.length, i -> {
                out[i] = (float) Math.exp(in[i]);
                wide[i] = Math.exp(in[i] / 3.0);
            });
            for (int i = 0; i < in.length; i++) {
                assertEquals((float) Math.exp(in[i]), out[i], 3 * Math.ulp(out[i]));
                assertEquals(Math.exp(in[i] / 3.0), wide[i], 3 * Math.ulp(wide[i]));
            }
        }
    }

    @Test
    void doublesThatProveFarSlowerThanTheJvmMoveThere() {
        String output = run(SlowDoubles.class, "noDoubles=1,launchMillis=150", "-Dbytelift.fallback=true",
                "-Dbytelift.tuning=false");
        assertEquals(1, ChildJvm.count(output, "far slower than JVM threads"), output);
    }

    static final class SlowDoubles {
        public static void main(String[] arguments) {
            double[] values = new double[100];
            Kernel kernel = new Kernel() {
                @Override
                public void run() {
                    values[getGlobalId()] += 0.5;
                }
            };
            assertOnDevice(kernel.execute(values.length));
            inOrder(5, round -> kernel.execute(values.length));
            assertSame(Device.jvm(), kernel.getLastDevice());
            System.setProperty("bytelift.fallback", "false");
            assertOnDevice(kernel.execute(values.length));
            assertEquals(3.5, values[0]);
        }
    }

    /** This also shows that the played device really flushes. */
    @Test
    void flushGivesUpTinyFloatsAndNothingElse() {
        run(Flushing.class, "noDenormals=1,inexactDivide=1");
    }

    static final class Flushing {
        public static void main(String[] arguments) {
            float[] in = {1e-40f, 1f};
            float[] out = new float[2];
            for (String setting : new String[] {"flush", "keep"}) {
                System.setProperty("bytelift.denormals", setting);
                thirds(in, out);
                assertArrayEquals(new float[] {setting.equals("keep") ? (in[0] + in[0]) / 3 : 0, 2f / 3}, out);
            }
            System.setProperty("bytelift.denormals", "off");
            assertContains(assertThrows(IllegalArgumentException.class, () -> thirds(in, out)).getMessage(),
                    "bytelift.denormals must be keep or flush");
        }

        private static void thirds(float[] in, float[] out) {
            Parallel.forEach(2, i -> out[i] = (in[i] + in[i]) / 3);
        }
    }
}
