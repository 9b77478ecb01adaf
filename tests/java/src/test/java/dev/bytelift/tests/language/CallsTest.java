package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls, fields, and the names of things. */
class CallsTest {
    private final int[] outerData = sample(32);
    private final long outerScale = 1L << 40;

    private abstract static class Base extends Probe {
        protected int shadowed = 1;
        private final int secret = sample(1)[0];

        int overridden(int x) {
            return x + hidden() + hook(x);
        }

        abstract int hook(int x);

        private int hidden() {
            return secret;
        }

        static int shared(int x) {
            return x * 3;
        }
    }

    private abstract static class Middle extends Base {
        @Override
        int overridden(int x) {
            return super.overridden(x + 1) * 2;
        }
    }

    private static final class Derived extends Middle {
        private final int secret = sample(2)[1];
        private final int shadowed = sample(3)[2];

        @Override
        int overridden(int x) {
            return super.overridden(x) - hidden();
        }

        @Override
        int hook(int x) {
            return x * x;
        }

        private int hidden() {
            return secret;
        }

        static long mix(byte a, long b, float c, double d, char e, boolean f, short g) {
            b += a;
            d *= c;
            return f ? b + (long) d : e - g;
        }

        static int pick(int x) {
            return 1;
        }

        static int pick(long x) {
            return 2;
        }

        static int pick(float x) {
            return 3;
        }

        @Override
        protected void item(int i) {
            out(overridden(i));
            out(shadowed);
            out(super.shadowed);
            out(((Base) this).secret);
            out(((Base) this).hidden());
            out(shared(i));
            out(mix((byte) (i * 9), 1L << 35, i, 0.5, (char) -i, i % 2 == 0, (short) -i));
            out(pick(i));
            out(pick(i * 1L));
            out(pick(i * 1f));
            out(Tables.square(shared(i) % 16));
        }
    }

    @Test
    void inheritedPrivateSuperAndStaticCalls() {
        Twins.agree(40, Derived::new);
    }

    private static final class Tables {
        static final int[] SQUARES = IntStream.range(0, 16).map(i -> i * i).toArray();
        static final float[][] WEIGHTS = {{0.25f, 0.5f}, {1, 2, 3}};
        static final long SEED = new Random(3).nextLong();
        static final Settings DEFAULTS = new Settings(5, null);
        static int mutable;

        static int square(int x) {
            return SQUARES[x];
        }
    }

    private interface Constants {
        int[] PRIMES = {2, 3, 5, 7};
    }

    private static final class Settings implements Constants {
        final int[] data = sample(8);
        int size;
        Settings parent;

        Settings(int size, Settings parent) {
            this.size = size;
            this.parent = parent;
        }

        int total() {
            return size + (parent == null ? 0 : parent.size) + PRIMES[size & 3];
        }
    }

    private final class Reader extends Probe {
        Settings settings = new Settings(3, new Settings(4, null));
        int[] optional;

        @Override
        protected void item(int i) {
            out(outerData[i]);
            out(outerScale * i);
            out(settings.total());
            out(settings.data[i % 8]);
            out(Tables.DEFAULTS.total());
            out(Tables.WEIGHTS[i % 2][1]);
            out(Tables.WEIGHTS[i % 2].length);
            out(Tables.SEED);
            out(Tables.mutable);
            out(optional == null ? -1 : optional[i]);
            out(Objects.isNull(optional));
            out(Objects.nonNull(settings.parent));
            out(settings == Tables.DEFAULTS);
            out(optional == outerData);
        }
    }

    @Test
    void fieldsOfTheOuterInstanceOfHeldObjectsAndOfOtherClasses() {
        Twins<Reader> twins = Twins.of(Reader::new).agree(32);
        Tables.mutable++;
        twins.change(probe -> probe.settings.parent.size = 9).agree(32);
        twins.change(probe -> probe.optional = outerData).change(probe -> probe.settings = Tables.DEFAULTS).agree(32);
    }

    @Test
    void capturedVariables() {
        for (int launch = 0; launch < 2; launch++) {
            int[] data = sample(16 + launch);
            double scale = 0.1 + launch;
            boolean negate = launch == 1;
            Twins.agree(16, () -> new Probe() {
                @Override
                protected void item(int i) {
                    out((negate ? -scale : scale) * data[i] + data.length);
                }
            });
        }
    }

    private static final class Counter extends Kernel {
        static int last;
        final int[] first = {10, 20};
        final int[] results = new int[64];
        final Settings settings = new Settings(0, null);
        int count = 5;
        int[] current = first;

