package dev.bytelift.internal.launch;

import dev.bytelift.internal.NativeLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The arrays of one {@link dev.bytelift.DeviceScope}. */
public final class KeptArrays {
    private final Object[] arrays;
    private final AtomicBoolean open = new AtomicBoolean(true);

    public KeptArrays(Object[] values) {
        for (Object value : values) {
            HostArrays.requireTransferable(value);
        }
        arrays = NativeLibrary.isAvailable() ? HostArrays.leaves(values) : new Object[0];
        List<Object> entering = new ArrayList<>();
        Turn turn = Turn.awaitWriting(arrays);
        try {
            synchronized (Residents.LOCK) {
                for (Object array : arrays) {
                    if (Residents.findOrCreate(array).scopes++ == 0) {
                        entering.add(array);
                    }
                }
            }
        } finally {
            turn.end();
        }
        // The program may have changed an array since an earlier kernel left a copy of it.
        Copies.discardClean(entering.toArray());
    }

    public void close() {
        if (!open.getAndSet(false)) {
            return;
        }
        synchronized (Residents.LOCK) {
            for (Object array : arrays) {
                Residents.find(array).scopes--;
            }
        }
        Copies.get(Part.all(arrays));
    }
}
