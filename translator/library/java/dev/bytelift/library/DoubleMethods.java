package dev.bytelift.library;

/** The numeric methods of {@link Double} that are not intrinsics. */
public final class DoubleMethods {
    private DoubleMethods() {
    }

    public static boolean isNaN(double x) {
        return x != x;
    }

    public static boolean isInfinite(double x) {
        return Math.abs(x) == Double.POSITIVE_INFINITY;
    }

    public static boolean isFinite(double x) {
        return Math.abs(x) < Double.POSITIVE_INFINITY;
    }

    public static long doubleToLongBits(double x) {
        return isNaN(x) ? 0x7ff8000000000000L : Double.doubleToRawLongBits(x);
    }

    public static int hashCode(double x) {
        return LongMethods.hashCode(doubleToLongBits(x));
    }

    public static int compare(double x, double y) {
        return LongMethods.compare(rank(x), rank(y));
    }

    /** An integer that sorts as x does, with -0.0 below 0.0 and NaN on top. */
    private static long rank(double x) {
        long bits = doubleToLongBits(x);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    public static double sum(double x, double y) {
        return x + y;
    }

    public static double min(double x, double y) {
        return Math.min(x, y);
    }

    public static double max(double x, double y) {
        return Math.max(x, y);
    }
}
