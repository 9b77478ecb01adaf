package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;
import dev.bytelift.Parallel;
import dev.bytelift.internal.host.Lambdas;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;

/**
 * Combines values pairwise: neighbours first, then neighbouring pairs, and so on; what has no right neighbour moves up
 * as it is. Any aligned span of a power of two is a subtree, so each device can cut the work to suit itself and still
 * get the same bits. The first pass reduces the spans, and the second their results.
 *
 * @param <R> the result
 */
public final class Reduction<R> extends Job<R> {
    private static final int CHUNKS_PER_CORE = 16;
    /** For cheap values, shorter spans gain less than a second pass costs. */
    private static final int LEAST_CHEAP_SPAN = Cells.TILE;
    private static final int GROUPS_PER_UNIT = 8;

    private final int size;
    private final long identity;
    private final Source source;
    private final Operator operator;
    private final boolean isWide;
    private final LongFunction<R> decode;
    private final long[] total;

    private Reduction(int size, long identity, Source source, Operator operator, boolean isWide,
            LongFunction<R> decode) {
        Sizes.requireCount("the size", size);
        this.size = size;
        this.identity = identity;
        this.source = source;
        this.operator = operator;
        this.isWide = isWide;
        this.decode = decode;
        total = new long[] {identity};
    }

    public static Job<Integer> ofInts(int size, int identity, Source source, IntBinaryOperator operator) {
        return new Reduction<>(size, identity, source, Operator.ofInts(operator), false, bits -> (int) bits);
    }

    public static Job<Long> ofLongs(int size, long identity, Source source, LongBinaryOperator operator) {
        return new Reduction<>(size, identity, source, Operator.ofLongs(operator), true, bits -> bits);
    }

    public static Job<Float> ofFloats(int size, float identity, Source source, Parallel.FloatBinaryOperator operator) {
        return new Reduction<>(size, Bits.of(identity), source, Operator.ofFloats(operator), false, Bits::toFloat);
    }

    public static Job<Double> ofDoubles(int size, double identity, Source source, DoubleBinaryOperator operator) {
        return new Reduction<>(size, Bits.of(identity), source, Operator.ofDoubles(operator), true, Bits::toDouble);
    }

    /** The index is the low half of the result. */
    static Job<Integer> ofIndices(int size, long identity, Source source, Operator operator, boolean isWide) {
        return new Reduction<>(size, identity, source, operator, isWide, bits -> (int) bits);
    }

    @Override
    Launch serially(Device device) {
        int span = Sizes.powerOfTwoSpan(size, device.getMaxComputeUnits() * CHUNKS_PER_CORE,
                isCheap() ? LEAST_CHEAP_SPAN : 1);
        int chunks = Sizes.parts(size, span);
        return Launch.ofChunks(new SerialReduction(size, span, identity, source, operator,
                new Values.Longs(new long[chunks]), total), chunks, chunks > 1 ? 2 : 1);
    }

    @Override
    Launch inGroups(Device device) {
        int span = Math.min(GroupReduction.LONGEST_SPAN, Sizes.powerOfTwoSpan(size,
                Math.min(device.getMaxComputeUnits() * GROUPS_PER_UNIT, Cells.TILE),
                isCheap() ? LEAST_CHEAP_SPAN : Cells.ITEMS));
        int groups = Sizes.parts(size, span);
        Values partials = isWide ? new Values.Longs(new long[groups]) : new Values.Ints(new int[groups]);
        return Launch.ofGroups(new GroupReduction(size, span, identity, source, operator, partials, total,
                GroupReduction.cellsFor(isWide)), Group.FULL, groups, groups > 1 ? 2 : 1);
    }

    @Override
    R result() {
        return decode.apply(total[0]);
    }

    private boolean isCheap() {
        return source instanceof Values || Lambdas.isCheap(source.code());
    }

    static Class<?> codeOf(Source source, Operator operator) {
        return source instanceof Values ? operator.code() : source.code();
    }
}
