package dev.bytelift.tests.random;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Fills, aliases and damages a program's arrays as a scene asks, and remembers them. Equal scenes give equal data. */
public final class Stock {
    private static final long[] WHOLE_EDGES = {0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE,
        Long.MAX_VALUE, 0x8000, 0x80};
    /** For devices that flush: half of the scenes have many floats that are denormal, or have denormal products. */
    private static final boolean TINY_VALUES = Boolean.getBoolean("bytelift.test.tinyValues");
    private static final double[] REAL_EDGES = {0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, -Float.MAX_VALUE,
        Float.MIN_VALUE, Double.MIN_VALUE, 0x1p31, -2.5, 0x1p63};

    /** Arrays of primitives or of cells, and direct buffers, in the order in which they were made. */
    final List<Object> arrays = new ArrayList<>();
    /** Those whose values after a failure depend on the order of the items. */
    final Set<Object> unordered = Collections.newSetFromMap(new IdentityHashMap<>());
    final List<Object> locals = new ArrayList<>();

    private final List<Object> inputs = new ArrayList<>();
    private final Scene scene;
    private final Random random;
    private final boolean hasEdges;
    /** While it is not zero, arrays are filled with a few values that have this sign. */
    private int tiedSign;

    Stock(Scene scene) {
        this.scene = scene;
        random = new Random(scene.seed());
        hasEdges = random.nextInt(3) == 0;
    }

    int any(int... choices) {
        return Scene.any(random, choices);
    }

    /** One of {@code count} places in a damaged scene, at times; else -1. */
    int badPlace(int count) {
        return scene.damaged() && count > 0 && random.nextInt(3) == 0 ? any(0, count - 1, random.nextInt(count)) : -1;
    }

    /** An array that is never damaged or aliased. */
    public <A> A sound(A array) {
        if (array instanceof Object[] rows && !(array instanceof Things.Cell[])) {
            for (Object row : rows) {
                sound(row);
            }
        } else if (array != null) {
            IntStream.range(0, Array.getLength(array)).forEach(at -> fill(array, at));
            arrays.add(array);
        }
        return array;
    }

    /** An array in which each item may store objects, at its own cell. */
    public Things.Vec[] results(int length) {
        Things.Vec[] results = new Things.Vec[length];
        arrays.add(results);
        return results;
    }

    /** An array that is only read. */
    public <A> A input(A array) {
        for (Object earlier : scene.aliased() ? inputs : List.of()) {
            if (earlier.getClass() == array.getClass() && covers(earlier, array) && random.nextBoolean()) {
                return like(array, earlier);
            }
        }
        if (scene.aliased() && array instanceof Object[] rows && rows.length > 1) {
            rows[random.nextInt(rows.length)] = rows[0];
        }
        A result = output(array);
        if (result != null && !scene.damaged()) {
            inputs.add(result);
        }
        return result;
    }

    /** An input with many equal elements, of which zeros of both signs are the least or the greatest. */
    public <A> A tied(A array) {
        tiedSign = any(-1, 1);
        A result = output(array);
        tiedSign = 0;
        return result;
    }

    /** A copy of an array off the heap, which may start at an odd element of its memory. */
    public FloatBuffer direct(float[] array) {
        if (array == null) {
            return null;
        }
        int skipped = any(0, 0, 1);
        return ByteBuffer.allocateDirect((array.length + skipped) * Float.BYTES).order(ByteOrder.nativeOrder())
                .asFloatBuffer().slice(skipped, array.length).put(0, array);
    }

