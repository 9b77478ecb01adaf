package dev.bytelift.tests.host;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bytelift.Atomics;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import dev.bytelift.Range;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A refusal names the user's line and the library call, and code that follows its advice runs on the device. */
class AdviceTest {
    private static final int ITEMS = 8;
    private static final Path ROOT = Path.of(System.getProperty("bytelift.test.build")).getParent();
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    /** Advice that needs the setting of another test, by that test's file. */
    private static final Map<String, String> FOLLOWED_ELSEWHERE = Map.of(
            "Keep each layout in a constant", "SegmentsTest.java",
            "A kernel can use get, set", "SegmentsTest.java",
            "Reach that array through", "SegmentsTest.java",
            "keep the two in different arrays", "BuffersTest.java",
            "give the kernel a lambda or an instance", "ClassSourcesTest.java",
            "give it objects from only one", "ClassSourcesTest.java",
            "give the kernel an atomic of its own", "AtomicsTest.java");

    /** Advice that asks for no change to a kernel's source, but to its files, its tools or the way it is started. */
    private static final List<String> NOT_ABOUT_SOURCE = List.of("Pass a compiled Java class", "Add its jar",
            "Name the class with its package", "Compile ", "Write the IR", "Run the kernel from Java",
            "Add one of the descriptors", "Name another entry", "Return a primitive, or write", "This is a fault",
            "Call the method directly", "an agent has changed it", "do not change a kernel's fields");

    @TempDir
    Path folder;

    private final long[] results = new long[ITEMS];
    private final int[] values = {3, 1, 4, 1, 5, 9, 2, 6};
    private final List<Pair> pairs = new ArrayList<>();
    private ClassLoader generated;
    private volatile boolean stops;

    /** Each of {@code refused} has its cause, which is a pattern for the first line. */
    private record Pair(String advice, Map<String, Executable> refused, Executable followed) {
    }

    private record Point(int x, int y) {
    }

    private static final class Box {
        int value;
        Box next;
    }

    private static final class Coded extends RuntimeException {
        private static final long serialVersionUID = 1;

        int code;

        Coded(int code) {
            this.code = code;
        }

        Coded(int[] counts, int item) {
            counts[item]++;
        }
    }

    private void advice(String advice, String cause, Executable refused, Executable followed) {
        advice(advice, Map.of(cause, refused), followed);
    }

    private void advice(String advice, Map<String, Executable> refused, Executable followed) {
        pairs.add(new Pair(advice, refused, followed));
    }

    /** Falling back is an error in these tests, and so is handing an item over. */
    private Executable computes(IntToLongFunction function) {
        return () -> {
            Arrays.fill(results, -1);
            Parallel.forEach(ITEMS, i -> results[i] = function.applyAsLong(i));
            assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
        };
    }

    /** An effect comes first, so that the launch is refused before anything is built. */
    private Executable tries(IntToLongFunction function) {
        return () -> Parallel.forEach(ITEMS, i -> {
            results[i]++;
            results[i] += function.applyAsLong(i);
        });
    }

    private static Executable does(IntConsumer body) {
        return () -> Parallel.forEach(ITEMS, body);
    }

    private static Executable gives(Object expected, IntConsumer body, Supplier<Object> actual) {
        return () -> {
            Parallel.forEach(ITEMS, body);
            assertEquals(expected, actual.get());
        };
    }

    private static Executable throwsText(String message, IntConsumer body) {
        return () -> assertEquals(message,
                assertThrows(IllegalStateException.class, () -> Parallel.forEach(1, body)).getMessage());
    }

