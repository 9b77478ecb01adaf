package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What the translator proves about indices holds for each launch, and what a launch does not write is kept. */
class FootprintTest {
    private static final class Strided extends Probe {
        int[] source = sample(100);
        int[] target = sample(101);
        int offset;
        int stride = 1;
        int count = 1;

        @Override
        protected void item(int i) {
            for (int k = 0; k < count; k++) {
                target[offset + i * stride + k] = source[i] + k;
            }
        }
    }

    private static Consumer<Strided> shape(int offset, int stride, int count) {
        return probe -> {
            probe.target = sample(101);
            probe.offset = offset;
            probe.stride = stride;
            probe.count = count;
        };
    }

    @Test
    void aCheckProvedForOneLaunchFailsInTheNext() {
        Twins<Strided> twins = Twins.of(Strided::new).agree(100);
        twins.change(shape(0, 1, 1)).failAlike(101);
        twins.change(shape(1, 1, 1)).agree(100);
        twins.change(shape(2, 1, 1)).failAlike(100);
        twins.change(shape(-1, 1, 1)).failAlike(100);
        twins.change(shape(1, 4, 4)).agree(25);
        twins.change(shape(2, 4, 4)).failAlike(25);
        twins.change(shape(99, -1, 1)).agree(100);
        twins.change(shape(98, -1, 1)).failAlike(100);
        twins.change(shape(0, 1, 1)).change(probe -> probe.source = sample(99)).failAlike(100);
        twins.change(shape(0, 1, 1)).change(probe -> probe.source = null).failAlike(1);
    }

    @Test
    void partialAndStridedWritesKeepTheRest() {
        Twins<Strided> twins = Twins.of(Strided::new);
        twins.change(shape(10, 1, 1)).agree(30);
        twins.change(shape(0, 2, 1)).agree(51);
        twins.change(shape(3, 5, 4)).agree(19);
        twins.change(shape(90, -7, 3)).agree(12);
        twins.change(shape(50, 0, 9)).agree(1);
    }

    @Test
    void indexArithmeticThatOverflows() {
        Twins<Strided> twins = Twins.of(Strided::new);
        twins.change(shape(0, Integer.MIN_VALUE, 1)).failAlike(2);
        twins.change(shape(Integer.MAX_VALUE, 1, 2)).failAlike(3);
        twins.change(shape(5, 1 << 30, 1)).failAlike(4);
        Twins.agree(20, () -> new Probe() {
            final int[] data = sample(64);
            final int[] written = sample(65);
            int big = Integer.MAX_VALUE;

            @Override
            protected void item(int i) {
                // Each wraps round and lands inside the array.
                out(data[i + big + big + 2]);
                out(data[i * 65536 * 65536 + 7]);
                out(data[(i + big) * 2 + 2]);
                out(data[(byte) (i + 256)]);
                out(data[(int) (i + (1L << 32))]);
                out(data[i + big < 0 ? 63 : 0]);
                out(data[(i + big) >>> 26]);
                out(data[i << 33]);
                written[(i - big) * 2 + 20] = i;
            }
        });
    }

    @Test
    void storesThatOnlyLookSure() {
        Twins.agree(32, () -> new Probe() {
            final int[] data = sample(32);
            final int[] conditional = sample(33);
            final int[] afterBreak = sample(128);
            final int[] everyOther = sample(129);
            final int[] triangle = sample(1024);
            final int[] readFirst = sample(34);
            final int[] either = sample(35);
            final int[] or = sample(36);
            final int[] neverEntered = sample(37);
            final int[] afterReturn = sample(38);
            final int[] scattered = sample(1000);
            final int[] halves = sample(39);

            @Override
            protected void item(int i) {
                if (data[i] % 2 == 0) {
                    conditional[i] = -1;
                }
                for (int k = 0; k < 4; k++) {
                    if (data[i] % 5 == k) {
                        break;
                    }
                    afterBreak[i * 4 + k] = -1;
                }
                for (int k = 0; k < 4; k += 2) {
                    everyOther[i * 4 + k] = -1;
                }
                for (int k = 0; k < i; k++) {
                    triangle[i * 32 + k] = -1;
                }
                readFirst[i] = readFirst[i] + 1;
                (data[i] > 500 ? either : or)[i] = -1;
                for (int k = 0; k < data[i] - 500; k += 100) {
                    neverEntered[i] = -1;
                }
                scattered[data[i]] = -1;
                halves[i & ~1] = -1;
                if (data[i] % 3 == 0) {
                    return;
                }
                afterReturn[i] = -1;
            }
        });
    }

