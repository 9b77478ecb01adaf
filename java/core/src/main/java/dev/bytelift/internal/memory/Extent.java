package dev.bytelift.internal.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The bytes behind a buffer or a segment: a part of an array, or else a range of addresses. */
public final class Extent implements Comparable<Extent> {
    private final Object view;
    private final Object array;
    private final long start;
    private final long bytes;
    private final boolean isMapped;
    private final Object[] owners;

    Extent(Object view, Object array, long start, long bytes, boolean isMapped, Object... owners) {
        this.view = view;
        this.array = array;
        this.start = start;
        this.bytes = bytes;
        this.isMapped = isMapped;
        this.owners = owners;
    }

    public static Extent offHeap(long start, long bytes, boolean isMapped, Object owner) {
        return new Extent(null, null, start, bytes, isMapped, owner);
    }

    /** Joins the off-heap extents that overlap, drops the empty ones, and sorts the rest by address. */
    public static List<Extent> merged(Collection<Extent> extents) {
        Extent[] sorted = extents.toArray(new Extent[0]);
        Arrays.sort(sorted);
        List<Extent> merged = new ArrayList<>();
        for (Extent next : sorted) {
            Extent last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (last != null && last.overlaps(next)) {
                Extent joined = last.between(last.start, Math.max(last.end(), next.end()));
                for (Object owner : next.owners) {
                    joined = joined.alsoOwnedBy(owner, next.isMapped);
                }
                merged.set(merged.size() - 1, joined);
            } else if (next.bytes > 0) {
                merged.add(next);
            }
        }
        return merged;
    }

    /** One of the program's buffers or segments that lie here, or null. */
    public Object view() {
        return view;
    }

    /** Null for off-heap memory. */
    public Object array() {
        return array;
    }

    /** An address, or an offset in the array in bytes. */
    public long start() {
        return start;
    }

    public long bytes() {
        return bytes;
    }

    public long end() {
        return start + bytes;
    }

    /** Whether the pages are a file's. */
    public boolean isMapped() {
        return isMapped;
    }

    /**
     * What off-heap memory lives no longer than: its arena's session, or else the buffer that all views were made from.
     * Once that is closed or collected, the same addresses may be other memory.
     */
    public Object owner() {
        return owners[0];
    }

    /** More than one if memory has been given a second arena. The caller must not change it. */
    public Object[] owners() {
        return owners;
    }

    /** For off-heap extents. */
    public boolean overlaps(Extent other) {
        return Math.max(start, other.start) < Math.min(end(), other.end());
    }

    public Extent between(long from, long to) {
        return new Extent(view, array, from, to - from, isMapped, owners);
    }

    public Extent alsoOwnedBy(Object owner, boolean isFile) {
        boolean isKnown = false;
        for (Object known : owners) {
            isKnown |= known == owner;
        }
        Object[] all = isKnown ? owners : Arrays.copyOf(owners, owners.length + 1);
        if (!isKnown) {
            all[owners.length] = owner;
        }
        return new Extent(view, array, start, bytes, isMapped || isFile, all);
    }

    @Override
    public int compareTo(Extent other) {
        return start != other.start ? Long.compare(start, other.start) : Long.compare(other.bytes, bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Extent extent && array == extent.array && compareTo(extent) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(start);
    }
}
