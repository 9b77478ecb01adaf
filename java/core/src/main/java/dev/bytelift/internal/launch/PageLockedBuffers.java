package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Reclaimer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;

/** Allocates direct buffers in a driver's page-locked memory. */
final class PageLockedBuffers {
    private static final AtomicLong BYTES_SINCE_COLLECTION = new AtomicLong();

    private PageLockedBuffers() {
    }

    static ByteBuffer allocate(Device device, int bytes) {
        // These buffers put no pressure on the heap, so the dead ones could pile up. The JDK's do the same.
        if (BYTES_SINCE_COLLECTION.addAndGet(bytes) > Runtime.getRuntime().maxMemory()) {
            BYTES_SINCE_COLLECTION.set(0);
            System.gc();
        }
        long memory = NativeRuntime.allocatePageLocked(device.getIndex(), bytes);
        ByteBuffer buffer = NativeRuntime.viewPageLocked(memory);
        Reclaimer.whenCollected(buffer, () -> NativeRuntime.freePageLocked(memory));
        return buffer.order(ByteOrder.nativeOrder());
    }
}
