package dev.bytelift.library;

/** The numeric methods of {@link Byte} that are not intrinsics. */
public final class ByteMethods {
    private ByteMethods() {
    }

    public static int hashCode(byte x) {
        return x;
    }

    public static int compare(byte x, byte y) {
        return x - y;
    }

    public static int compareUnsigned(byte x, byte y) {
        return toUnsignedInt(x) - toUnsignedInt(y);
    }

    public static int toUnsignedInt(byte x) {
        return x & 0xff;
    }

    public static long toUnsignedLong(byte x) {
        return toUnsignedInt(x);
    }
}