    private void adviceOnLibraries() {
        ThreadLocalRandom fromHost = ThreadLocalRandom.current();
        advice("Draw from Philox", Map.of(
                "ThreadLocalRandom.current", tries(i -> ThreadLocalRandom.current().nextInt()),
                "ThreadLocalRandom.nextInt", tries(i -> fromHost.nextInt()),
                "Math.random", tries(i -> (long) Math.random())),
                computes(i -> new SplittableRandom(42 + i).nextInt() + new Philox(42, i).nextLong()));
        advice("Compute in long", "BigDecimal", tries(i -> new BigDecimal(i * 0.1).add(BigDecimal.TEN).longValue()),
                computes(i -> Math.addExact(Math.multiplyExact(i, 10L), 1000) / 100));
        LongAdder adder = new LongAdder();
        AtomicLong total = new AtomicLong();
        int[] sum = {0};
        advice("Use Atomics on a plain array", Map.of(
                "LongAdder.add", does(i -> adder.add(i)),
                "synchronized", does(i -> {
                    synchronized (sum) {
                        sum[0] += i;
                    }
                })),
                gives(56L, i -> {
                    total.addAndGet(i);
                    Atomics.add(sum, 0, i);
                }, () -> total.get() + sum[0]));
        int[] counts = {0};
        advice("Use get and set on a segment", "VarHandle", does(i -> ELEMENT.getAndAdd(counts, 0, i)),
                gives(28, i -> Atomics.add(counts, 0, i), () -> counts[0]));
        long[] before = {System.nanoTime()};
        advice("Make this call before or after", Map.of(
                "nanoTime.* is native", tries(i -> System.nanoTime() + i),
                "toString", tries(i -> new Point(i, i).toString().length())),
                computes(i -> before[0] + i));
        advice("Give its class a hashCode()", "HashSet.add.* no hashCode",
                tries(i -> new HashSet<>().add(new Box()) ? 1 : 0),
                computes(i -> new HashSet<>().add(new Point(i, i)) ? 1 : 0));
        advice("Use Math.", "StrictMath.exp", tries(i -> (long) StrictMath.exp(i + 0.5)),
                computes(i -> (long) Math.exp(i + 0.5)));
    }

    private void adviceOnText() {
        String word = "a word";
        advice("Read strings with charAt", Map.of(
                "StringBuilder", tries(i -> {
                    StringBuilder text = new StringBuilder();
                    return text.append(word.charAt(i % 6)).length();
                }),
                "toUpperCase", tries(i -> word.toUpperCase().charAt(i % 6)),
                "split", tries(i -> word.split("\\s+").length),
                "string that is built", tries(i -> (word + i).length())),
                computes(i -> {
                    char[] text = new char[word.length()];
                    for (int k = 0; k < text.length; k++) {
                        text[k] = Character.toUpperCase(word.charAt(k));
                    }
                    return text[i % 6];
                }));
        advice("Compare the values", "== on texts", tries(i -> word.substring(i % 6) == word ? 1 : 0),
                computes(i -> word.substring(i % 6).equals(word) ? 1 : 0));
        advice("Pass its primitive values", "Point that lives on the device", does(i -> {
            throw new IllegalStateException(String.format("at %s", new Point(i, 2)));
        }), throwsText("at 0, 2", i -> {
            Point point = new Point(i, 2);
            throw new IllegalStateException(String.format("at %d, %d", point.x(), point.y()));
        }));
        advice("Build the message from fewer values", "too many values", does(i -> {
            throw new IllegalStateException("" + i + -i + ~i + i * 2 + i * 3 + i * 4 + i * 5 + i * 6 + i * 7 + i * 8
                    + i / 2 + i / 3 + i / 4 + i / 5 + i / 6 + i / 7 + i / 8 + i % 2 + i % 3 + i % 4 + i % 5 + i % 6
                    + i % 7 + i % 8 + (i ^ 1) + (i ^ 2) + (i ^ 3) + (i ^ 4) + (i ^ 5) + (i ^ 6));
        }), throwsText("00", i -> {
            throw new IllegalStateException("" + i + -i);
        }));
    }

