package dev.bytelift.tests.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.runtime.ChildJvm;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the arithmetic for weak devices on the JVM, against the JVM's own, on far more values than a device test. */
@Tag("once")
class SoftArithmeticTest {
    private static final int TRIALS = ChildJvm.LONG ? 5_000_000 : 20_000;
    private static final long[] FEW_BITS = {0, 1, 2, 3, -1, -2, 1 << 28, 3 << 28, (1 << 28) + 1, 1L << 51};
    private static ClassLoader loader;

    private final SplittableRandom random = new SplittableRandom(1);

    private interface Oracle {
        double of(double a, double b, double c);
    }

    @BeforeAll
    static void findTheLibrary() throws IOException {
        Path classes = Path.of(System.getProperty("bytelift.test.build"), "cmake/translator/library/classes");
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
    }

    private static MethodHandle method(String owner, String name) throws ReflectiveOperationException {
        Method method = Arrays.stream(loader.loadClass("dev.bytelift.library." + owner).getDeclaredMethods())
                .filter(each -> each.getName().equals(name)).findAny().orElseThrow();
        method.setAccessible(true);
        return MethodHandles.lookup().unreflect(method);
    }

    /** Takes three operands of one type, and ignores those that the method does not. */
    private static MethodHandle ternary(MethodHandle method, Class<?> type) {
        int count = method.type().parameterCount();
        return MethodHandles.explicitCastArguments(
                MethodHandles.dropArguments(method, count, Collections.nCopies(3 - count, type)),
                MethodType.methodType(type, type, type, type));
    }

    /** Of any size, of a moderate one, or near {@code other}; often with a significand that leads to ties. */
    private double near(double other, boolean isFloat) {
        int largest = isFloat ? 150 : 1075;
        long fraction = random.nextBoolean() ? random.nextLong()
                : FEW_BITS[random.nextInt(FEW_BITS.length)] << random.nextInt(52);
        double unit = Double.longBitsToDouble(fraction & (1L << 52) - 1 | 0x3ffL << 52);
        double value = switch (random.nextInt(8)) {
            case 0 -> isFloat ? Edges.FLOATS[random.nextInt(Edges.COUNT)] : Edges.DOUBLES[random.nextInt(Edges.COUNT)];
            case 1, 2 -> Math.scalb(unit, random.nextInt(-largest, largest));
            case 3 -> Math.scalb(unit, Math.getExponent(other) + random.nextInt(-60, 60));
            case 4 -> other + random.nextInt(-3, 4) * (isFloat ? Math.ulp((float) other) : Math.ulp(other));
            default -> Math.scalb(unit, random.nextInt(-8, 11));
        };
        value = random.nextBoolean() ? value : -value;
        return isFloat ? (float) value : value;
    }

    private double[] operands(int trial, boolean isFloat) {
        boolean isEdge = trial < Edges.PAIRS;
        double a = !isEdge ? near(1, isFloat) : isFloat ? Edges.floatX(trial) : Edges.doubleX(trial);
        double b = !isEdge ? near(a, isFloat) : isFloat ? Edges.floatY(trial) : Edges.doubleY(trial);
        return new double[] {a, b, near(a * b, isFloat)};
    }

