package dev.bytelift.internal.algorithms;

import dev.bytelift.Parallel;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** A function of one or two values, on their bits. See {@link Source}. */
public interface Operator {
    long apply(long left, long right);

    /** The class that tells this operator's code from that of others. */
    Class<?> code();

    static Operator ofInts(IntBinaryOperator operator) {
        return new OfInts(Objects.requireNonNull(operator, "operator"));
    }

    static Operator ofLongs(LongBinaryOperator operator) {
        return new OfLongs(Objects.requireNonNull(operator, "operator"));
    }

    static Operator ofFloats(Parallel.FloatBinaryOperator operator) {
        return new OfFloats(Objects.requireNonNull(operator, "operator"));
    }

    static Operator ofDoubles(DoubleBinaryOperator operator) {
        return new OfDoubles(Objects.requireNonNull(operator, "operator"));
    }

    static Operator ofFloat(Parallel.FloatUnaryOperator operator) {
        return new OfFloat(Objects.requireNonNull(operator, "operator"));
    }

    static Operator ofDouble(DoubleUnaryOperator operator) {
        return new OfDouble(Objects.requireNonNull(operator, "operator"));
    }

    record OfInts(IntBinaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long right) {
            return operator.applyAsInt((int) left, (int) right);
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }

    record OfLongs(LongBinaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long right) {
            return operator.applyAsLong(left, right);
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }

    record OfFloats(Parallel.FloatBinaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long right) {
            return Bits.of(operator.applyAsFloat(Bits.toFloat(left), Bits.toFloat(right)));
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }

    record OfDoubles(DoubleBinaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long right) {
            return Bits.of(operator.applyAsDouble(Bits.toDouble(left), Bits.toDouble(right)));
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }

    record OfFloat(Parallel.FloatUnaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long unused) {
            return Bits.of(operator.applyAsFloat(Bits.toFloat(left)));
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }

    record OfDouble(DoubleUnaryOperator operator) implements Operator {
        @Override
        public long apply(long left, long unused) {
            return Bits.of(operator.applyAsDouble(Bits.toDouble(left)));
        }

        @Override
        public Class<?> code() {
            return operator.getClass();
        }
    }
}
