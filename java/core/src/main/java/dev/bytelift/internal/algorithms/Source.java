package dev.bytelift.internal.algorithms;

import dev.bytelift.Parallel;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * A value for each index. Values of every type travel as their bits in a long, so that one kernel serves all types;
 * the translator knows each object's class, and the conversions leave no trace in its output.
 */
public interface Source {
    long get(int index);

    /** The class that tells this source's code from that of others. */
    default Class<?> code() {
        return getClass();
    }

    static Source ofInts(IntUnaryOperator value) {
        return new OfInts(Objects.requireNonNull(value, "value"));
    }

    static Source ofLongs(IntToLongFunction value) {
        return new OfLongs(Objects.requireNonNull(value, "value"));
    }

    static Source ofFloats(Parallel.IntToFloatFunction value) {
        return new OfFloats(Objects.requireNonNull(value, "value"));
    }

    static Source ofDoubles(IntToDoubleFunction value) {
        return new OfDoubles(Objects.requireNonNull(value, "value"));
    }

    record OfInts(IntUnaryOperator value) implements Source {
        @Override
        public long get(int index) {
            return value.applyAsInt(index);
        }

        @Override
        public Class<?> code() {
            return value.getClass();
        }
    }

    record OfLongs(IntToLongFunction value) implements Source {
        @Override
        public long get(int index) {
            return value.applyAsLong(index);
        }

        @Override
        public Class<?> code() {
            return value.getClass();
        }
    }

    record OfFloats(Parallel.IntToFloatFunction value) implements Source {
        @Override
        public long get(int index) {
            return Bits.of(value.applyAsFloat(index));
        }

        @Override
        public Class<?> code() {
            return value.getClass();
        }
    }

    record OfDoubles(IntToDoubleFunction value) implements Source {
        @Override
        public long get(int index) {
            return Bits.of(value.applyAsDouble(index));
        }

        @Override
        public Class<?> code() {
            return value.getClass();
        }
    }

    record Same(long bits) implements Source {
        @Override
        public long get(int index) {
            return bits;
        }
    }
}
