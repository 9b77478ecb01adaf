package dev.bytelift.internal.launch;

import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.Session;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The off-heap memory that stays on devices, by address. It is cut into pieces that do not overlap, each a resident,
 * and a view is the pieces that it covers, back to back. So a tensor of a mapped file gets an aligned device buffer of
 * its own, however large the file is. Except for {@link #isEmpty}, callers hold {@link Residents#LOCK}.
 */
final class Regions {
    private static final NavigableMap<Long, Resident> BY_ADDRESS = new TreeMap<>();
    private static volatile boolean isEmpty = true;

    private Regions() {
    }

    static boolean isEmpty() {
        return isEmpty;
    }

    static Collection<Resident> all() {
        return BY_ADDRESS.values();
    }

    /** The pieces that share bytes with the extent, in order. It drops those of freed memory at the same addresses. */
    static List<Resident> overlapping(Extent extent) {
        if (isEmpty || extent.bytes() == 0) {
            return List.of();
        }
        Map.Entry<Long, Resident> first = BY_ADDRESS.floorEntry(extent.start());
        if (first != null && first.getValue().end >= extent.end() && first.getValue().refersTo(extent.owner())) {
            return List.of(first.getValue());
        }
        List<Resident> found = new ArrayList<>();
        long from = first == null ? extent.start() : first.getKey();
        for (Resident piece : List.copyOf(BY_ADDRESS.subMap(from, extent.end()).values())) {
            Object owner = piece.get();
            if (piece.end <= extent.start() || owner != extent.owner() && Session.isClosed(extent.owner())) {
                continue;
            } else if (owner == extent.owner() || owner != null && !Session.isClosed(owner)) {
                found.add(piece);
                continue;
            }
            forget(piece);
            if (piece.holds == 0) {
                piece.release.run();
            }
        }
        return found;
    }

    /** Cuts the extent where pieces begin and end. No piece may lie partly outside it. */
    static List<Extent> cut(Extent extent) {
        List<Extent> parts = new ArrayList<>();
        long at = extent.start();
        for (Resident piece : overlapping(extent)) {
            if (at < piece.start) {
                parts.add(extent.between(at, piece.start));
            }
            // While the part is in use, the piece's owner must stay.
            Object owner = piece.get();
            Extent part = extent.between(piece.start, piece.end);
            parts.add(owner == null ? part : part.alsoOwnedBy(owner, false));
            at = piece.end;
        }
        if (at < extent.end()) {
            parts.add(extent.between(at, extent.end()));
        }
        return parts;
    }

    /** Whether scopes keep every byte of the extent. */
    static boolean isKept(Extent extent) {
        long kept = 0;
        for (Resident piece : overlapping(extent)) {
            kept += piece.scopes == 0 ? 0 : Math.min(piece.end, extent.end()) - Math.max(piece.start, extent.start());
        }
        return kept == extent.bytes();
    }

    /** For one of the parts of {@link #cut}. */
    static Resident find(Extent part) {
        List<Resident> pieces = overlapping(part);
        return pieces.isEmpty() ? null : pieces.get(0);
    }

    /** All the pieces of the extent. It makes the missing ones, unless the memory has been freed. */
    static List<Resident> cover(Extent extent) {
        for (Extent part : Session.isClosed(extent.owner()) ? List.<Extent>of() : cut(extent)) {
            if (find(part) == null) {
                create(part);
            }
        }
        return overlapping(extent);
    }

    /** What splits a piece that lies partly outside the extent, or null if there is none. See {@link Residents}. */
    static Runnable findSplit(Extent extent) {
        for (Resident piece : overlapping(extent)) {
            if ((piece.start < extent.start() || piece.end > extent.end()) && piece.array() instanceof Extent whole) {
                return () -> split(piece, whole, extent);
            }
        }
        return null;
    }

    static Resident create(Extent extent) {
        Resident piece = new Resident(extent);
        piece.release = Reclaimer.whenCollected(extent.owner(), () -> Residents.free(piece));
        BY_ADDRESS.put(piece.start, piece);
        isEmpty = false;
        return piece;
    }

    static void forget(Resident piece) {
        BY_ADDRESS.remove(piece.start, piece);
        isEmpty = BY_ADDRESS.isEmpty();
    }

    private static void split(Resident piece, Extent whole, Extent by) {
        long[] ends = List.of(by.start(), by.end(), whole.end()).stream().mapToLong(end -> end - whole.start())
                .filter(end -> end > 0 && end <= whole.bytes()).distinct().toArray();
        Turn turn = Scheduler.join(new Uses().array(whole, true)).await();
        try {
            List<Resident> parts = new ArrayList<>();
            synchronized (Residents.LOCK) {
                if (BY_ADDRESS.get(piece.start) != piece) {
                    return;
                }
                piece.holds++;
                for (int i = 0; i < ends.length; i++) {
                    Resident part = create(whole.between(whole.start() + (i == 0 ? 0 : ends[i - 1]),
                            whole.start() + ends[i]));
                    part.scopes = piece.scopes;
                    part.holds++;
                    piece.explicitUsers.forEach(explicitArrays -> explicitArrays.inherit(piece, part));
                    parts.add(part);
                }
            }
            LaunchThreads.blocking(() -> {
                NativeRuntime.splitRows(piece.handle, parts.stream().mapToLong(part -> part.handle).toArray(), ends);
                return null;
            });
            piece.release.run();
            synchronized (Residents.LOCK) {
                for (Resident part : parts) {
                    part.holds--;
                    Residents.dropIfUnused(part);
                }
            }
        } finally {
            turn.end();
        }
    }
}