    private void adviceOnExceptions() {
        advice("Only throw or print it", "whether this text is null", tries(i -> {
            try {
                return 10 / (values[i] - 1);
            } catch (ArithmeticException e) {
                return e.getMessage() == null ? -1 : -2;
            }
        }), computes(i -> values[i] == 1 ? -2 : 10 / (values[i] - 1)));
        advice("Keep what the handler needs", "keeps no cause", tries(i -> {
            try {
                throw new IllegalStateException(new Coded(i));
            } catch (IllegalStateException e) {
                return ((Coded) e.getCause()).code;
            }
        }), computes(i -> {
            try {
                throw new Coded(i);
            } catch (Coded e) {
                return e.code;
            }
        }));
        advice("Pass the value to the constructor", "no field code", does(i -> {
            Coded failure = new Coded(0);
            failure.code = i + 7;
            throw failure;
        }), () -> assertEquals(7, assertThrows(Coded.class, () -> Parallel.forEach(1, i -> {
            throw new Coded(i + 7);
        })).code));
        int[] counts = new int[ITEMS];
        advice("Make that change before the throw", "changes more than the exception", tries(i -> {
            try {
                throw new Coded(counts, i);
            } catch (Coded e) {
                return e.code;
            }
        }), gives(ITEMS, i -> {
            try {
                counts[i]++;
                throw new Coded(0);
            } catch (Coded e) {
                results[i] = e.code;
            }
        }, () -> IntStream.of(counts).sum()));
        List<Integer> list = new ArrayList<>(List.of(4));
        advice("Build it from primitives and strings", "passes through a handler", does(i -> {
            try {
                throw new IllegalStateException(String.valueOf(list));
            } finally {
                results[i]++;
            }
        }), throwsText("[4]", i -> {
            try {
                throw new IllegalStateException("[" + list.get(0).intValue() + "]");
            } finally {
                results[i]++;
            }
        }));
        advice("Catch it in the kernel", "may suppress", does(i -> {
            Coded first = new Coded(i);
            for (int k = 0; k < values[i]; k++) {
                first.addSuppressed(new Coded(k));
            }
            throw first;
        }), computes(i -> {
            try {
                Coded first = new Coded(i);
                for (int k = 0; k < values[i]; k++) {
                    first.addSuppressed(new Coded(k));
                }
                throw first;
            } catch (Coded e) {
                return e.code;
            }
        }));
        ByteBuffer bytes = ByteBuffer.allocate(5);
        advice("Test for the condition with an if", "whether the exception", tries(i -> {
            try {
                return bytes.slice(i, 1).get(0);
            } catch (IndexOutOfBoundsException e) {
                return -1;
            }
        }), computes(i -> i < bytes.limit() ? bytes.slice(i, 1).get(0) : -1));
    }

    private static long sumOfTail(int[] array, int from) {
        long sum = 0;
        for (int k = from; k < array.length; k++) {
            array[k] = k;
            sum += array[k / 2];
        }
        return sum;
    }

    private long lengthOfChain(int i) {
        Box first = null;
        for (int k = 0; k < values[i]; k++) {
            Box box = new Box();
            box.next = first;
            first = box;
        }
        long length = 0;
        for (; first != null; first = first.next) {
            length++;
        }
        return length;
    }

    private static int depthSum(int n) {
        return n == 0 ? 0 : depthSum(n - 1) * 3 + n;
    }

    private void adviceOnRoom() {
        advice("Use a constant or a field, or cap it", "no bound",
                computes(i -> sumOfTail(new int[values[i] * 40], 0)),
                computes(i -> sumOfTail(new int[Math.min(values[i] * 40, 400)], 0)));
        advice("Store the results last", Map.of(
                "no bound", tries(i -> sumOfTail(new int[values[i]], 0)),
                "room for 512 of the .*Box", tries(this::lengthOfChain)),
                computes(i -> sumOfTail(new int[values[i]], 0) + lengthOfChain(i)));
        int[] shared = new int[ITEMS * 70_000];
        advice("Allocate an array of primitives on the host", Map.of(
                "280000 bytes", tries(i -> sumOfTail(new int[70_000], 69_990)),
                "arrays need", tries(i -> sumOfTail(new int[40_000], values[i]) + sumOfTail(new int[40_000], i))),
                computes(i -> {
                    long sum = 0;
                    for (int k = 0; k < 70_000; k++) {
                        shared[i * 70_000 + k] = k;
                        sum += shared[i * 70_000 + k / 2];
                    }
                    return sum;
                }));
        advice("Use a loop, with a part", "recurses more deeply", computes(i -> depthSum(values[i] * 300)),
                computes(i -> {
                    int top = i * 3000;
                    for (int n = values[i] * 300; n > 0; n--) {
                        shared[top++] = n;
                    }
                    int sum = 0;
                    while (top > i * 3000) {
                        sum = sum * 3 + shared[--top];
                    }
                    return sum;
                }));
        advice("Keep their numbers in an array", "chain of lambdas", tries(i -> {
            IntUnaryOperator all = x -> x;
            for (int k = 0; k < i; k++) {
                IntUnaryOperator earlier = all;
                int factor = values[k];
                all = x -> earlier.applyAsInt(x) * factor;
            }
            return all.applyAsInt(1);
        }), computes(i -> {
            int x = 1;
            for (int k = 0; k < i; k++) {
                x *= values[k];
            }
            return x;
        }));
    }

