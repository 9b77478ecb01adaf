package dev.bytelift.bench.applications;

import dev.bytelift.Parallel;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What an application's loops run on. */
public enum Loops {
    BYTELIFT, STREAMS;

    void forEach(int size, IntConsumer body) {
        if (this == BYTELIFT) {
            Parallel.forEach(size, body);
        } else {
            IntStream.range(0, size).parallel().forEach(body);
        }
    }

    float dot(float[] a, float[] b) {
        if (this == BYTELIFT) {
            return Parallel.reduceFloat(a.length, 0, i -> a[i] * b[i], Float::sum);
        }
        IntStream indices = a.length < 1 << 16 ? IntStream.range(0, a.length) : IntStream.range(0, a.length).parallel();
        return (float) indices.mapToDouble(i -> a[i] * b[i]).sum();
    }

    int indexOfMax(float[] values) {
        if (this == BYTELIFT) {
            return Parallel.indexOfMax(values);
        }
        return IntStream.range(0, values.length).reduce(0, (best, i) -> values[i] > values[best] ? i : best);
    }
}
