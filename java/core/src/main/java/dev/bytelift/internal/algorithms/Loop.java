package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGlobalId;

import dev.bytelift.Device;
import dev.bytelift.Half;
import java.util.Objects;

/** A job whose steps are independent. A device takes one in each item, and JVM threads take many. */
public final class Loop extends Job<Void> {
    private static final int STEPS_PER_CHUNK = 4096;

    /** The body of the loop. */
    interface Step {
        void take(int index);

        /** Says what the translator cannot prove: see {@link LibraryKernel#overwrites}. */
        default boolean overwrites(Object array) {
            return false;
        }

        /** The class that tells this step's code from that of others. */
        default Class<?> code() {
            return getClass();
        }
    }

    private final Step step;
    private final int size;

    Loop(Step step, int size) {
        this.step = step;
        this.size = size;
    }

    public static Job<Void> map(Object a, Object out, Operator unary) {
        return map(Values.of(a, "a"), new Source.Same(0), out, unary);
    }

    public static Job<Void> mapPairs(Object a, Object b, Object out, Operator operator) {
        Values left = Values.of(a, "a");
        Values right = Values.of(b, "b");
        Sizes.requireSameLength("a", left.length(), "b", right.length());
        return map(left, right, out, operator);
    }

    public static Job<Void> mapWith(float[] a, float b, float[] out, Operator operator) {
        return map(Values.of(a, "a"), new Source.Same(Bits.of(b)), out, operator);
    }

    public static Job<Void> mapWith(double[] a, double b, double[] out, Operator operator) {
        return map(Values.of(a, "a"), new Source.Same(Bits.of(b)), out, operator);
    }

    public static Job<Void> toHalves(float[] values, short[] halves) {
        requireSameLength(values, halves);
        return new Loop(new ToHalves(values, halves), values.length);
    }

    public static Job<Void> fromHalves(short[] halves, float[] values) {
        requireSameLength(values, halves);
        return new Loop(new FromHalves(halves, values), values.length);
    }

    private static void requireSameLength(float[] values, short[] halves) {
        Sizes.requireSameLength("values", Objects.requireNonNull(values, "values").length, "halves",
                Objects.requireNonNull(halves, "halves").length);
    }

    private static Job<Void> map(Values a, Source b, Object out, Operator operator) {
        Values target = Values.of(out, "out");
        Sizes.requireSameLength("a", a.length(), "out", target.length());
        return new Loop(new Mapping(a, b, target, operator), a.length());
    }

    @Override
    Launch serially(Device device) {
        return device == Device.jvm() ? Launch.ofChunks(new ByChunks(step, size), Sizes.parts(size, STEPS_PER_CHUNK), 1)
                : Launch.ofItems(new ByItems(step), size);
    }

    record ByItems(Step step) implements LibraryKernel {
        void run() {
            step.take(getGlobalId());
        }

        @Override
        public boolean overwrites(Object candidate) {
            return step.overwrites(candidate);
        }

        @Override
        public Class<?> delegateClass() {
            return step.code();
        }
    }

    record ByChunks(Step step, int size) implements LibraryKernel {
        void run() {
            int first = getGlobalId() * STEPS_PER_CHUNK;
            int end = first + Math.min(STEPS_PER_CHUNK, size - first);
            for (int index = first; index < end; index++) {
                step.take(index);
            }
        }

        @Override
        public Class<?> delegateClass() {
            return step.code();
        }
    }

    record Mapping(Values a, Source b, Values out, Operator operator) implements Step {
        @Override
        public void take(int index) {
            out.set(index, operator.apply(a.get(index), b.get(index)));
        }

        @Override
        public Class<?> code() {
            return operator.code();
        }
    }

    record ToHalves(float[] values, short[] halves) implements Step {
        @Override
        public void take(int index) {
            halves[index] = Half.fromFloat(values[index]);
        }
    }

    record FromHalves(short[] halves, float[] values) implements Step {
        @Override
        public void take(int index) {
            values[index] = Half.toFloat(halves[index]);
        }
    }
}
