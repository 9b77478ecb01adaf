package dev.bytelift.internal.launch;

import dev.bytelift.internal.host.Surroundings;

/** Finds the arrays behind an object. */
final class ReachableArrays {
    private ReachableArrays() {
    }

    /**
     * The resident arrays that a kernel on JVM threads may touch. Those that some device kernel reached through a
     * static field always count.
     */
    static Object[] from(Object receiver) {
        if (Residents.isEmpty()) {
            return new Object[0];
        }
        Surroundings found = Surroundings.ofAnyCode(receiver);
        synchronized (Residents.LOCK) {
            return Residents.arraysWhere(resident -> !found.isComplete() || resident.viaStatic
                    || found.objects().contains(resident.get())).toArray();
        }
    }

    /** The arrays that the object holds, at any depth. */
    static Object[] heldBy(Object holder) {
        Surroundings found = Surroundings.heldBy(holder);
        if (!found.isComplete()) {
            throw new IllegalArgumentException("not all arrays of this " + holder.getClass().getName()
                    + " can be found; pass the arrays themselves");
        }
        return found.objects().stream().filter(HostArrays::isArray).toArray();
    }
}
