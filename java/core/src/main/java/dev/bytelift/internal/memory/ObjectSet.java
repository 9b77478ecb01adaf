package dev.bytelift.internal.memory;

import dev.bytelift.internal.IdentityIndex;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Distinct objects in a fixed order, such as the rows of a grid. It remembers how it compares with other sets, so that
 * a launch on the same half a million rows as the last one need not look at each.
 */
public final class ObjectSet {
    /** Up to here, members are cheaper to deal with one by one. */
    public static final int FEW = 16;

    private static final int REMEMBERED = 8;
    private static final AtomicLong LAST_ID = new AtomicLong();

    private final Object[] members;
    private final long id = LAST_ID.incrementAndGet();
    private volatile IdentityIndex index;
    private volatile long[] disjointIds = {};
    private volatile long equalId;
    private volatile Boolean hasExtents;

    /** The members must be distinct and not null, and the array must never change. */
    public ObjectSet(Object[] members) {
        this.members = members;
    }

    /** Returns null if an object occurs twice. */
    public static ObjectSet ifDistinct(Object[] members) {
        ObjectSet set = new ObjectSet(members);
        return set.index().end() > members.length ? set : null;
    }

    /** The caller must not change it. */
    public Object[] members() {
        return members;
    }

    public int size() {
        return members.length;
    }

    /** Whether some member stands for memory that is known by its place, and not by its identity. */
    public boolean hasExtents() {
        if (hasExtents == null) {
            boolean found = false;
            for (Object member : members) {
                found |= member instanceof Extent;
            }
            hasExtents = found;
        }
        return hasExtents;
    }

    /** Returns -1 for any other object. */
    public int indexOf(Object object) {
        return index().numberOf(object) - 1;
    }

    public boolean contains(Object object) {
        return indexOf(object) >= 0;
    }

    /** Whether the other has the same members in the same order. */
    public boolean isSameAs(ObjectSet other) {
        if (other == this || other.id == equalId) {
            return true;
        }
        for (int i = 0; i < members.length || i < other.size(); i++) {
            if (size() != other.size() || members[i] != other.members[i]) {
                return false;
            }
        }
        equalId = other.id;
        return true;
    }

    public boolean overlaps(ObjectSet other) {
        if (other.size() < size()) {
            return other.overlaps(this);
        }
        long[] known = disjointIds;
        for (long disjoint : known) {
            if (disjoint == other.id) {
                return false;
            }
        }
        for (Object member : members) {
            if (other.contains(member)) {
                return true;
            }
        }
        long[] more = Arrays.copyOfRange(known, known.length < REMEMBERED ? 0 : 1, known.length + 1);
        more[more.length - 1] = other.id;
        disjointIds = more;
        return false;
    }

    private IdentityIndex index() {
        IdentityIndex built = index;
        if (built == null) {
            built = new IdentityIndex();
            built.reserve(members.length);
            for (Object member : members) {
                built.add(member);
            }
            index = built;
        }
        return built;
    }
}