        void bump() {
            count += 2;
        }

        @Override
        public void run() {
            int i = getGlobalId();
            for (int k = 0; k < i; k++) {
                bump();
            }
            if (i % 2 == 0) {
                current = Constants.PRIMES;
            }
            results[i] += count + current[1];
            if (i == 7) {
                settings.size = count;
                last = count + getPassId();
            }
        }
    }

    @Test
    void ownFieldsArePrivateToAnItemAndOtherWritesComeBack() {
        Counter kernel = new Counter();
        kernel.execute(64, 2);
        Devices.assertRanOnDevice(kernel);
        assertArrayEquals(IntStream.range(0, 64).map(i -> 2 * (5 + 2 * i + (i % 2 == 0 ? 3 : 20))).toArray(),
                kernel.results);
        assertEquals(5, kernel.count);
        assertSame(kernel.first, kernel.current);
        assertEquals(19, kernel.settings.size);
        assertEquals(20, Counter.last);
    }

    @Test
    void idsAndSizesInThreeDimensions() {
        int[] seen = new int[8 * 6 * 4 * 3];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int at = getGlobalId() + getGlobalSize() * (getGlobalId(1) + getGlobalSize(1) * getGlobalId(2));
                for (int d = 0; d < 3; d++) {
                    seen[at * 3 + d] = getLocalId(d) + 10 * getGroupId(d) + 100 * getLocalSize(d)
                            + 1000 * getNumGroups(d) + 10000 * getGlobalSize(d);
                }
            }
        };
        kernel.execute(Range.create3D(8, 6, 4, 4, 3, 1));
        Devices.assertRanOnDevice(kernel);
        for (int at = 0; at < 8 * 6 * 4; at++) {
            assertEquals(at % 4 + 10 * (at % 8 / 4) + 82400, seen[at * 3]);
            assertEquals(at / 8 % 3 + 10 * (at / 8 % 6 / 3) + 62300, seen[at * 3 + 1]);
            assertEquals(10 * (at / 48) + 44100, seen[at * 3 + 2]);
        }
    }

    private static int greatestCommonDivisor(int a, int b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }

    private static long sumDown(int n, long total) {
        if (n == 0) {
            return total;
        }
        return sumDown(n - 1, total + n);
    }

    private static int find(int[] sorted, int key, int low, int high) {
        if (low > high) {
            return ~low;
        }
        int middle = (low + high) >>> 1;
        if (sorted[middle] == key) {
            return middle;
        }
        return sorted[middle] < key ? find(sorted, key, middle + 1, high) : find(sorted, key, low, middle - 1);
    }

    @Test
    void tailRecursion() {
        Twins.agree(300, () -> new Probe() {
            void countDown(int n) {
                if (n > 0) {
                    out(n);
                    countDown(n / 3);
                }
            }

            @Override
            protected void item(int i) {
                out(greatestCommonDivisor(i * 12, 360));
                out(sumDown(i * 3, 0));
                out(find(Tables.SQUARES, i, 0, 15));
                countDown(i);
            }
        });
    }

    private static final class Fractal extends Probe {
        int depth = 3;

        float noise(float x, int octaves) {
            return octaves == 0 ? 0 : x % 1 + 0.5f * noise(x * 2.1f, octaves - 1);
        }

        int branches(int x, int levels) {
            if (levels <= 0 || x % 7 == 0) {
                return x;
            }
            return branches(x + 1, levels - 1) * 3 - branches(x * 2, levels - 2);
        }

        int ping(int x, int n) {
            return n == 0 ? x : 1 + pong(x * 2, n - 1);
        }

        int pong(int x, int n) {
            return n == 0 ? -x : 2 * ping(x + 3, n - 1);
        }

        @Override
        protected void item(int i) {
            out(noise(i * 0.37f, 5));
            out(branches(i, 4));
            out(ping(i, 5));
            out(noise(i * 0.11f, depth));
        }
    }

    @Test
    void recursionWhoseDepthFollowsFromConstantsOrFields() {
        Twins.of(Fractal::new).agree(50).change(probe -> probe.depth = 6).agree(50);
    }

    private static boolean reachesOne(int value) {
        return value > 0 && (value == 1 || reachesOne(value % 2 == 0 ? value / 2 : 3 * value + 1));
    }

    @Test
    void aTailCallAtTheEndOfAShortCircuit() {
        Twins.agree(60, () -> new Probe() {
            @Override
            protected void item(int i) {
                out(reachesOne(i - 3));
            }
        });
    }
}
