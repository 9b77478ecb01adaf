package dev.bytelift.internal.launch;

import dev.bytelift.internal.launch.ArrayTable.Sync;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Uses;
import java.util.ArrayList;
import java.util.List;

/** The arrays of one launch on a device, and how each of them travels. It is made in the launch's turn. */
final class LaunchArrays {
    private final Call call;
    private final ArrayRoles builtIn;
    private final boolean isHandWritten;
    private final ExplicitArrays explicitArrays;
    private final ArrayTable table;
    private List<Resident> firstUses;
    private boolean usesScope;

    LaunchArrays(Call call, LaunchOptions options, ExplicitArrays explicitArrays, Workspace workspace) {
        this.call = call;
        this.explicitArrays = explicitArrays;
        builtIn = options.builtIn;
        isHandWritten = options.handWritten != null;
        Object[] buffers = call.buffers();
        Object[][] members = null;
        int count = 0;
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            if (buffers[buffer] instanceof Object[] || buffers[buffer] instanceof Extent) {
                members = members == null ? new Object[buffers.length][] : members;
                members[buffer] = membersOf(targetOf(call, buffer));
                count += members[buffer].length;
            } else if (buffers[buffer] != null) {
                count++;
            }
        }
        table = workspace.table(count, buffers.length);
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            if (members != null && members[buffer] != null) {
                for (Object member : members[buffer]) {
                    table.add(member);
                }
            } else if (buffers[buffer] != null) {
                table.add(buffers[buffer]);
            }
            table.endBuffer(buffer);
        }
        for (int index = 0; builtIn != null && index < count; index++) {
            int length = builtIn.scratchLength(table.arrays[index]);
            if (length >= 0) {
                table.setScratch(index, length);
            } else if (builtIn.overwrites(table.arrays[index])) {
                table.setOverwritten(index);
            }
        }
    }

    /** A capture replaces what the device holds of an array, and so counts as a write, unless a scope keeps it. */
    static Uses usesOf(Call call, LaunchOptions options, boolean isCapture) {
        Uses uses = new Uses();
        Object[] buffers = call.buffers();
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            if (buffers[buffer] != null && !call.isTransient(buffer)
                    && (options.builtIn == null || options.builtIn.scratchLength(buffers[buffer]) < 0)) {
                Object target = targetOf(call, buffer);
                uses.array(target, call.mayWrite(buffer) || isCapture && !isKept(target));
            }
        }
        return uses;
    }

    static boolean hasExtents(Call call) {
        for (int buffer = 0; buffer < call.buffers().length; buffer++) {
            Object target = targetOf(call, buffer);
            if (target instanceof Extent || target instanceof ObjectSet set && set.hasExtents()) {
                return true;
            }
        }
        return false;
    }

    /** What splits a resident of which the call takes only a part, or null. */
    static Runnable findSplit(Call call) {
        if (!Residents.hasJoined() && Regions.isEmpty()) {
            return null;
        }
        synchronized (Residents.LOCK) {
            Runnable split = null;
            for (int buffer = 0; split == null && buffer < call.buffers().length; buffer++) {
                split = call.buffers()[buffer] == null ? null : Residents.findSplit(targetOf(call, buffer));
            }
            return split;
        }
    }

    ArrayTable table() {
        return table;
    }

    boolean usesScope() {
        return usesScope;
    }

    /** The arrays of a buffer become resident together: if the kernel or a capture needs it, or one already is. */
    void findResidents(boolean explicit, boolean isCapture, boolean isNext) {
        if (!isCapture && (explicit ? attachRecent() : Residents.isEmpty())) {
            return;
        }
        Resident[] found = explicit ? new Resident[table.arrays.length] : null;
        synchronized (Residents.LOCK) {
            boolean areAllOwn = true;
            for (int buffer = 0; buffer < call.buffers().length; buffer++) {
                int first = table.start(buffer);
                int end = table.end(buffer);
                if (end == first || call.isTransient(buffer) || table.isScratch(first)) {
                    continue;
                }
                boolean isOwn = explicit && !call.isHidden(buffer) && !(table.arrays[first] instanceof Object[]);
                if (isOwn || isCapture || anyResident(first, end)) {
                    for (int index = first; index < end; index++) {
                        Resident resident = attach(buffer, index, isOwn, isCapture, isNext);
                        if (found != null) {
                            found[index] = resident;
                        }
                    }
                    if (table.arrays[first] instanceof Extent) {
                        requireApart();
                    }
                    areAllOwn &= isOwn;
                }
            }
            if (explicit && firstUses == null && areAllOwn) {
                explicitArrays.setRecent(found);
            }
        }
    }

    void markUsed() {
        firstUses = null;
    }

    /** A launch that did not run has not used its arrays, so the next one must still upload them. */
    void release() {
        if (firstUses != null) {
            explicitArrays.undo(firstUses);
        }
        table.release();
    }

    private static Object targetOf(Call call, int buffer) {
        return call.buffers()[buffer] instanceof Object[] ? call.rows(buffer) : call.buffers()[buffer];
    }

    /** What lies back to back in a buffer of rows or extents. Joined rows are one entry, and each piece is one. */
    private static Object[] membersOf(Object target) {
        if (target instanceof ObjectSet set && !set.hasExtents()) {
            Resident joined = findJoined(set);
            return joined == null ? set.members() : new Object[] {joined.rows.members()};
        }
        List<Object> members = new ArrayList<>();
        for (Object member : target instanceof ObjectSet set ? set.members() : new Object[] {target}) {
            members.addAll(member instanceof Extent extent ? Regions.cut(extent) : List.of(member));
        }
        return members.toArray();
    }

    /** Translated kernels give views that overlap one buffer. Hand-written ones may not, and a piece has one place. */
    private void requireApart() {
        for (int buffer = 0; isHandWritten && buffer < call.buffers().length; buffer++) {
            for (Object other : call.mayWrite(buffer) ? call.buffers() : new Object[0]) {
                if (call.buffers()[buffer] instanceof Extent written && other instanceof Extent extent
                        && written.overlaps(extent) && !written.equals(extent)) {
                    throw new IllegalArgumentException(
                            "two buffers of the kernel overlap, and it may write one; pass one buffer and an offset");
                }
            }
        }
    }

    private static Resident findJoined(ObjectSet rows) {
        synchronized (Residents.LOCK) {
            return Residents.findJoined(rows);
        }
    }

    private static boolean isKept(Object target) {
        synchronized (Residents.LOCK) {
            if (target instanceof Extent extent) {
                return Regions.isKept(extent);
            }
            Resident resident = target instanceof ObjectSet ? Residents.findJoined(target) : Residents.find(target);
            return resident != null && resident.scopes > 0;
        }
    }

    private boolean attachRecent() {
        Resident[] recent = explicitArrays.recent();
        if (recent.length != table.arrays.length) {
            return false;
        }
        for (int index = 0; index < recent.length; index++) {
            Resident resident = recent[index];
            if (resident == null ? !table.isScratch(index) : !resident.refersTo(table.arrays[index])) {
                return false;
            }
        }
        for (int index = 0; index < recent.length; index++) {
            if (recent[index] != null) {
                table.set(index, recent[index], Sync.EXPLICIT);
            }
        }
        return true;
    }

    private boolean anyResident(int first, int end) {
        for (int index = first; index < end; index++) {
            if (Residents.find(table.arrays[index]) != null) {
                return true;
            }
        }
        return false;
    }

    private Resident attach(int buffer, int index, boolean isOwn, boolean isCapture, boolean isNext) {
        Resident resident = Residents.findOrCreate(table.arrays[index]);
        Sync sync = isOwn ? Sync.EXPLICIT : Sync.IMPLICIT;
        if (isOwn && explicitArrays.add(resident)) {
            firstUses = firstUses == null ? new ArrayList<>() : firstUses;
            firstUses.add(resident);
            sync = Sync.FIRST_USE;
        }
        if (resident.scopes > 0) {
            sync = Sync.EXPLICIT;
            usesScope = true;
        } else if (sync == Sync.IMPLICIT && builtIn != null && isNext && !call.mayWrite(buffer)
                && NativeRuntime.hasUnfetchedResults(resident.handle)) {
            // A built-in algorithm that only reads an explicit kernel's results leaves them on the device.
            sync = Sync.FIRST_USE;
        }
        // An explicit kernel or a scope keeps the resident for this turn. A scope may drop a table at any time.
        if (!isCapture && (isOwn || resident.scopes > 0 && !call.isHidden(buffer))) {
            table.set(index, resident, sync);
        } else {
            table.hold(index, resident, sync);
        }
        return resident;
    }
}
