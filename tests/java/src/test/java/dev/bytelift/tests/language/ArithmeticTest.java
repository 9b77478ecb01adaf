package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.doubleY;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.floatY;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.intY;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.longY;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import org.junit.jupiter.api.Test;

/** Every operator and conversion, on every pair of edge values. */
@SuppressWarnings("lossy-conversions")
class ArithmeticTest {
    @Test
    void intOperators() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                int x = intX(i);
                int y = intY(i);
                out(x + y);
                out(x - y);
                out(x * y);
                out(-x);
                out(~x);
                out(x & y);
                out(x | y);
                out(x ^ y);
                out(x << y);
                out(x >> y);
                out(x >>> y);
                out(x < y);
                out(x <= y);
                out(x > y);
                out(x >= y);
                out(x == y);
                out(x != y);
                out(y == 0 ? 0 : x / y);
                out(y == 0 ? 0 : x % y);
                // A C compiler may assume that none of these overflows.
                out(x + 1 > x);
                out(x - 1 < x);
                out(x * 2 / 2);
                out(x + y < x);
                out(x - y > 0);
                out(-x < 0);
                out(Math.abs(x) >= 0);
                out(x * x >= 0);
                out((long) (x + y));
                out((long) x + y);
                out((long) (x * y));
                out((long) x * y);
                out((long) (x >>> y));
                out((x >>> y) < 0);
                // Constant operands invite rewriting.
                out(x / 2);
                out(x / -2);
                out(x / 8);
                out(x / 7);
                out(x / -1);
                out(x / Integer.MIN_VALUE);
                out(x % 2);
                out(x % -8);
                out(x % 7);
                out(x % -1);
                out(x % Integer.MIN_VALUE);
                out(x * -1);
                out(x * 8);
                out(x * Integer.MIN_VALUE);
                out(x - Integer.MIN_VALUE);
                out(x << 32);
                out(x >> 33);
                out(x >>> -1);
                out(x >>> 32);
                out(x << 4 >> 4);
                out(x >>> 4 << 4);
                out(x << 20 << 20);
                out(x >> 20 >> 20);
                out(x >>> 20 >>> 20);
                out(x + Integer.MAX_VALUE + 5);
                out((x & 255) / 4);
                out((x & 255) - 300 >>> 1);
                out((x | 1) % 2);
                out((x & 15) < 15);
                out(x % 10 > -9);
                out(x >>> 1 > 0);
                out(x > Integer.MIN_VALUE);
                out((x & 7 ^ y & 8) > 14);
                out(x - x);
                out(x ^ x);
                out(x + y - y);
                out(-(-x));
                out(0 - x - y);
                out(x / (y | 1) * (y | 1) + x % (y | 1));
            }
        });
    }

    @Test
    void longOperators() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                long x = longX(i);
                long y = longY(i);
                int n = intY(i);
                out(x + y);
                out(x - y);
                out(x * y);
                out(-x);
                out(~x);
                out(x & y);
                out(x | y);
                out(x ^ y);
                out(x << n);
                out(x >> n);
                out(x >>> n);
                out(x << y);
                out(n << x);
                out(x < y);
                out(x <= y);
                out(x > y);
                out(x >= y);
                out(x == y);
                out(x != y);
                out(y == 0 ? 0 : x / y);
                out(y == 0 ? 0 : x % y);
                out(x + 1 > x);
                out(x * 2 / 2);
                out(x - y > 0);
                out(-x < 0);
                out(Math.abs(x) >= 0);
                out(x + n);
                out(x * n);
                out(x < n);
                out(x & n);
                out(x / 2);
                out(x / -1);
                out(x % -1);
                out(x / 10);
                out(x % 10);
                out(x / (1L << 32));
                out(x % (1L << 32));
                out(x / Long.MIN_VALUE);
                out(x << 32);
                out(x << 64);
                out(x >> 65);
                out(x >>> -1);
                out(x << 40 << 40);
                out(x & 0xffffffffL);
                out(x & 0xffffffff);
                out(1L << n);
                out(1 << n);
                out(-1L >>> n);
                out(x + Long.MIN_VALUE);
                out(x * 0x9e3779b97f4a7c15L);
                out(x == 2147483648L);
                out((x & 0xffffffffL) * (y & 0xffffffffL) < 0);
                out((x >>> 1) + (y >>> 1) >= 0);
                out((long) (int) x == x);
            }
        });
    }

    @Test
    void floatOperators() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                float x = floatX(i);
                float y = floatY(i);
                out(x + y);
                out(x - y);
                out(x * y);
                out(x / y);
                out(x % y);
                out(-x);
                out((float) Math.sqrt(x));
                out(1 / (float) Math.sqrt(x));
                out(x < y);
                out(x <= y);
                out(x > y);
                out(x >= y);
                out(x == y);
                out(x != y);
                out(!(x < y));
                out(!(x <= y));
                out(!(x > y));
                out(!(x >= y));
                // Fusing or reordering changes these.
                out(x * y + 0.1f);
                out(x * x - y * y);
                out(x + y + 1f);
                out(x + (y + 1f));
                out(x * 0.1f * 10f);
                out(x + y - y);
                // So do identities that hold only for real numbers.
                out(x + 0f);
                out(x - 0f);
                out(0f - x);
                out(x + -0f);
                out(x * 0f);
                out(x * 1f);
                out(x * -1f);
                out(x - x);
                out(x / x);
                out(x == x);
                out(x <= x);
                out(x / 3f);
                out(x / 4f);
                out(x / 0x1p127f);
                out(x / 0x1p-128f);
                out(x / 0f);
                out(x % 1f);
                out(x % 0f);
                out(-(x - y));
                out(-x + y);
                out(x < y ? x : y);
                out(x > y ? x : y);
                out(x < 0 ? -x : x);
                out(x == 0 ? x : 1f);
                out(x == y ? x : y);
                // Through double, rounding once or twice.
                out((float) ((double) x * y));
                out((float) (x * 0.1));
                out((float) ((double) x * y + x));
                out(x < 0.1);
                out(x == 0.1);
                out((float) (1 / Math.sqrt(x)));
                out((float) Math.floor(x));
                out((float) Math.ceil(x));
                out((float) Math.rint(x));
                out((int) Math.floor(x));
                out((float) Math.sqrt((double) x + y));
            }
        });
    }

    @Test
    void doubleOperators() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                double x = doubleX(i);
                double y = doubleY(i);
                out(x + y);
                out(x - y);
                out(x * y);
                out(x / y);
                out(x % y);
                out(-x);
                out(Math.sqrt(x));
                out(x < y);
                out(x <= y);
                out(x > y);
                out(x >= y);
                out(x == y);
                out(x != y);
                out(!(x < y));
                out(!(x <= y));
                out(!(x > y));
                out(!(x >= y));
                out(x * y + 0.1);
                out(x * x - y * y);
                out(x + y + 1);
                out(x + (y + 1));
                out(x + 0d);
                out(0d - x);
                out(x * 0d);
                out(x - x);
                out(x / x);
                out(x / 3);
                out(x / 0x1p1023);
                out(x / 0x1p-1030);
                out(x % 1);
                out(x < y ? x : y);
                out(x < 0 ? -x : x);
                out(x + floatY(i));
            }
        });
    }

    @Test
    void conversionsAndNarrowTypes() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                int n = intX(i);
                long l = longX(i);
                float f = floatX(i);
                double d = doubleX(i);
                out((byte) n);
                out((short) n);
                out((char) n);
                out((float) n);
                out((double) n);
                out((int) l);
                out((float) l);
                out((double) l);
                out((int) f);
                out((long) f);
                out((double) f);
                out((byte) f);
                out((char) f);
                out((int) d);
                out((long) d);
                out((float) d);
                out((short) d);
                out((int) (float) n);
                out((long) (double) l);
                out((double) (float) d);
                out((float) (double) l);
                out((int) (long) d);
                out((char) (byte) n);
                out((short) (char) n);
                out((byte) (char) l);
                out((long) (char) n);
                out((float) (char) n);
                byte b = (byte) n;
                short s = (short) intY(i);
                char c = (char) n;
                out(b + s);
                out(b * c);
                out(c * c);
                out(b >>> 4);
                out(s >>> 20);
                out(c >> 3);
                out(~c);
                out(-b);
                out(b < c);
                out(s == c);
                out(b += s);
                out(b >>>= 1);
                out(++b);
                out(s *= s);
                out(s >>>= 3);
                out(s--);
                out(s);
                out(c -= b);
                out(c <<= 9);
                out(--c);
                boolean p = n < 0;
                boolean q = s < 0;
                out(p & q);
                out(p | q);
                out(p ^ q);
                out(p == q);
                out(!p);
                out(p &= q);
                out(q ^= true);
                n += 1000;
                n -= 32768;
                out(n++ + ++n);
                out(n-- - --n);
            }
        });
    }

    /** The variables are not final, so the Java compiler leaves the folding to the translator. */
    @Test
    void constantsFoldAsTheJvmComputes() {
        Twins.agree(1, () -> new Probe() {
            @Override
            protected void item(int i) {
                int min = Integer.MIN_VALUE;
                int minusOne = -1;
                long least = Long.MIN_VALUE;
                float nan = Float.NaN;
                float zero = 0f;
                float tiny = Float.MIN_VALUE;
                double huge = Double.MAX_VALUE;
                double tenth = 0.1;
                long odd = 0x4000004000000001L;
                out(min);
                out(min / minusOne);
                out(min % minusOne);
                out(-min);
                out(min - 1);
                out(min * min);
                out(min >>> minusOne);
                out(1 << minusOne);
                out(least);
                out(least / minusOne);
                out(least % minusOne);
                out(least - 1);
                out(least >> 64);
                out((int) least);
                out((float) odd);
                out(Math.abs(min));
                out(Math.abs(least));
                out((char) minusOne);
                out((byte) (min - 1));
                out(minusOne / 2);
                out(minusOne % 2);
                out(nan);
                out(nan < zero);
                out(nan >= zero);
                out(nan != nan);
                out((int) nan);
                out((long) nan);
                out(-zero);
                out(zero / zero);
                out(1 / -zero);
                out(zero == -zero);
                out(Math.min(zero, -zero));
                out(Math.max(-zero, zero));
                out(Math.max(nan, 1));
                out(Math.min(1, nan));
                out(tiny);
                out(tiny / 2);
                out(tiny * 1.5f);
                out(huge);
                out(huge * 2);
                out(-huge * 2);
                out((float) huge);
                out((int) huge);
                out((long) -huge);
                out(tenth * 3);
                out((float) tenth);
                out((float) tenth * 3);
                out(-5.5 % tenth);
                out(tenth * 10 - 1);
                out(Math.sqrt(-tenth));
                out(Math.rint(tenth * 25));
                out(Math.ceil(-tenth));
                out(Math.round(-tenth * 5));
                out(Integer.numberOfLeadingZeros(min << 1));
                out(Long.bitCount(least));
                out(Integer.divideUnsigned(minusOne, 3));
                out(Long.remainderUnsigned(least, 7));
                out(Math.copySign(1, -zero));
                out(1e10f);
                out(1e-10);
                out(16777216f);
                out(123456789012345678L);
                out(0x1.fffffep-126f);
                out(Double.MIN_VALUE);
                out('\uffff');
            }
        });
    }

    private static final class Scalars extends Probe {
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int whole;
        long wide;
        float single;
        double precise;

        @Override
        protected void item(int i) {
            out(flag);
            out(tiny);
            out(letter);
            out(small);
            out(whole + i);
            out(wide - i);
            out(single);
            out(precise);
            out(single * precise);
            out(whole == 0 ? 0 : intX(i) / whole);
            out(wide == 0 ? 0 : longX(i) % wide);
            out(intX(i) << whole);
            out((int) single);
        }
    }

    @Test
    void scalarFieldsOfEveryTypeChangeBetweenLaunches() {
        Twins<Scalars> twins = Twins.of(Scalars::new);
        for (int launch = 0; launch < Edges.COUNT; launch++) {
            int at = Edges.COUNT - 1 - launch;
            twins.change(probe -> {
                probe.flag = at % 2 == 0;
                probe.tiny = (byte) intX(at);
                probe.letter = (char) intX(at);
                probe.small = (short) intX(at);
                probe.whole = intX(at);
                probe.wide = longX(at);
                probe.single = floatX(at);
                probe.precise = doubleX(at);
            }).agree(Edges.COUNT);
        }
    }

    @Test
    void arraysOfEveryType() {
        Twins.agree(Edges.COUNT, () -> new Probe() {
            final boolean[] flags = new boolean[Edges.COUNT];
            final byte[] bytes = new byte[Edges.COUNT];
            final char[] chars = new char[Edges.COUNT];
            final short[] shorts = new short[Edges.COUNT];
            final int[] ints = Edges.INTS.clone();
            final long[] longs = Edges.LONGS.clone();
            final float[] floats = Edges.FLOATS.clone();
            final double[] doubles = Edges.DOUBLES.clone();

            {
                for (int i = 0; i < Edges.COUNT; i++) {
                    flags[i] = i % 3 == 0;
                    bytes[i] = (byte) ints[i];
                    chars[i] = (char) ints[i];
                    shorts[i] = (short) ints[i];
                }
            }

            @Override
            protected void item(int i) {
                out(flags[i]);
                out(bytes[i]);
                out(chars[i]);
                out(shorts[i]);
                out(flags[i] ^= ints[i] > 0);
                out(bytes[i] += 100);
                out(chars[i]--);
                out(shorts[i] *= 300);
                out(ints[i]++);
                out(longs[i] <<= ints[i]);
                out(++longs[i]);
                out(floats[i] /= 3);
                out(doubles[i]--);
                out(flags[i]);
                out(bytes[i]);
                out(chars[i]);
                out(shorts[i]);
                out(longs[i]-- + longs[i]);
                out(doubles[i] = floats[i] = ints[i]);
            }
        });
    }
}
