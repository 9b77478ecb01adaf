package dev.bytelift.library;

/** The numeric methods of {@link Short} that are not intrinsics. */
public final class ShortMethods {
    private ShortMethods() {
    }

    public static int hashCode(short x) {
        return x;
    }

    public static int compare(short x, short y) {
        return x - y;
    }

    public static int compareUnsigned(short x, short y) {
        return toUnsignedInt(x) - toUnsignedInt(y);
    }

    public static int toUnsignedInt(short x) {
        return x & 0xffff;
    }

    public static long toUnsignedLong(short x) {
        return toUnsignedInt(x);
    }

    public static short reverseBytes(short x) {
        return (short) CharacterMethods.reverseBytes((char) x);
    }
}
