package dev.bytelift.tests.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the translator's own library on the JVM against the JDK's methods, on far more values than a device test. */
class LibraryTest {
    private static final int TRIALS = 4000;
    private static final String LEFT_TO_THE_JVM = UnsupportedOperationException.class.getName();
    private static final List<Class<?>> ORIGINALS = List.of(Math.class, Integer.class, Long.class, Float.class,
            Double.class, Short.class, Byte.class, Character.class, Boolean.class, Objects.class, Arrays.class,
            System.class, String.class);
    private static final double[] SPECIAL = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE, Double.MIN_NORMAL, Float.MAX_VALUE,
        Float.MIN_VALUE, Float.MIN_NORMAL, 65520, 0.49999999999999994, 0.49999997f};
    private static final int[] CODE_POINTS = {'a', 'b', 0, 0xe9, 0xd83d, 0xde00, 0x1f600, 0x10061, 'A', ' ', 0xc9,
        0x130, 0x10400, 0x10428, '.', '\\', 0x2003};

    private final Random random = new Random(1);

    @TestFactory
    List<DynamicTest> everyMethodBehavesAsTheJdks() throws IOException, ClassNotFoundException {
        Path classes = Path.of(System.getProperty("bytelift.test.build"), "cmake/translator/library/classes");
        List<DynamicTest> tests = new ArrayList<>();
        ClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()});
        for (Class<?> original : ORIGINALS) {
            Class<?> ours = loader.loadClass("dev.bytelift.library." + original.getSimpleName() + "Methods");
            for (Method method : ours.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    tests.add(dynamicTest(method.toString(), () -> compare(method, original)));
                }
            }
        }
        assertFalse(tests.isEmpty());
        return tests;
    }

    private void compare(Method method, Class<?> original) throws Throwable {
        MethodHandle ours = MethodHandles.publicLookup().unreflect(method);
        MethodHandle theirs = MethodHandles.lookup().unreflect(counterpart(method, original));
        Class<?>[] types = method.getParameterTypes();
        boolean hasArrays = types[0].isArray();
        // Two texts seldom agree up to a lone surrogate.
        int trials = method.getName().matches(".*IgnoreCase|regionMatches") ? TRIALS * 50
                : hasArrays ? TRIALS / 4 : TRIALS;
        int compared = 0;
        for (int trial = 0; trial < trials; trial++) {
            long seed = random.nextLong();
            String actual = outcome(ours, arguments(types, seed));
            if (!actual.contains(LEFT_TO_THE_JVM)) {
                compared++;
                assertEquals(outcome(theirs, arguments(types, seed)), actual,
                        () -> Arrays.deepToString(arguments(types, seed)));
            }
        }
        assertTrue(compared > trials / 200, "the stand-in leaves nearly all to the JVM");
    }

    private static Method counterpart(Method ours, Class<?> original) {
        Class<?>[] types = ours.getParameterTypes();
        try {
            if (original == System.class) {
                return LibraryTest.class.getDeclaredMethod("arraycopy", Object.class, int.class, Object.class,
                        int.class, int.class);
            }
            int receivers = original == String.class ? 1 : 0;
            return original.getMethod(ours.getName(), Arrays.copyOfRange(types, receivers, types.length));
        } catch (NoSuchMethodException e) {
            assumeTrue(Runtime.version().feature() >= 25, "newer than this JDK");
            throw new AssertionError(e);
        }
    }

    /** Called through a method handle, HotSpot's own arraycopy does not throw what it throws when called directly. */
    static void arraycopy(Object source, int from, Object target, int to, int count) {
        System.arraycopy(source, from, target, to, count);
    }

    private static String outcome(MethodHandle method, Object[] arguments) throws Throwable {
        Object result;
        try {
            result = method.invokeWithArguments(arguments);
            result = result instanceof IntStream stream ? stream.toArray() : result;
        } catch (StringIndexOutOfBoundsException e) {
            // The lifter checks such an index before it calls the stand-in, and has the JDK word the message.
            result = e.getClass();
        } catch (RuntimeException e) {
            // How the JDK's own null pointer messages name a variable depends on how that JDK was compiled.
            result = e.toString().replaceAll("because .* is null", "");
        }
        return Arrays.deepToString(new Object[] {result, arguments});
    }

    private static Object[] arguments(Class<?>[] types, long seed) {
        Random random = new Random(seed);
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            if (i > 0 && types[i] == types[0] && random.nextInt(types[i].isArray() ? 2 : 10) == 0) {
                arguments[i] = arguments[0];
            } else if (types[0].isArray() && types[i] == int.class) {
                // Positions may be huge, but not the length of a new array.
                boolean isHuge = types.length > 2 && random.nextInt(20) == 0;
                // JDKs disagree on which fault wins when a null array meets a negative length.
                arguments[i] = isHuge ? Integer.MAX_VALUE : random.nextInt(7) - (arguments[0] == null ? 0 : 1);
            } else if (types[0] == String.class) {
                int number = types.length < 4 && random.nextBoolean() ? CODE_POINTS[random.nextInt(CODE_POINTS.length)]
                        : random.nextInt(8) - 2;
                arguments[i] = types[i] == int.class ? number
                        : types[i].isInstance("") ? text(random) : value(types[i], random);
            } else {
                arguments[i] = value(types[i], random);
            }
        }
        return arguments;
    }

    private static Object value(Class<?> type, Random random) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(),
                    random.nextInt(random.nextInt(8) == 0 ? 200 : 9));
            for (int i = 0; i < Array.getLength(array); i++) {
                Array.set(array, i, value(type.getComponentType(), random));
            }
            return random.nextInt(30) == 0 ? null : array;
        }
        return switch (type.getName()) {
            case "boolean" -> random.nextBoolean();
            case "byte" -> (byte) random.nextInt();
            case "short" -> (short) random.nextInt();
            case "char" -> (char) (random.nextBoolean() ? random.nextInt() : random.nextInt(200));
            case "int" -> (int) integer(random, 32);
            case "long" -> integer(random, 64);
            case "float" -> (float) real(random, 160);
            case "double" -> real(random, 1100);
            default -> random.nextBoolean() ? null : "object";
        };
    }

    private static String text(Random random) {
        int[] codePoints = random.ints(random.nextInt(5), 0, CODE_POINTS.length).map(i -> CODE_POINTS[i]).toArray();
        return new String(codePoints, 0, codePoints.length);
    }

    private static long integer(Random random, int bits) {
        long sign = random.nextBoolean() ? 1 : -1;
        return sign * switch (random.nextInt(5)) {
            case 0 -> random.nextInt(4);
            case 1 -> (1L << (bits - 1)) + random.nextInt(3) - 1;
            case 2 -> (1L << random.nextInt(bits)) + random.nextInt(3) - 1;
            case 3 -> random.nextInt(random.nextBoolean() ? 70 : 2300);
            default -> random.nextLong() >> (64 - bits + random.nextInt(bits));
        };
    }

    private static double real(Random random, int exponents) {
        double sign = random.nextBoolean() ? 1 : -1;
        return sign * switch (random.nextInt(5)) {
            case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
            case 1 -> integer(random, 64) / 2.0;
            case 2 -> Math.scalb((double) random.nextInt(8192), random.nextInt(44) - 38);
            case 3 -> Math.scalb(random.nextDouble(), random.nextInt(100) - 30);
            default -> Math.scalb(random.nextDouble(), random.nextInt(2 * exponents) - exponents);
        };
    }
}
