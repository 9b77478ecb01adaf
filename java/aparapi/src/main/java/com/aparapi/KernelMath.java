package com.aparapi;

import dev.bytelift.internal.FloatMath;

/**
 * The functions that kernels inherit. They are ordinary Java, so the translator lifts them like the kernel's own code,
 * and overrides work everywhere.
 */
abstract class KernelMath {
    private static final double LOG2_E = 1.4426950408889634;
    private static final double SQRT_2 = 1.4142135623730951;

    protected float sin(float x) {
        return FloatMath.sin(x);
    }

    protected double sin(double x) {
        return Math.sin(x);
    }

    protected float cos(float x) {
        return FloatMath.cos(x);
    }

    protected double cos(double x) {
        return Math.cos(x);
    }

    protected float tan(float x) {
        return FloatMath.tan(x);
    }

    protected double tan(double x) {
        return Math.tan(x);
    }

    protected float asin(float x) {
        return FloatMath.asin(x);
    }

    protected double asin(double x) {
        return Math.asin(x);
    }

    protected float acos(float x) {
        return FloatMath.acos(x);
    }

    protected double acos(double x) {
        return Math.acos(x);
    }

    protected float atan(float x) {
        return FloatMath.atan(x);
    }

    protected double atan(double x) {
        return Math.atan(x);
    }

    protected float atan2(float x, float y) {
        return FloatMath.atan2(x, y);
    }

    protected double atan2(double x, double y) {
        return Math.atan2(x, y);
    }

    protected final float sinh(float x) {
        return FloatMath.sinh(x);
    }

    protected final double sinh(double x) {
        return Math.sinh(x);
    }

    protected final float cosh(float x) {
        return FloatMath.cosh(x);
    }

    protected final double cosh(double x) {
        return Math.cosh(x);
    }

    protected final float tanh(float x) {
        return FloatMath.tanh(x);
    }

    protected final double tanh(double x) {
        return Math.tanh(x);
    }

    protected float exp(float x) {
        return FloatMath.exp(x);
    }

    protected double exp(double x) {
        return Math.exp(x);
    }

    protected final float expm1(float x) {
        return FloatMath.expm1(x);
    }

    protected final double expm1(double x) {
        return Math.expm1(x);
    }

    protected float log(float x) {
        return FloatMath.log(x);
    }

    protected double log(double x) {
        return Math.log(x);
    }

    protected final float log10(float x) {
        return FloatMath.log10(x);
    }

    protected final double log10(double x) {
        return Math.log10(x);
    }

    protected final float log1p(float x) {
        return FloatMath.log1p(x);
    }

    protected final double log1p(double x) {
        return Math.log1p(x);
    }

    protected float pow(float x, float y) {
        return FloatMath.pow(x, y);
    }

    protected double pow(double x, double y) {
        return Math.pow(x, y);
    }

    protected float hypot(float x, float y) {
        return FloatMath.hypot(x, y);
    }

    protected double hypot(double x, double y) {
        return Math.hypot(x, y);
    }

    protected final float cbrt(float x) {
        return FloatMath.cbrt(x);
    }

    protected final double cbrt(double x) {
        return Math.cbrt(x);
    }

    protected float IEEEremainder(float x, float y) {
        return FloatMath.IEEEremainder(x, y);
    }

    protected double IEEEremainder(double x, double y) {
        return Math.IEEEremainder(x, y);
    }

    protected float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    protected double sqrt(double x) {
        return Math.sqrt(x);
    }

    protected float floor(float x) {
        return (float) Math.floor(x);
    }

    protected double floor(double x) {
        return Math.floor(x);
    }

    protected float ceil(float x) {
        return (float) Math.ceil(x);
    }

    protected double ceil(double x) {
        return Math.ceil(x);
    }

    protected float rint(float x) {
        return (float) Math.rint(x);
    }

    protected double rint(double x) {
        return Math.rint(x);
    }

    protected float toRadians(float x) {
        return (float) Math.toRadians(x);
    }

    protected double toRadians(double x) {
        return Math.toRadians(x);
    }

    protected float toDegrees(float x) {
        return (float) Math.toDegrees(x);
    }

    protected double toDegrees(double x) {
        return Math.toDegrees(x);
    }

    protected float rsqrt(float x) {
        return 1 / (float) Math.sqrt(x);
    }

    protected double rsqrt(double x) {
        return 1 / Math.sqrt(x);
    }

    protected final float exp2(float x) {
        return FloatMath.pow(2, x);
    }

    protected final double exp2(double x) {
        return Math.pow(2, x);
    }

    protected final float exp10(float x) {
        return FloatMath.pow(10, x);
    }

    protected final double exp10(double x) {
        return Math.pow(10, x);
    }

    protected final float log2(float x) {
        return (float) log2((double) x);
    }

    /** Taking the exponent out first makes it exact for powers of two. */
    protected final double log2(double x) {
        int exponent = Math.getExponent(x * SQRT_2);
        return exponent + Math.log(Math.scalb(x, -exponent)) * LOG2_E;
    }

    protected final float sinpi(float x) {
        return (float) sinpi((double) x);
    }

    protected final double sinpi(double x) {
        return Math.sin(x * Math.PI);
    }

    protected final float cospi(float x) {
        return (float) cospi((double) x);
    }

    protected final double cospi(double x) {
        return Math.cos(x * Math.PI);
    }

    protected final float tanpi(float x) {
        return (float) tanpi((double) x);
    }

    protected final double tanpi(double x) {
        return Math.tan(x * Math.PI);
    }

    protected final float asinpi(float x) {
        return FloatMath.asin(x) / (float) Math.PI;
    }

    protected final double asinpi(double x) {
        return Math.asin(x) / Math.PI;
    }

    protected final float acospi(float x) {
        return FloatMath.acos(x) / (float) Math.PI;
    }

    protected final double acospi(double x) {
        return Math.acos(x) / Math.PI;
    }

    protected final float atanpi(float x) {
        return FloatMath.atan(x) / (float) Math.PI;
    }

    protected final double atanpi(double x) {
        return Math.atan(x) / Math.PI;
    }

    protected final float atan2pi(float x, double y) {
        return (float) atan2pi((double) x, y);
    }

    protected final double atan2pi(double x, double y) {
        return Math.atan2(x, y) / Math.PI;
    }

    protected final float mad(float x, float y, float z) {
        return x * y + z;
    }

    /** As on a device. Aparapi's JVM threads drop the sign of a negative factor. */
    protected final int mad24(int x, int y, int z) {
        return x * y + z;
    }

    protected final double mad(double x, double y, double z) {
        return x * y + z;
    }

    protected float fma(float x, float y, float z) {
        return Math.fma(x, y, z);
    }

    protected double fma(double x, double y, double z) {
        return Math.fma(x, y, z);
    }

    protected final float nextAfter(float x, float y) {
        return Math.nextAfter(x, y);
    }

    protected final double nextAfter(double x, double y) {
        return Math.nextAfter(x, y);
    }

    protected int round(float x) {
        return Math.round(x);
    }

    protected long round(double x) {
        return Math.round(x);
    }
}
