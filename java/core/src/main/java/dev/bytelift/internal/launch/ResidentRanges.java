package dev.bytelift.internal.launch;

import dev.bytelift.internal.Layout;
import dev.bytelift.internal.memory.Extent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Byte ranges of residents, as the native library takes them. Joined rows may have several. */
final class ResidentRanges {
    /** The longs of one range. */
    @Layout("RangeSlot")
    private static final class Slot {
        static final int BEGIN = 0;
        static final int END = 1;
        static final int STRIDE = 2;
    }

    private final List<Resident> residents = new ArrayList<>();
    private final List<Object> arrays = new ArrayList<>();
    private long[] ranges = new long[Slot.STRIDE];

    ResidentRanges() {
    }

    /** What is resident of the part. The caller holds the residents' lock. */
    ResidentRanges(ArrayPart part) {
        Resident joined = Residents.hasJoined() ? Residents.findJoined(part.arrays()) : null;
        if (joined != null && part.selected() == null && part.arrays().isSameAs(joined.rows)) {
            add(joined, joined.rows.members(), 0, joined.endOfRow(joined.rows.size() - 1));
            return;
        }
        for (Object member : part.arrays().members()) {
            if (!(member instanceof Extent extent)) {
                addArray(member, part.begin(), part.endIn(member), joined != null);
            } else if (extent.array() != null) {
                addArray(extent.array(), extent.start(), extent.end(), Residents.hasJoined());
            } else {
                addPieces(extent);
            }
        }
    }

    boolean isEmpty() {
        return residents.isEmpty();
    }

    List<Resident> residents() {
        return residents;
    }

    /** A first byte and an end for each entry of the table. */
    long[] ranges() {
        return Arrays.copyOf(ranges, Slot.STRIDE * residents.size());
    }

    /** Empties one of the {@link #ranges}. */
    static void skip(long[] ranges, int index) {
        Arrays.fill(ranges, index * Slot.STRIDE, (index + 1) * Slot.STRIDE, 0);
    }

    /** The caller holds the residents' lock, and must release the result. */
    ArrayTable hold() {
        return ArrayTable.of(residents, arrays);
    }

    /** The runtime lays the arrays of one put back to back, so joined rows and pieces need puts of their own. */
    List<ResidentRanges> forPuts() {
        List<ResidentRanges> puts = new ArrayList<>(List.of(new ResidentRanges()));
        for (int i = 0; i < residents.size(); i++) {
            boolean isApart = residents.get(i).rows != null || residents.get(i).isPiece();
            if (isApart) {
                puts.add(new ResidentRanges());
            }
            int at = i * Slot.STRIDE;
            puts.get(isApart ? puts.size() - 1 : 0)
                    .add(residents.get(i), arrays.get(i), ranges[at + Slot.BEGIN], ranges[at + Slot.END]);
        }
        return puts;
    }

    /** The whole of a resident, unless its array is gone. */
    void add(Resident resident) {
        Object array = resident.array();
        if (array != null) {
            add(resident, array, 0,
                    resident.rows == null ? HostArrays.bytes(array) : resident.endOfRow(resident.rows.size() - 1));
        }
    }

    private void addArray(Object array, long begin, long end, boolean mayBeJoined) {
        Resident own = Residents.find(array);
        if (own != null) {
            add(own, array, begin, end);
        } else if (mayBeJoined && end > begin) {
            addRow(Residents.findJoined(array), array, begin, end);
        }
    }

    private void addPieces(Extent extent) {
        for (Resident piece : Regions.overlapping(extent)) {
            Object owner = piece.get();
            if (owner != null) {
                add(piece, extent.between(piece.start, piece.end).alsoOwnedBy(owner, false),
                        Math.max(extent.start(), piece.start) - piece.start,
                        Math.min(extent.end(), piece.end) - piece.start);
            }
        }
    }

    private void addRow(Resident joined, Object row, long begin, long end) {
        if (joined == null) {
            return;
        }
        long start = joined.endOfRow(joined.rows.indexOf(row) - 1);
        int last = residents.size() - 1;
        if (last >= 0 && residents.get(last) == joined && ranges[last * Slot.STRIDE + Slot.END] == start + begin) {
            ranges[last * Slot.STRIDE + Slot.END] = start + end;
        } else {
            add(joined, joined.rows.members(), start + begin, start + end);
        }
    }

    private void add(Resident resident, Object array, long begin, long end) {
        int at = Slot.STRIDE * residents.size();
        ranges = at < ranges.length ? ranges : Arrays.copyOf(ranges, 2 * at);
        ranges[at + Slot.BEGIN] = begin;
        ranges[at + Slot.END] = end;
        residents.add(resident);
        arrays.add(array);
    }
}
