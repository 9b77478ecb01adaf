package dev.bytelift.library;

/** The numeric methods of {@link Integer} that are not intrinsics. */
public final class IntegerMethods {
    private IntegerMethods() {
    }

    public static int hashCode(int x) {
        return x;
    }

    public static int compare(int x, int y) {
        return (x > y ? 1 : 0) - (x < y ? 1 : 0);
    }

    public static int compareUnsigned(int x, int y) {
        return compare(x ^ Integer.MIN_VALUE, y ^ Integer.MIN_VALUE);
    }

    public static int signum(int x) {
        return compare(x, 0);
    }

    public static int sum(int x, int y) {
        return x + y;
    }

    public static int min(int x, int y) {
        return Math.min(x, y);
    }

    public static int max(int x, int y) {
        return Math.max(x, y);
    }

    public static long toUnsignedLong(int x) {
        return x & 0xffffffffL;
    }

    public static int highestOneBit(int x) {
        return x == 0 ? 0 : 1 << (31 - Integer.numberOfLeadingZeros(x));
    }

    public static int lowestOneBit(int x) {
        return x & -x;
    }

    public static int numberOfTrailingZeros(int x) {
        return Integer.bitCount(~x & (x - 1));
    }

    public static int rotateLeft(int x, int distance) {
        return x << distance | x >>> -distance;
    }

    public static int rotateRight(int x, int distance) {
        return x >>> distance | x << -distance;
    }

    public static int reverseBytes(int x) {
        return rotateLeft(x & 0xff00ff00, 8) | rotateRight(x & 0x00ff00ff, 8);
    }

    public static int reverse(int x) {
        return swapFields(swapFields(swapFields(reverseBytes(x), 0x0f0f0f0f, 4), 0x33333333, 2), 0x55555555, 1);
    }

    private static int swapFields(int x, int lowFields, int width) {
        return (x & lowFields) << width | x >>> width & lowFields;
    }

    public static int compress(int x, int mask) {
        int result = 0;
        int packed = 1;
        for (int rest = mask; rest != 0; rest &= rest - 1) {
            result |= (x & lowestOneBit(rest)) != 0 ? packed : 0;
            packed <<= 1;
        }
        return result;
    }

    public static int expand(int x, int mask) {
        int result = 0;
        int packed = 1;
        for (int rest = mask; rest != 0; rest &= rest - 1) {
            result |= (x & packed) != 0 ? lowestOneBit(rest) : 0;
            packed <<= 1;
        }
        return result;
    }
}