    @Test
    void readsReachBeyondTheItemsOwnElement() {
        Twins.agree(40, () -> new Probe() {
            final int[][] unused = {};
            final int[] clamped = sample(40);
            final int[] wrapped = sample(41);
            final int[] mirrored = sample(200);
            final int[] masked = sample(256);
            final int[] divided = sample(201);
            final int[] squared = sample(1600);
            final int[] walked = sample(202);
            final int[] negated = sample(203);

            @Override
            protected void item(int i) {
                for (int d = -2; d <= 2; d++) {
                    out(clamped[Math.min(Math.max(i + d, 0), 39)]);
                    out(wrapped[Math.floorMod(i + d, 41)]);
                    out(i + d >= 0 && i + d < 40 ? clamped[i + d] : 0);
                }
                out(mirrored[mirrored.length - 1 - i]);
                out(masked[i * 37 & 255]);
                out(masked[i ^ 128]);
                out(masked[~i >>> 24]);
                out(divided[100 + (i - 20) / -3]);
                out(divided[150 + (i - 20) % 7]);
                out(squared[(i - 39) * (i - 39)]);
                out(negated[Math.abs(i - 30) + 100]);
                out(negated[(i - 20 >> 2) + 5]);
                out(unused.length);
                int at = i;
                for (int k = 0; k < 5; k++) {
                    at += k % 2 == 0 ? 50 : -7;
                    out(walked[at]);
                }
                for (int k = 201; k > 190; k -= 3) {
                    out(walked[k]);
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> indicesThatOnlyLookSafe() {
        return Faults.each(14, () -> new Faults() {
            final int[] data = sample(16);
            final int[] values = {Integer.MIN_VALUE, Integer.MAX_VALUE, -3, 16};
            final float[] reals = {Float.NaN, 1f};

            @Override
            protected void fault(int which, int i) {
                int min = values[0];
                int max = values[1];
                int small = values[2];
                switch (which) {
                    case 0:
                        out(data[small % 16]);
                        break;
                    case 1:
                        out(data[Math.abs(min) % 15]);
                        break;
                    case 2:
                        out(data[Math.min(small, 15)]);
                        break;
                    case 3:
                        out(data[Math.min(Math.abs(min), 15)]);
                        break;
                    case 4:
                        out(data[small & 16]);
                        break;
                    case 5:
                        out(data[small >> 28]);
                        break;
                    case 6:
                        out(data[(byte) (max & 255) / 16 - 1 & -1]);
                        break;
                    case 7:
                        out(max >= 0 && max + 1 < 16 ? data[max + 1] : 0);
                        break;
                    case 8:
                        out(values[3] >= 0 && values[3] <= data.length ? data[values[3]] : 0);
                        break;
                    case 9:
                        out(data[(int) (reals[1] * 16)]);
                        break;
                    case 10:
                        out(data[Math.floorMod(i * 3 + 1, small)]);
                        break;
                    case 11:
                        for (int k = 1; k < max; k += max) {
                            out(data[k]);
                        }
                        break;
                    case 12:
                        for (int k = 15; k != 0; k -= 2) {
                            out(data[k]);
                        }
                        break;
                    case 13:
                        int at = 0;
                        while (at < 16) {
                            out(data[++at]);
                        }
                        break;
                    default:
                        out(data[(int) reals[0]]);
                }
            }
        });
    }

    private static final class Product extends Probe {
        final float[] a = new float[64];
        final float[] c = new float[64];
        int n = 8;

        Product() {
            for (int i = 0; i < a.length; i++) {
                a[i] = i * 0.37f;
            }
        }

        @Override
        protected void item(int i) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[i / n * n + k] * a[k * n + i % n];
            }
            c[i] = sum;
        }
    }

    @Test
    void aMatrixProductAtSizesThatFitAndSizesThatDoNot() {
        Twins<Product> twins = Twins.of(Product::new).agree(64);
        twins.change(probe -> probe.n = 5).agree(25);
        twins.change(probe -> probe.n = 0).agree(64);
        twins.change(probe -> probe.n = 9).failAlike(64);
        twins.change(probe -> probe.n = 65536).failAlike(64);
    }

    @Test
    void anIndexThatFollowsAWrappingCounterKeepsItsCheck() {
        Twins.of(() -> new Probe() {
            final int[] values = sample(4);

            @Override
            protected void item(int i) {
                int at = 0;
                for (int weyl = 12345; weyl != 0;) {
                    out(values[at++]);
                    weyl += 0x61c88647;
                    if (weyl < -2_100_000_000) {
                        break;
                    }
                }
            }
        }).failAlike(3);
    }
}