    private void adviceOnTheHostsObjects() {
        Box[] boxes = Stream.generate(Box::new).limit(ITEMS).toArray(Box[]::new);
        int[][] rows = new int[ITEMS][1];
        advice("Assign the primitive fields", Map.of(
                "Box.next", does(i -> boxes[i].next = boxes[0]),
                "int\\[] lives on the device", does(i -> rows[i] = new int[] {i})),
                gives(14, i -> {
                    boxes[i].value = i;
                    rows[i][0] = i;
                }, () -> boxes[7].value + rows[7][0]));
        advice("Set its fields first", "still uses it", does(i -> {
            Box box = new Box();
            boxes[i] = box;
            box.value = 2 * i;
        }), gives(14, i -> {
            Box box = new Box();
            box.value = 2 * i;
            boxes[i] = box;
        }, () -> boxes[7].value));
        Point[] points = new Point[ITEMS];
        advice("Let each item assign only", "several work items", does(i -> {
            results[i] = 1;
            points[i / 2] = new Point(i, i);
            results[i] = points[i / 2].x();
        }), gives(new Point(7, 7), i -> {
            results[i] = 1;
            points[i] = new Point(i, i);
            results[i] = points[i].x();
        }, () -> points[7]));
        advice("Read it once, before the loop", "watches", tries(i -> {
            int count = 0;
            while (!stops && count < values[i]) {
                count++;
            }
            return count;
        }), computes(i -> {
            boolean hasStopped = stops;
            int count = 0;
            while (!hasStopped && count < values[i]) {
                count++;
            }
            return count;
        }));
        Object[] mixed = {new int[] {1, 2}, new long[] {3, 4}};
        advice("Copy the elements in a loop", "System.arraycopy", tries(i -> {
            Object copy = i % 2 == 0 ? new int[2] : new long[2];
            System.arraycopy(mixed[i % 2], 0, copy, 0, 2);
            return copy instanceof int[] ints ? ints[1] : ((long[]) copy)[1];
        }), computes(i -> {
            long[] copy = new long[2];
            for (int k = 0; k < copy.length; k++) {
                copy[k] = mixed[i % 2] instanceof int[] ints ? ints[k] : ((long[]) mixed[i % 2])[k];
            }
            return copy[1];
        }));
        byte[] bytes = {5};
        boolean[] flags = {true};
        Object[] both = {bytes, flags};
        advice("Keep the two kinds in different fields", "byte\\[] or a boolean",
                tries(i -> both[i % 2] instanceof byte[] found ? found[0] : 0),
                computes(i -> i % 2 == 0 ? bytes[0] : flags[0] ? 1 : 0));
        Object[] nested = {new Object[] {new Object[] {new Object[] {null}}}};
        Box chain = new Box();
        chain.next = new Box();
        advice("Give the nodes a class", "nested here", tries(i -> {
            int depth = 0;
            for (Object[] node = nested; node != null; node = (Object[]) node[0]) {
                depth++;
            }
            return depth;
        }), computes(i -> {
            int depth = 0;
            for (Box node = chain; node != null; node = node.next) {
                depth++;
            }
            return depth;
        }));
    }

