package dev.bytelift.internal;

/** Single-precision functions. On a device they become OpenCL's float functions, which are far cheaper than double. */
public final class FloatMath {
    private FloatMath() {
    }

    public static float sin(float a) {
        return (float) Math.sin(a);
    }

    public static float cos(float a) {
        return (float) Math.cos(a);
    }

    public static float tan(float a) {
        return (float) Math.tan(a);
    }

    public static float asin(float a) {
        return (float) Math.asin(a);
    }

    public static float acos(float a) {
        return (float) Math.acos(a);
    }

    public static float atan(float a) {
        return (float) Math.atan(a);
    }

    public static float atan2(float a, float b) {
        return (float) Math.atan2(a, b);
    }

    public static float sinh(float a) {
        return (float) Math.sinh(a);
    }

    public static float cosh(float a) {
        return (float) Math.cosh(a);
    }

    public static float tanh(float a) {
        return (float) Math.tanh(a);
    }

    public static float exp(float a) {
        return (float) Math.exp(a);
    }

    public static float expm1(float a) {
        return (float) Math.expm1(a);
    }

    public static float log(float a) {
        return (float) Math.log(a);
    }

    public static float log10(float a) {
        return (float) Math.log10(a);
    }

    public static float log1p(float a) {
        return (float) Math.log1p(a);
    }

    public static float pow(float a, float b) {
        return (float) Math.pow(a, b);
    }

    public static float hypot(float a, float b) {
        return (float) Math.hypot(a, b);
    }

    public static float cbrt(float a) {
        return (float) Math.cbrt(a);
    }

    public static float IEEEremainder(float a, float b) {
        return (float) Math.IEEEremainder(a, b);
    }
}
