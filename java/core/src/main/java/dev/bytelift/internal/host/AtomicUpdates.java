package dev.bytelift.internal.host;

import dev.bytelift.Atomics;
import dev.bytelift.internal.host.KernelInterface.AtomicUse;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Carries one launch's updates of the JDK's atomics over to the host, where other threads may have been updating them.
 *
 * <p>An atomic that no other thread has changed takes the kernel's result. If one has, the kernel's updates are applied
 * on top, as if they had come last. That is only possible when they are of one kind and ignore the old value.
 */
final class AtomicUpdates {
    private final List<AtomicUse> uses;
    private final Snapshot snapshot;
    private String conflict;

    AtomicUpdates(List<AtomicUse> uses, Snapshot snapshot) {
        this.uses = uses;
        this.snapshot = snapshot;
    }

    /** Names an atomic whose updates could not be carried over, or is null. */
    String conflict() {
        return conflict;
    }

    static boolean isAtomicValue(Field field) {
        return field.getDeclaringClass() == AtomicInteger.class || field.getDeclaringClass() == AtomicLong.class;
    }

    /**
     * Replaces {@code sent} by {@code received}, which differs.
     *
     * @param cells an AtomicInteger or AtomicLong, or the array inside an atomic array
     */
    void apply(Object cells, int index, long sent, long received) throws ReflectiveOperationException {
        long expected = sent;
        long now = exchange(cells, index, expected, received);
        AtomicUse.Kind kind = now == expected ? null : kindOfUse(cells);
        while (now != expected) {
            if (kind == AtomicUse.Kind.OBSERVE) {
                conflict = cells instanceof Number ? "an " + cells.getClass().getSimpleName()
                        : "element " + index + " of an atomic array";
                return;
            }
            expected = now;
            now = exchange(cells, index, expected, combine(kind, sent, received, now));
        }
    }

    /** For the array inside an atomic array, and the two copies of it. */
    void applyAll(Object cells, Object sent, Object received) throws ReflectiveOperationException {
        Primitive element = cells instanceof int[] ? Primitive.INT : Primitive.LONG;
        for (int index = Array.getLength(cells) - 1; index >= 0; index--) {
            if (element.load(sent, index) != element.load(received, index)) {
                apply(cells, index, element.load(sent, index), element.load(received, index));
            }
        }
    }

    /** Updates of several kinds depend on their order, as if they looked at the value. */
    private AtomicUse.Kind kindOfUse(Object cells) throws ReflectiveOperationException {
        Set<AtomicUse.Kind> kinds = EnumSet.noneOf(AtomicUse.Kind.class);
        for (AtomicUse use : uses) {
            if (snapshot.reaches(use.path(), cells)) {
                kinds.add(use.kind());
            }
        }
        return kinds.size() == 1 ? kinds.iterator().next() : AtomicUse.Kind.OBSERVE;
    }

    private static long combine(AtomicUse.Kind kind, long sent, long received, long now) {
        return switch (kind) {
            case ADD -> now + received - sent;
            case MIN -> Math.min(now, received);
            case MAX -> Math.max(now, received);
            case AND -> now & (received | ~sent);
            case OR -> now | received & ~sent;
            case XOR -> now ^ received ^ sent;
            case SET, OBSERVE -> received;
        };
    }

    private static long exchange(Object cells, int index, long expected, long value) {
        if (cells instanceof AtomicInteger cell) {
            return cell.compareAndExchange((int) expected, (int) value);
        } else if (cells instanceof AtomicLong cell) {
            return cell.compareAndExchange(expected, value);
        } else if (cells instanceof int[] ints) {
            return Atomics.compareAndExchange(ints, index, (int) expected, (int) value);
        }
        return Atomics.compareAndExchange((long[]) cells, index, expected, value);
    }
}