    private void onDoubles(String name, Oracle oracle) throws Throwable {
        MethodHandle soft = ternary(method("SoftDoubles", name), long.class);
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] x = operands(trial, false);
            long bits = (long) soft.invokeExact(bits(x[0]), bits(x[1]), bits(x[2]));
            assertEquals(oracle.of(x[0], x[1], x[2]), Double.longBitsToDouble(bits), () -> name + Arrays.toString(x));
        }
    }

    private void onFloats(String name, Oracle oracle) throws Throwable {
        MethodHandle soft = ternary(method("SoftFloats", name), float.class);
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] x = operands(trial, true);
            float actual = (float) soft.invokeExact((float) x[0], (float) x[1], (float) x[2]);
            assertEquals((float) oracle.of(x[0], x[1], x[2]), actual, () -> name + Arrays.toString(x));
        }
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    @Test
    void doublesHaveTheJvmsBits() throws Throwable {
        onDoubles("add", (a, b, c) -> a + b);
        onDoubles("multiply", (a, b, c) -> a * b);
        onDoubles("divide", (a, b, c) -> a / b);
        onDoubles("remainder", (a, b, c) -> a % b);
        onDoubles("ieeeRemainder", (a, b, c) -> Math.IEEEremainder(a, b));
        onDoubles("fma", Math::fma);
        onDoubles("sqrt", (a, b, c) -> Math.sqrt(a));
        onDoubles("min", (a, b, c) -> Math.min(a, b));
        onDoubles("max", (a, b, c) -> Math.max(a, b));
        onDoubles("floor", (a, b, c) -> Math.floor(a));
        onDoubles("ceil", (a, b, c) -> Math.ceil(a));
        onDoubles("rint", (a, b, c) -> Math.rint(a));
    }

    @Test
    void conversionsAndComparisonsAreTheJvms() throws Throwable {
        MethodHandle compare = method("SoftDoubles", "compare");
        MethodHandle toInt = method("SoftDoubles", "toInt");
        MethodHandle toLong = method("SoftDoubles", "toLong");
        MethodHandle toFloat = method("SoftDoubles", "toFloat");
        MethodHandle fromLong = method("SoftDoubles", "fromLong");
        MethodHandle fromFloat = method("SoftDoubles", "fromFloat");
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] x = operands(trial, false);
            double a = x[0];
            double b = x[1];
            long whole = trial < Edges.COUNT ? Edges.LONGS[trial] : bits(a) >> random.nextInt(64);
            assertEquals(a < b ? -1 : a > b ? 1 : a == b ? 0 : 7, (int) compare.invokeExact(bits(a), bits(b), 7));
            assertEquals((int) b, (int) toInt.invokeExact(bits(b)));
            assertEquals((long) b, (long) toLong.invokeExact(bits(b)));
            assertEquals((float) b, (float) toFloat.invokeExact(bits(b)));
            assertEquals((double) whole, Double.longBitsToDouble((long) fromLong.invokeExact(whole)));
            assertEquals((float) b, Double.longBitsToDouble((long) fromFloat.invokeExact((float) b)));
        }
    }

    @Test
    void floatsHaveTheJvmsBits() throws Throwable {
        onFloats("add", (a, b, c) -> (float) a + (float) b);
        onFloats("subtract", (a, b, c) -> (float) a - (float) b);
        onFloats("multiply", (a, b, c) -> (float) a * (float) b);
        onFloats("divide", (a, b, c) -> (float) a / (float) b);
        onFloats("fma", (a, b, c) -> Math.fma((float) a, (float) b, (float) c));
        onFloats("sqrt", (a, b, c) -> Math.sqrt(a));
    }

    @Test
    void aConstantDivisorGivesTheJvmsBits() throws Throwable {
        MethodHandle divide = method("SoftFloats", "divideByConstant");
        for (int trial = 0; trial < TRIALS; trial++) {
            float a = (float) operands(trial, true)[0];
            float b = Math.abs((float) near(a, true));
            b = b >= 0x1p-20f && b <= 0x1p40f ? b : 3 + trial % 1000;
            assertEquals(a / b, (float) divide.invokeExact(a, b, 1 / b));
        }
    }

    /** The JVM's estimates are exact, and a device's are not. */
    @Test
    void poorEstimatesAreCorrected() throws Throwable {
        MethodHandle quotient = method("SoftFloats", "roundedQuotient");
        MethodHandle root = method("SoftFloats", "roundedRoot");
        for (int trial = 0; trial < TRIALS; trial++) {
            int y = random.nextInt(1 << 23, 1 << 24);
            int x = random.nextInt(1 << 23, 1 << 24);
            x <<= x < y ? 1 : 0;
            assertEquals((int) ((float) x / y * 0x1p23f), (int) quotient.invokeExact(x, y, spoiled(1f / y)));
            float exact = (float) Math.sqrt(x * 0x1p23);
            assertEquals((int) exact, (int) root.invokeExact(x, spoiled(exact)));
        }
    }

    private float spoiled(float exact) {
        return Float.intBitsToFloat(Float.floatToRawIntBits(exact) + random.nextInt(-16, 17));
    }

    /** StrictMath is within an ulp of the truth, so these bounds are OpenCL's less one. */
    @ParameterizedTest
    @CsvSource({"sin,3", "cos,3", "tan,4", "asin,3", "acos,3", "atan,4", "atan2,5", "sinh,3", "cosh,3", "tanh,4",
        "exp,2", "expm1,2", "log,2", "log10,2", "log1p,1", "pow,15", "hypot,3", "cbrt,1"})
    void aTranscendentalFunctionIsWithinItsBound(String name, int ulps) throws Throwable {
        MethodHandle own = method("SoftMath", name);
        MethodHandle soft = ternary(own, double.class);
        MethodHandle strict =
                ternary(MethodHandles.lookup().findStatic(StrictMath.class, name, own.type()), double.class);
        for (int trial = 0; trial < TRIALS; trial++) {
            double[] x = operands(trial, false);
            if (name.equals("pow") && trial >= Edges.PAIRS && trial % 2 == 0) {
                // The error grows with the result's exponent.
                x[1] = random.nextDouble(-745, 710) / Math.log(x[0]);
            }
            double expected = (double) strict.invokeExact(x[0], x[1], x[2]);
            double actual = (double) soft.invokeExact(x[0], x[1], x[2]);
            boolean isSpecial = !Double.isFinite(expected) || expected == 0 && actual == 0;
            if (isSpecial ? Double.compare(expected, actual) != 0
                    : !(Math.abs(expected - actual) <= ulps * Math.ulp(expected))) {
                fail(name + Arrays.toString(x) + " is " + actual + ", not " + expected);
            }
        }
    }

    @Test
    void theHardestAngleKeepsItsDigits() throws Throwable {
        double angle = Math.scalb(6381956970095103d, 797);
        double cosine = (double) method("SoftMath", "cos").invokeExact(angle);
        assertTrue(Math.abs(cosine - StrictMath.cos(angle)) <= Math.ulp(cosine));
    }
}
