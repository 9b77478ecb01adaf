package dev.bytelift.internal.algorithms;

import dev.bytelift.Parallel;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;

/** A predicate on the bits of a value. See {@link Source}. */
public interface Condition {
    boolean test(long bits);

    /** The class that tells this condition's code from that of others. */
    Class<?> code();

    static Condition ofInts(IntPredicate predicate) {
        return new OfInts(Objects.requireNonNull(predicate, "predicate"));
    }

    static Condition ofLongs(LongPredicate predicate) {
        return new OfLongs(Objects.requireNonNull(predicate, "predicate"));
    }

    static Condition ofFloats(Parallel.FloatPredicate predicate) {
        return new OfFloats(Objects.requireNonNull(predicate, "predicate"));
    }

    static Condition ofDoubles(DoublePredicate predicate) {
        return new OfDoubles(Objects.requireNonNull(predicate, "predicate"));
    }

    record OfInts(IntPredicate predicate) implements Condition {
        @Override
        public boolean test(long bits) {
            return predicate.test((int) bits);
        }

        @Override
        public Class<?> code() {
            return predicate.getClass();
        }
    }

    record OfLongs(LongPredicate predicate) implements Condition {
        @Override
        public boolean test(long bits) {
            return predicate.test(bits);
        }

        @Override
        public Class<?> code() {
            return predicate.getClass();
        }
    }

    record OfFloats(Parallel.FloatPredicate predicate) implements Condition {
        @Override
        public boolean test(long bits) {
            return predicate.test(Bits.toFloat(bits));
        }

        @Override
        public Class<?> code() {
            return predicate.getClass();
        }
    }

    record OfDoubles(DoublePredicate predicate) implements Condition {
        @Override
        public boolean test(long bits) {
            return predicate.test(Bits.toDouble(bits));
        }

        @Override
        public Class<?> code() {
            return predicate.getClass();
        }
    }
}