    private void adviceOnBuffers() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(16).putLong(0, 0x0102030405060708L);
        advice("Use the forms of get and put", "ByteBuffer.get", tries(i -> bytes.get()), computes(i -> bytes.get(i)));
        advice("Write slice(...).order(...)", "byte order", tries(i -> bytes.order(LITTLE_ENDIAN).getInt(i)),
                computes(i -> bytes.slice(i, 4).order(LITTLE_ENDIAN).getInt(0)));
        ByteBuffer[] kinds = {bytes, ByteBuffer.allocate(16)};
        advice("Slice it on the host", "direct or not", tries(i -> kinds[i % 2].slice(i, 4).get(1)),
                computes(i -> kinds[i % 2].get(i + 1)));
        advice("Compare offsets", "identity of a view", tries(i -> {
            ByteBuffer one = bytes.slice(i, 4);
            ByteBuffer other = values[i] == i ? one : bytes.slice(values[i], 4);
            return one == other ? 1 : 0;
        }), computes(i -> values[i] == i ? 1 : 0));
        advice("Use instanceof", "exact class of a view",
                tries(i -> bytes.asIntBuffer().getClass() == IntBuffer.class ? 1 : 0),
                computes(i -> (Object) bytes.asIntBuffer() instanceof IntBuffer ? 1 : 0));
        advice("Index the array itself", "can only wrap", tries(i -> IntBuffer.wrap(new int[] {i, 2}).get(i % 2)),
                computes(i -> new int[] {i, 2}[i % 2]));
        int[][] rows = {values, {1}};
        IntBuffer view = IntBuffer.wrap(values);
        IntBuffer[] views = {view, IntBuffer.wrap(rows[1])};
        advice("Reach that memory either as arrays", "shares memory", does(i -> rows[i % 2][0] |= view.get(0) & 0),
                computes(i -> views[i % 2].get(0) + view.get(i)));
    }

    private static class Tiles extends Kernel {
        @Local
        final int[][] rows;
        @Local
        final int[] first;
        final int[] out;

        Tiles(int[][] rows, int[] first, int[] out) {
            this.rows = rows;
            this.first = first;
            this.out = out;
        }

        @Override
        public void run() {
            int i = getLocalId();
            rows[i][0] = 1 + i;
            first[i] = 10 + i;
            localBarrier();
            out[i] = rows[1 - i][0] + first[1 - i];
        }

        final void launch() {
            execute(Range.create(2, 2));
            assertArrayEquals(new int[] {13, 11}, out);
        }
    }

    private static final class Stepper extends Kernel {
        final Stepper[] peers = {this, null};
        final int[] out = new int[2];
        final boolean usesField;
        int step = 5;

        Stepper(boolean usesField) {
            this.usesField = usesField;
        }

        @Override
        public void run() {
            int i = getGlobalId();
            int own = usesField ? ++step : step + 1;
            out[i] = own + peers[out[i]].step;
        }
    }

    private void adviceOnKernelClasses() {
        int[] one = new int[2];
        Executable followed = () -> new Tiles(new int[2][1], new int[2], new int[2]).launch();
        advice("Allocate it in one piece", "not a rectangular",
                () -> new Tiles(new int[][] {{0}, {0, 0}}, new int[2], new int[2]).launch(), followed);
        // A class of its own, since only a translation looks at where a local array comes from.
        advice("Give each local field", "share an array", () -> new Tiles(new int[2][1], one, one) {
        }.launch(), followed);
        advice("Keep it in a local variable", "own field step", () -> new Stepper(true).execute(2), () -> {
            Stepper kernel = new Stepper(false);
            kernel.execute(2);
            assertArrayEquals(new int[] {11, 11}, kernel.out);
        });
    }

    private static String repeated(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining("\n"));
    }

    /** A class of the source that is too long to be written out. */
    private IntToLongFunction generated(String name) throws IOException, ReflectiveOperationException {
        if (generated == null) {
            Map<String, String> bodies = Map.of(
                    "Nested", "return link0(i);",
                    "Long", "long s = i;" + repeated(12, k -> "s = part" + k + "(s);") + "return s;",
                    "Wide", "return 0" + repeated(130, k -> " + B" + k + "[i]") + ";");
            String source = "public class Large { static int[] A = new int[8];"
                    + repeated(130, k -> "static int[] B" + k + " = new int[8];")
                    + repeated(210, k -> "static long link" + k + "(long s) { return link" + (k + 1) + "(s * 3 + 1); }")
                    + "static long link210(long s) { return s; }"
                    + repeated(12, k -> "static long part" + k + "(long s) {"
                            + "s = s * 3 + A[(int) s & 7];".repeat(2000) + "return s; }")
                    + bodies.entrySet().stream().map(body -> "public static class " + body.getKey()
                            + " implements java.util.function.IntToLongFunction { public long applyAsLong(int i) {"
                            + body.getValue() + "} }").collect(joining()) + "}";
            generated = new URLClassLoader(new URL[] {Sources.compile(folder, "", "Large", source).toUri().toURL()});
        }
        return (IntToLongFunction) generated.loadClass("Large$" + name).getConstructor().newInstance();
    }

    private void adviceOnSize() {
        advice("Use a table or a loop", "nested too deeply", () -> tries(generated("Nested")).execute(),
                computes(i -> {
                    long sum = i;
                    for (int k = 0; k < 210; k++) {
                        sum = sum * 3 + 1;
                    }
                    return sum;
                }));
        int[][] rows = new int[130][ITEMS];
        Arrays.fill(rows, values);
        advice("Hold some of them as rows", "arrays, and the limit", () -> tries(generated("Wide")).execute(),
                computes(i -> {
                    long sum = 0;
                    for (int[] row : rows) {
                        sum += row[i];
                    }
                    return sum;
                }));
        advice("Split it into several kernels", "too large", () -> tries(generated("Long")).execute(),
                computes(i -> {
                    long sum = i;
                    for (int k = 0; k < 24_000; k++) {
                        sum = sum * 3 + values[(int) sum & 7];
                    }
                    return sum;
                }));
    }

    private List<Pair> allPairs() {
        adviceOnLibraries();
        adviceOnText();
        adviceOnExceptions();
        adviceOnRoom();
        adviceOnTheHostsObjects();
        adviceOnBuffers();
        adviceOnKernelClasses();
        adviceOnSize();
        return pairs;
    }

    @TestFactory
    Stream<DynamicTest> followingTheAdviceWorks() {
        return allPairs().stream().map(pair -> dynamicTest(pair.advice(), () -> {
            pair.refused().forEach((cause, launch) -> {
                String message = assertThrows(DeviceException.class, launch, cause).getMessage();
                assertTrue(message.matches("(?s)(AdviceTest|Large).java(:\\d+)?: error: [^\n]*" + cause + ".*help: "
                        + Pattern.quote(pair.advice()) + ".*"), message);
            });
            pair.followed().execute();
        }));
    }

    private static List<Path> filesIn(String... folders) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : folders) {
            try (Stream<Path> all = Files.walk(ROOT.resolve(name))) {
                all.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files;
    }

    /** In the translator, advice is the only literal that is a sentence, apart from remarks and the JVM's messages. */
    private static Set<String> allAdvice() throws IOException {
        Pattern sentence = Pattern.compile("(?<!textRecipe\\()\"([A-Z][a-z]* [^\"\n]*\\.)\"");
        Pattern help = Pattern.compile("help: \"?\\s*(?:\\+ \\(.*\\? \")?([^\"]+)\"(?:\\s*: \"([^\"]+))?");
        Set<String> found = new TreeSet<>();
        for (Path file : filesIn("translator/src", "translator/library/java", "java/core/src/main/java")) {
            String text = Files.readString(file).replaceAll("\"\\s+(\\+ )?\"", "");
            if (!file.startsWith(ROOT.resolve("translator/src/schedule"))) {
                (file.startsWith(ROOT.resolve("java")) ? help : sentence).matcher(text).results().forEach(match ->
                        IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group)
                                .filter(piece -> piece != null).forEach(found::add));
            }
        }
        return found;
    }

    @Test
    void everyPieceOfAdviceIsFollowed() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("translator")), "a bundle has no sources");
        List<String> known = new ArrayList<>(NOT_ABOUT_SOURCE);
        allPairs().forEach(pair -> known.add(pair.advice()));
        for (Path file : filesIn("tests/java/src/test")) {
            for (Map.Entry<String, String> entry : FOLLOWED_ELSEWHERE.entrySet()) {
                if (file.endsWith(entry.getValue()) && Files.readString(file).contains(entry.getKey())) {
                    known.add(entry.getKey());
                }
            }
        }
        Set<String> given = allAdvice();
        assertEquals(List.of(), given.stream().filter(text -> known.stream().noneMatch(text::startsWith)).toList(),
                "no test follows this advice");
        assertEquals(List.of(), known.stream().filter(start -> given.stream().noneMatch(text -> text.startsWith(start)))
                .toList(), "this advice is not given");
    }

    @Test
    void codeOnARarePathIsNotRefusedHoweverLarge() throws Throwable {
        computes(i -> values[i] < 0 ? new BigDecimal(i * 0.1).sqrt(MathContext.DECIMAL64).longValue()
                : values[i] == 99 ? BigInteger.valueOf(i).pow(i).intValue()
                : values[i] == 88 ? System.getProperty("user.name").length()
                : values[i] == 77 ? String.format("%d", i).split("-").length : i).execute();
    }
}
