package dev.bytelift.tests.host;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Advice on what a kernel makes, and on the host's objects and memory. */
final class DataAdvice extends AdviceExamples {
    private volatile boolean stops;

    @Override
    void addAll() {
        adviceOnRoom();
        adviceOnTheHostsObjects();
        adviceOnBuffers();
        adviceOnKernelClasses();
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
}
