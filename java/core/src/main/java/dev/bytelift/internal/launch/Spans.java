package dev.bytelift.internal.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Byte ranges of residents, as the native library takes them. Joined rows may have several. */
final class Spans {
    private final List<Resident> residents = new ArrayList<>();
    private final List<Object> arrays = new ArrayList<>();
    private long[] ranges = new long[2];

    Spans() {
    }

    /** What is resident of the part. The caller holds the residents' lock. */
    Spans(Part part) {
        Resident joined = Residents.hasJoined() ? Residents.findJoined(part.arrays()) : null;
        if (joined != null && part.selected() == null && part.arrays().isSameAs(joined.rows)) {
            add(joined, joined.rows.members(), 0, joined.endOfRow(joined.rows.size() - 1));
            return;
        }
        for (Object array : part.arrays().members()) {
            Resident own = Residents.find(array);
            long end = part.endIn(array);
            if (own != null) {
                add(own, array, part.begin(), end);
            } else if (joined != null && end > part.begin()) {
                addRow(Residents.findJoined(array), array, part.begin(), end);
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
        return Arrays.copyOf(ranges, 2 * residents.size());
    }

    /** The caller holds the residents' lock, and must release the result. */
    ArrayTable hold() {
        return ArrayTable.of(residents, arrays);
    }

    /** The runtime lays the arrays of one put back to back, so each range of joined rows needs a put of its own. */
    List<Spans> forPuts() {
        List<Spans> puts = new ArrayList<>(List.of(new Spans()));
        for (int i = 0; i < residents.size(); i++) {
            boolean isJoined = residents.get(i).rows != null;
            if (isJoined) {
                puts.add(new Spans());
            }
            puts.get(isJoined ? puts.size() - 1 : 0)
                    .add(residents.get(i), arrays.get(i), ranges[2 * i], ranges[2 * i + 1]);
        }
        return puts;
    }

    /** The whole of a resident, unless its array is gone. */
    void add(Resident resident) {
        Object array = resident.get();
        if (array != null) {
            add(resident, array, 0,
                    resident.rows == null ? HostArrays.bytes(array) : resident.endOfRow(resident.rows.size() - 1));
        }
    }

    private void addRow(Resident joined, Object row, long begin, long end) {
        if (joined == null) {
            return;
        }
        long start = joined.endOfRow(joined.rows.indexOf(row) - 1);
        int last = residents.size() - 1;
        if (last >= 0 && residents.get(last) == joined && ranges[2 * last + 1] == start + begin) {
            ranges[2 * last + 1] = start + end;
        } else {
            add(joined, joined.rows.members(), start + begin, start + end);
        }
    }

    private void add(Resident resident, Object array, long begin, long end) {
        int at = 2 * residents.size();
        ranges = at < ranges.length ? ranges : Arrays.copyOf(ranges, 2 * at);
        ranges[at] = begin;
        ranges[at + 1] = end;
        residents.add(resident);
        arrays.add(array);
    }
}
