package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Kernel;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The code of a kernel grows with its source, and not with its call tree. */
class LargeKernelsTest {
    private static final int ITEMS = 6;

    private static final class Sum {
        long total;
    }

    /** Its tree has 4^8 calls of the innermost method. */
    private static final class Tree extends Kernel {
        final int[] table = new Random(1).ints(64, 0, 64).toArray();
        final float[] other = new float[64];
        final int[] visits = new int[ITEMS];
        final long[] results = new long[ITEMS];

        int leaf(int item, int x, Sum sum) {
            visits[item]++;
            sum.total = sum.total * 3 + x;
            return table[table[x & 63]] + (int) other[table[x >>> 26]];
        }

        int level1(int item, int x, Sum sum) {
            return leaf(item, x, sum) + leaf(item, x + 1, sum) * leaf(item, x * 5, sum) - leaf(item, ~x, sum);
        }

        int level2(int item, int x, Sum sum) {
            return level1(item, level1(item, x, sum), sum) ^ level1(item, level1(item, -x, sum), sum);
        }

        int level3(int item, int x, Sum sum) {
            return level2(item, level2(item, x, sum), sum) + level2(item, level2(item, x + 7, sum), sum);
        }

        int level4(int item, int x, Sum sum) {
            return x % 3 == 0 ? level3(item, level3(item, x, sum), sum) : level3(item, level3(item, 1, sum), sum) + x;
        }

        int level5(int item, int x, Sum sum) {
            return x % 2 == 0 ? level4(item, level4(item, x, sum), sum) : level4(item, level4(item, 2, sum), sum) - x;
        }

        int level6(int item, int x, Sum sum) {
            return x > 0 ? level5(item, level5(item, x, sum), sum) : level5(item, level5(item, 3, sum), sum) * x;
        }

        int level7(int item, int x, Sum sum) {
            return x > 9 ? level6(item, level6(item, x, sum), sum) : level6(item, level6(item, 4, sum), sum) | x;
        }

        void item(int item) {
            Sum sum = new Sum();
            int value = item < 3 ? level7(item, level7(item, item, sum), sum)
                    : level7(item, level7(item, -item, sum), sum);
            results[item] = sum.total + value;
        }

        @Override
        public void run() {
            item(getGlobalId());
        }
    }

    private static final class Parser {
        private final char[] text;
        private int at;

        Parser(char[] text) {
            this.text = text;
        }

        boolean takes(char wanted) {
            boolean isNext = at < text.length && text[at] == wanted;
            at += isNext ? 1 : 0;
            return isNext;
        }

        long sum() {
            long value = product();
            for (boolean adds = takes('+'); adds || takes('-'); adds = takes('+')) {
                value = adds ? value + product() : value - product();
            }
            return value;
        }

        long product() {
            long value = factor();
            for (boolean multiplies = takes('*'); multiplies || takes('/'); multiplies = takes('*')) {
                value = multiplies ? value * factor() : value / factor();
            }
            return value;
        }

        long factor() {
            if (takes('-')) {
                return -factor();
            } else if (takes('(')) {
                long value = sum();
                takes(')');
                return value;
            }
            return text[at++] - '0';
        }
    }

    @Test
    void aCycleOfMethodsInsideAHandlerStaysSmall() {
        char[][] texts = {"1+2*3".toCharArray(), "(4-(2*-3))/2".toCharArray(), "1+(2/(3-3))".toCharArray()};
        long[] values = new long[texts.length];
        Kernel kernel = OnDevice.execute(new Kernel() {
            @Override
            public void run() {
                long value;
                try {
                    value = new Parser(texts[getGlobalId()]).sum();
                } catch (ArithmeticException e) {
                    value = -1;
                }
                values[getGlobalId()] = value;
            }
        }, texts.length);
        assertArrayEquals(new long[] {7, 5, -1}, values);
        assertTrue(kernel.getOpenCLSource().lines().count() < 4000);
    }

    @Test
    void methodsWithEffectsAndChecksAreTranslatedOnce() {
        Tree kernel = OnDevice.execute(new Tree(), ITEMS);
        Tree expected = new Tree();
        for (int item = 0; item < ITEMS; item++) {
            expected.item(item);
        }
        assertArrayEquals(expected.results, kernel.results);
        assertArrayEquals(expected.visits, kernel.visits);
        assertTrue(kernel.getOpenCLSource().lines().count() < 5000);

        kernel.table[kernel.table[0]] = 64;
        Throwable failure = assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(ITEMS));
        assertEquals("Index 64 out of bounds for length 64", failure.getMessage());
        assertEquals("leaf", failure.getStackTrace()[0].getMethodName());
    }
}
