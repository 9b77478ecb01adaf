package dev.bytelift.internal.host;

import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Segments;
import dev.bytelift.internal.memory.Views;
import java.nio.Buffer;
import java.nio.ByteOrder;

/** What the translator asks about buffers, segments and layouts. It mirrors {@code ir/view_questions.hpp}. */
enum ViewQuestion {
    LIMIT, CAPACITY, POSITION, START, END, ADDRESS, IS_OFF_HEAP, IS_READ_ONLY, IS_SWAPPED, HAS_POSITION, HAS_OFFSET,
    IS_HUGE, IS_OFF_GRAIN, IS_MISALIGNED, EXCEEDS_ALIGNMENT, ALIGNMENT, IS_MULTIPLE;

    static final long MIXED = -1;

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
        if (question == IS_SWAPPED || question == ALIGNMENT) {
            return question.aboutFormat(object);
        }
        return Views.isView(object) || Primitive.isArray(object)
                ? (Long) question.aboutView(object, unitOf(code), memory) : null;
    }

    private Long aboutFormat(Object object) {
        if (object instanceof Buffer buffer) {
            return flag(Views.orderOf(buffer) != ByteOrder.nativeOrder());
        } else if (object instanceof ByteOrder order) {
            return flag(order != ByteOrder.nativeOrder());
        } else if (!Segments.isLayout(object)) {
            return null;
        }
        return this == ALIGNMENT ? Segments.unusualAlignment(object) : aboutFormat(Segments.orderOf(object));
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
            case IS_SWAPPED, ALIGNMENT, IS_MULTIPLE -> throw new IllegalStateException(this + " is not about memory");
        };
    }

    private static long flag(boolean holds) {
        return holds ? 1 : 0;
    }
}
