package dev.bytelift.internal.profile;

import dev.bytelift.internal.memory.Segments;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.function.IntToLongFunction;

/**
 * What a primitive array, a direct buffer or the rows of an array held at one moment.
 *
 * @param first the array or its first row, which stands for all
 * @param name what the kernel calls it, or empty
 */
public record Contents(Object first, int rows, String name, long bytes, long fingerprint) {
    /** Smaller arrays travel in about the time of the launch itself. */
    private static final int LEAST_BYTES = 4096;
    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;

    private record Elements(int count, int bytesEach, IntToLongFunction bits) {
    }

    /** Null for small arrays. */
    static Contents of(Object[] rows, String name) {
        long bytes = 0;
        long hash = 0;
        for (Object row : rows) {
            Object readable = Segments.isSegment(row.getClass()) ? Segments.asByteBuffer(row) : row;
            if (readable == null) {
                return null;
            }
            Elements elements = readable instanceof Buffer buffer ? ofBuffer(buffer.duplicate().clear()) : ofArray(row);
            bytes += (long) elements.count() * elements.bytesEach();
            for (int index = 0; index < elements.count(); index++) {
                hash = Long.rotateLeft((hash ^ elements.bits().applyAsLong(index)) * MULTIPLIER, 29);
            }
        }
        return bytes < LEAST_BYTES ? null : new Contents(rows[0], rows.length, name, bytes, hash);
    }

    /** Such as "weights (float[1024])". Captures of a lambda have no names. */
    String describe() {
        String type = first instanceof Buffer ? "direct buffer of " + bytes + " bytes"
                : Segments.isSegment(first.getClass()) ? "segment of " + bytes + " bytes"
                : first.getClass().componentType() + (rows > 1 ? "[" + rows + "]" : "") + "[" + Array.getLength(first)
                        + "]";
        String plain = name.replaceAll("^this\\.|this\\$\\d+\\.|val\\$", "");
        return plain.isEmpty() || plain.contains("arg$") ? type : plain + " (" + type + ")";
    }

    private static Elements ofArray(Object array) {
        if (array instanceof float[] values) {
            return new Elements(values.length, Float.BYTES, i -> Float.floatToRawIntBits(values[i]));
        } else if (array instanceof int[] values) {
            return new Elements(values.length, Integer.BYTES, i -> values[i]);
        } else if (array instanceof double[] values) {
            return new Elements(values.length, Double.BYTES, i -> Double.doubleToRawLongBits(values[i]));
        } else if (array instanceof long[] values) {
            return new Elements(values.length, Long.BYTES, i -> values[i]);
        } else if (array instanceof short[] values) {
            return new Elements(values.length, Short.BYTES, i -> values[i]);
        } else if (array instanceof char[] values) {
            return new Elements(values.length, Character.BYTES, i -> values[i]);
        } else if (array instanceof byte[] values) {
            return new Elements(values.length, Byte.BYTES, i -> values[i]);
        }
        boolean[] values = (boolean[]) array;
        return new Elements(values.length, 1, i -> values[i] ? 1 : 0);
    }

    private static Elements ofBuffer(Buffer buffer) {
        int count = buffer.capacity();
        if (buffer instanceof FloatBuffer values) {
            return new Elements(count, Float.BYTES, i -> Float.floatToRawIntBits(values.get(i)));
        } else if (buffer instanceof IntBuffer values) {
            return new Elements(count, Integer.BYTES, values::get);
        } else if (buffer instanceof DoubleBuffer values) {
            return new Elements(count, Double.BYTES, i -> Double.doubleToRawLongBits(values.get(i)));
        } else if (buffer instanceof LongBuffer values) {
            return new Elements(count, Long.BYTES, values::get);
        } else if (buffer instanceof ShortBuffer values) {
            return new Elements(count, Short.BYTES, values::get);
        } else if (buffer instanceof CharBuffer values) {
            return new Elements(count, Character.BYTES, values::get);
        }
        return new Elements(count, Byte.BYTES, ((ByteBuffer) buffer)::get);
    }
}
