package dev.bytelift.bench.programs;

import java.lang.reflect.Array;
import java.util.stream.IntStream;

/** An array of floats, doubles, ints or bytes, seen as doubles. */
record Elements(Object array) {
    double at(int index) {
        if (array instanceof float[] floats) {
            return floats[index];
        }
        if (array instanceof double[] doubles) {
            return doubles[index];
        }
        return array instanceof int[] ints ? ints[index] : ((byte[]) array)[index];
    }

    boolean areIntegers() {
        return array instanceof int[] || array instanceof byte[];
    }

    /** A parallel stream. */
    IntStream indices() {
        return IntStream.range(0, length()).parallel();
    }

    Elements copy() {
        Elements copy = new Elements(Array.newInstance(array.getClass().getComponentType(), length()));
        copy.setTo(this);
        return copy;
    }

    void setTo(Elements other) {
        System.arraycopy(other.array, 0, array, 0, length());
    }

    private int length() {
        return Array.getLength(array);
    }
}
