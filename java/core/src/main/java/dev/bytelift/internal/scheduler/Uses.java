package dev.bytelift.internal.scheduler;

import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What one operation reads and writes: whole arrays, ranges of addresses, and single fields of objects. */
public final class Uses {
    /**
     * One resource, or the same field of many.
     *
     * @param field null for an array's elements
     * @param target an object, or an {@link ObjectSet} of them; for a static field, its class
     */
    record Use(String field, Object target, boolean writes) {
        boolean isSameAs(Use other) {
            return writes == other.writes && Objects.equals(field, other.field) && (target == other.target
                    || target instanceof Extent && target.equals(other.target)
                    || target instanceof ObjectSet set && other.target instanceof ObjectSet more && set.isSameAs(more));
        }
    }

    private final List<Use> uses = new ArrayList<>();
    private boolean copiesFields;

    public Uses() {
    }

    /** For an operation that writes all these distinct arrays. */
    public static Uses writing(Object[] arrays) {
        return new Uses().array(new ObjectSet(arrays), true);
    }

    /** {@code target} is an array, an {@link Extent}, or an {@link ObjectSet} of them. */
    public Uses array(Object target, boolean writes) {
        if (target instanceof ObjectSet set && set.hasExtents()) {
            return addEach(set, writes);
        }
        return add(null, target instanceof Extent part && part.array() != null ? part.array() : target, writes);
    }

    /** {@code holder} is an object or an {@link ObjectSet} of them, and null for a static field. */
    public Uses field(Field field, Object holder, boolean writes) {
        Class<?> owner = field.getDeclaringClass();
        return add(owner.getName().concat(".").concat(field.getName()), holder == null ? owner : holder, writes);
    }

    /** Says that the operation works on a copy of what it writes of the host's objects, and writes that back last. */
    public Uses copyingFields() {
        copiesFields = true;
        return this;
    }

    public boolean isSameAs(Uses other) {
        boolean isSame = uses.size() == other.uses.size() && copiesFields == other.copiesFields;
        for (int i = 0; isSame && i < uses.size(); i++) {
            isSame = uses.get(i).isSameAs(other.uses.get(i));
        }
        return isSame;
    }

    List<Use> all() {
        return uses;
    }

    boolean copiesFields() {
        return copiesFields;
    }

    /** Many ranges of addresses count as the one that spans them, since ranges are compared in pairs. */
    private Uses addEach(ObjectSet set, boolean writes) {
        Extent span = null;
        for (Object member : set.members()) {
            if (set.size() > ObjectSet.FEW && member instanceof Extent next && next.array() == null) {
                span = span == null ? next
                        : span.between(Math.min(span.start(), next.start()), Math.max(span.end(), next.end()));
            } else {
                array(member, writes);
            }
        }
        return span == null ? this : add(null, span, writes);
    }

    private Uses add(String field, Object target, boolean writes) {
        if (target instanceof ObjectSet set && set.size() <= ObjectSet.FEW) {
            for (Object member : set.members()) {
                uses.add(new Use(field, member, writes));
            }
        } else {
            uses.add(new Use(field, target, writes));
        }
        return this;
    }
}