    public ByteBuffer directBytes(int length) {
        return ByteBuffer.allocateDirect(length).put(0, sound(new byte[length]))
                .order(random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    public FloatBuffer directOutput(float[] array) {
        FloatBuffer buffer = direct(sound(array));
        arrays.add(buffer);
        return buffer;
    }

    /** An input whose first row is longer than the others. */
    public <A> A[] jagged(A[] rows) {
        if (rows.length == 0) {
            return rows;
        }
        rows[0] = like(rows[0], Array.newInstance(rows[0].getClass().getComponentType(), Array.getLength(rows[0]) + 2));
        return output(rows);
    }

    /** An array of which each item uses only its own elements. */
    public <A> A output(A array) {
        return sound(like(array, damage(array)));
    }

    /** An output that may be the same array as another, or share its rows. */
    public <A> A outputOr(A array, A other) {
        if (!scene.aliased()) {
            return output(array);
        }
        return other instanceof Object[] rows && random.nextBoolean() ? like(array, rows.clone()) : other;
    }

    /** An array that all items change with one atomic operation. */
    public <A> A shared(A array) {
        unordered.add(array);
        return sound(array);
    }

    public <A> A local(A array) {
        if (array instanceof Object[] rows) {
            Collections.addAll(locals, rows);
        } else {
            locals.add(array);
        }
        return array;
    }

    public int[] indices(int count, int bound) {
        int[] indices = sound(new int[count]);
        int bad = badPlace(count);
        for (int at = 0; at < count; at++) {
            indices[at] = at == bad ? any(-1, bound, Integer.MAX_VALUE, Integer.MIN_VALUE) : random.nextInt(bound);
        }
        return indices;
    }

    /** Where each of some rows of up to four entries starts, and where the last ends. */
    public int[] rowStarts(int rows) {
        int[] starts = sound(new int[rows + 1]);
        starts[0] = 0;
        for (int row = 0; row < rows; row++) {
            starts[row + 1] = starts[row] + random.nextInt(5);
        }
        starts[rows] += badPlace(1) == 0 ? 4 * rows : 0;
        return starts;
    }

    int[] divisors(int count) {
        int[] divisors = sound(new int[count]);
        int bad = badPlace(count);
        for (int at = 0; at < count; at++) {
            divisors[at] = at == bad ? 0 : divisors[at] == 0 ? -1 : divisors[at];
        }
        return divisors;
    }

    private Object damage(Object array) {
        int length = Array.getLength(array);
        int place = random.nextBoolean() ? badPlace(length) : -1;
        if (place < 0) {
            return array;
        } else if (array instanceof Object[] rows && random.nextBoolean()) {
            rows[place] = rows[place] == null ? null : shortened(rows[place]);
            return rows;
        }
        return shortened(array);
    }

    private Object shortened(Object array) {
        int length = Array.getLength(array) - 1;
        if (length < 0 || random.nextInt(6) == 0) {
            return null;
        }
        Object shorter = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, shorter, 0, length);
        return shorter;
    }

    private static boolean covers(Object large, Object small) {
        return Array.getLength(large) >= Array.getLength(small)
                && (!(small instanceof Object[] rows) || rows.length == 0 || covers(Array.get(large, 0), rows[0]));
    }

    @SuppressWarnings("unchecked")
    private static <A> A like(A model, Object array) {
        return (A) model.getClass().cast(array);
    }

    private void fill(Object array, int at) {
        boolean isEdge = hasEdges && random.nextInt(24) == 0;
        long whole = isEdge ? WHOLE_EDGES[random.nextInt(WHOLE_EDGES.length)]
                : random.nextLong() >> any(0, 32, 48, 56, 60);
        double real = isEdge ? REAL_EDGES[random.nextInt(REAL_EDGES.length)] : (random.nextDouble() - 0.4) * 50;
        if (TINY_VALUES && !isEdge && scene.seed() % 2 == 0) {
            real = Math.scalb(real, any(0, 0, 0, 0, -38, -64, -70, -105, -128, -140));
        }
        if (tiedSign != 0 && !isEdge) {
            whole = tiedSign * any(0, 1, 1, 2, 2, 2, 2, 2);
            real = whole == 0 && random.nextBoolean() ? -0.0 : whole;
        }
        switch (array.getClass().getComponentType().getName()) {
            case "boolean" -> Array.setBoolean(array, at, real > 0);
            case "byte" -> Array.setByte(array, at, (byte) whole);
            case "char" -> Array.setChar(array, at, (char) whole);
            case "short" -> Array.setShort(array, at, (short) whole);
            case "int" -> Array.setInt(array, at, (int) whole);
            case "long" -> Array.setLong(array, at, whole);
            case "float" -> Array.setFloat(array, at, (float) real);
            case "double" -> Array.setDouble(array, at, real);
            default -> Array.set(array, at, new Things.Cell((int) whole));
        }
    }

    static int lengthOf(Object array) {
        return array instanceof FloatBuffer buffer ? buffer.limit() : Array.getLength(array);
    }

    static Object elementOf(Object array, int at) {
        return array instanceof FloatBuffer buffer ? buffer.get(at) : Array.get(array, at);
    }

    /** An element as bits, with one pattern for every NaN. */
    static long bits(Object array, int at) {
        if (array instanceof float[] floats) {
            return Float.floatToIntBits(floats[at]);
        } else if (array instanceof FloatBuffer buffer) {
            return Float.floatToIntBits(buffer.get(at));
        } else if (array instanceof double[] doubles) {
            return Double.doubleToLongBits(doubles[at]);
        } else if (array instanceof boolean[] flags) {
            return flags[at] ? 1 : 0;
        } else if (array instanceof Things.Vec[] results) {
            return results[at] == null ? -1 : (long) Float.floatToIntBits(results[at].x()) << 32 ^ results[at].y();
        }
        return array instanceof Things.Cell[] cells ? cells[at].value : Array.getLong(array, at);
    }
}
