package dev.bytelift.library;

/** The numeric methods of {@link Boolean} that are not intrinsics. */
public final class BooleanMethods {
    private BooleanMethods() {
    }

    public static int hashCode(boolean x) {
        return x ? 1231 : 1237;
    }

    public static int compare(boolean x, boolean y) {
        return (x ? 1 : 0) - (y ? 1 : 0);
    }

    public static boolean logicalAnd(boolean x, boolean y) {
        return x & y;
    }

    public static boolean logicalOr(boolean x, boolean y) {
        return x | y;
    }

    public static boolean logicalXor(boolean x, boolean y) {
        return x ^ y;
    }
}
