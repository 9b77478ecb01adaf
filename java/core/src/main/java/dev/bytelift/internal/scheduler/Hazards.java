package dev.bytelift.internal.scheduler;

import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * For each resource in use, its last writer and the readers since. A turn follows only those, and they follow the
 * earlier ones, so joining costs the same however many are waiting. The {@link Scheduler} guards it.
 */
final class Hazards {
    /** The turns on one resource, or on one set. */
    static final class Resource {
        private static final int FEW_READERS = 16;

        private final Space space;
        private final Object target;
        private final List<Turn> readers = new ArrayList<>();
        private Turn writer;
        private int turns;
        private int pruneAt = FEW_READERS;

        private Resource(Space space, Object target) {
            this.space = space;
            this.target = target;
        }

        private void precede(Turn turn, boolean writes) {
            turn.follow(writer);
            for (int i = 0; writes && i < readers.size(); i++) {
                turn.follow(readers.get(i));
            }
        }

        private void add(Turn turn, boolean writes) {
            turns++;
            if (writes) {
                writer = turn;
                readers.clear();
                return;
            }
            if (readers.size() >= pruneAt) {
                readers.removeIf(Turn::hasEnded);
                pruneAt = Math.max(FEW_READERS, 2 * readers.size());
            }
            readers.add(turn);
        }
    }

    /** The elements of arrays, or one field. */
    private static final class Space {
        final String field;
        final Map<Object, Resource> singles = new IdentityHashMap<>();
        final List<Resource> sets = new ArrayList<>();

        Space(String field) {
            this.field = field;
        }
    }

    private final Space arrays = new Space(null);
    /** The resources of off-heap memory, which may overlap. */
    private final List<Resource> extents = new ArrayList<>();
    private final Map<String, Space> fields = new HashMap<>();

    /** Makes the turn follow those that it conflicts with, and returns the resource for {@link #leave}. */
    Resource enter(Turn turn, Uses.Use use) {
        Space space = use.field() == null ? arrays : fields.get(use.field());
        if (space == null) {
            space = new Space(use.field());
            fields.put(use.field(), space);
        }
        Resource resource = use.target() instanceof Extent extent ? enterExtent(extent, turn, use.writes())
                : use.target() instanceof ObjectSet set
                ? enterSet(space, set, turn, use.writes()) : enterSingle(space, use.target(), turn, use.writes());
        resource.precede(turn, use.writes());
        resource.add(turn, use.writes());
        return resource;
    }

    void leave(Resource resource) {
        if (--resource.turns > 0) {
            return;
        }
        Space space = resource.space;
        if (resource.target instanceof Extent) {
            extents.remove(resource);
        } else if (resource.target instanceof ObjectSet) {
            space.sets.remove(resource);
        } else {
            space.singles.remove(resource.target);
        }
        if (space != arrays && space.singles.isEmpty() && space.sets.isEmpty()) {
            fields.remove(space.field);
        }
    }

    private Resource enterExtent(Extent extent, Turn turn, boolean writes) {
        Resource own = null;
        for (Resource other : extents) {
            if (extent.equals(other.target)) {
                own = other;
            } else if (extent.overlaps((Extent) other.target)) {
                other.precede(turn, writes);
            }
        }
        if (own == null) {
            own = new Resource(arrays, extent);
            extents.add(own);
        }
        return own;
    }

    private static Resource enterSingle(Space space, Object target, Turn turn, boolean writes) {
        for (int i = 0; i < space.sets.size(); i++) {
            if (((ObjectSet) space.sets.get(i).target).contains(target)) {
                space.sets.get(i).precede(turn, writes);
            }
        }
        Resource resource = space.singles.get(target);
        if (resource == null) {
            resource = new Resource(space, target);
            space.singles.put(target, resource);
        }
        return resource;
    }

    private static Resource enterSet(Space space, ObjectSet set, Turn turn, boolean writes) {
        for (Resource single : space.singles.values()) {
            if (set.contains(single.target)) {
                single.precede(turn, writes);
            }
        }
        Resource own = null;
        for (Resource other : space.sets) {
            if (set.isSameAs((ObjectSet) other.target)) {
                own = other;
            } else if (set.overlaps((ObjectSet) other.target)) {
                other.precede(turn, writes);
            }
        }
        if (own == null) {
            own = new Resource(space, set);
            space.sets.add(own);
        }
        return own;
    }
}
