package dev.bytelift.internal.host;

import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Segments;
import dev.bytelift.internal.memory.Views;
import java.nio.Buffer;
import java.nio.ByteOrder;

/** What the translator asks about buffers, segments and layouts. */
@Mirrors("ir::ViewQuestion")
enum ViewQuestion {
    LIMIT, CAPACITY, POSITION, START, END, ADDRESS, IS_OFF_HEAP, IS_READ_ONLY, IS_SWAPPED, HAS_POSITION, HAS_OFFSET,
    IS_HUGE, IS_OFF_GRAIN, IS_MISALIGNED, EXCEEDS_ALIGNMENT, ALIGNMENT, IS_MULTIPLE;

    @Mirrors("ir::kMixedAnswers")
    static final long MIXED = -1;

    @Mirrors("ir::kExponentBits")
    private static final int EXPONENT_BITS = 6;
    private static final ViewQuestion[] ALL = values();

    /** {@code code} is the dimension of an input. */
    static ViewQuestion of(int code) {
        return ALL[code >> EXPONENT_BITS];
    }

    static long unitOf(int code) {
        return 1L << (code & (1 << EXPONENT_BITS) - 1);
    }

    /** Returns null if the question is not about such an object. */
    static Long answer(int code, Object object, ViewMemory memory) {
        ViewQuestion question = of(code);
        if (Views.isView(object) || Primitive.isArray(object)) {
            return question.aboutView(object, unitOf(code), memory);
        } else if (object instanceof ByteOrder order) {
            return isSwapped(order);
        }
        return Segments.isLayout(object) ? (Long) question.aboutLayout(object) : null;
    }

    private long aboutLayout(Object layout) {
        return switch (this) {
            case LIMIT -> Segments.sizeOf(layout);
            case ALIGNMENT -> Segments.unusualAlignment(layout);
            case IS_SWAPPED -> isSwapped(Segments.orderOf(layout));
            default -> 0;
        };
    }

    private long aboutView(Object view, long unit, ViewMemory memory) {
        Extent extent = memory.extentOf(view);
        Object array = extent.array();
        long end = (array == null ? extent.bytes() : extent.end()) / unit;
        return switch (this) {
            case LIMIT -> view instanceof Buffer buffer ? buffer.limit() : extent.bytes();
            case CAPACITY -> view instanceof Buffer buffer ? buffer.capacity() : extent.bytes();
            case POSITION -> view instanceof Buffer buffer ? buffer.position() : 0;
            case START -> memory.startOf(view) / unit;
            case END -> Math.min(end, Integer.MAX_VALUE);
            case ADDRESS -> extent.start() & Long.MAX_VALUE;
            case IS_OFF_HEAP -> flag(array == null);
            case IS_READ_ONLY -> flag(Views.isReadOnly(view));
            case HAS_POSITION -> flag(view instanceof Buffer buffer && buffer.position() != 0);
            case HAS_OFFSET -> flag(array != null && extent.start() != 0);
            case IS_HUGE -> flag(end > Integer.MAX_VALUE);
            case IS_OFF_GRAIN ->
                    flag((extent.start() | (array == null ? extent : Views.extentOf(array)).bytes()) % unit != 0);
            case IS_MISALIGNED -> flag(extent.start() % unit != 0);
            case EXCEEDS_ALIGNMENT -> flag(array != null && Views.elementBytes(array) < unit);
            case IS_SWAPPED -> view instanceof Buffer buffer ? isSwapped(Views.orderOf(buffer)) : 0;
            case ALIGNMENT, IS_MULTIPLE -> 0;
        };
    }

    private static long isSwapped(ByteOrder order) {
        return flag(order != null && order != ByteOrder.nativeOrder());
    }

    private static long flag(boolean holds) {
        return holds ? 1 : 0;
    }
}
