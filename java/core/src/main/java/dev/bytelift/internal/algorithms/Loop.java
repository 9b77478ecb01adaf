package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.WorkItem.getGlobalId;

import dev.bytelift.Device;
import dev.bytelift.Half;
import java.util.Objects;

/** A job with the same form everywhere: one item for each element. */
public final class Loop extends Job<Void> {
    private final Launch launch;

    private Loop(LibraryKernel kernel, int items) {
        launch = Launch.ofItems(kernel, items);
    }

    public static Job<Void> map(Object a, Object out, Operator unary) {
        return map(Column.of(a, "a"), new Source.Same(0), out, unary);
    }

    public static Job<Void> mapPairs(Object a, Object b, Object out, Operator operator) {
        Column left = Column.of(a, "a");
        Column right = Column.of(b, "b");
        Sizes.requireSameLength("a", left.length(), "b", right.length());
        return map(left, right, out, operator);
    }

    public static Job<Void> mapWith(float[] a, float b, float[] out, Operator operator) {
        return map(Column.of(a, "a"), new Source.Same(Bits.of(b)), out, operator);
    }

    public static Job<Void> mapWith(double[] a, double b, double[] out, Operator operator) {
        return map(Column.of(a, "a"), new Source.Same(Bits.of(b)), out, operator);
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

    private static Job<Void> map(Column a, Source b, Object out, Operator operator) {
        Column target = Column.of(out, "out");
        Sizes.requireSameLength("a", a.length(), "out", target.length());
        return new Loop(new Mapping(a, b, target, operator), a.length());
    }

    @Override
    Launch serially(Device device) {
        return launch;
    }

    record Mapping(Column a, Source b, Column out, Operator operator) implements LibraryKernel {
        void run() {
            int index = getGlobalId();
            out.set(index, operator.apply(a.get(index), b.get(index)));
        }

        @Override
        public Class<?> delegateClass() {
            return operator.code();
        }
    }

    record ToHalves(float[] values, short[] halves) implements LibraryKernel {
        void run() {
            halves[getGlobalId()] = Half.fromFloat(values[getGlobalId()]);
        }
    }

    record FromHalves(short[] halves, float[] values) implements LibraryKernel {
        void run() {
            values[getGlobalId()] = Half.toFloat(halves[getGlobalId()]);
        }
    }
}
