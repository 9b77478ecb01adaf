package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.awaitCollecting;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Transfers;
import dev.bytelift.internal.launch.Devices;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Direct buffers travel like arrays. */
class DirectBufferTest {
    private static final class Twice extends Kernel {
        private final FloatBuffer data;

        Twice(FloatBuffer data) {
            this.data = data;
            for (int i = 0; i < data.capacity(); i++) {
                data.put(i, i);
            }
        }

        @Override
        public void run() {
            data.put(getGlobalId(), data.get(getGlobalId()) * 2);
        }

        void assertScaledBy(float factor) {
            assertTrue(IntStream.range(0, data.capacity()).allMatch(i -> data.get(i) == i * factor));
        }
    }

    private static FloatBuffer direct(int floats, int offset) {
        return ByteBuffer.allocateDirect(offset + floats * Float.BYTES).position(offset).slice()
                .order(ByteOrder.nativeOrder()).asFloatBuffer();
    }

    @ParameterizedTest
    @CsvSource({"1000, 0", "2000000, 0", "100000, 1"})
    void implicitLaunchesUpdateTheBuffer(int floats, int offset) {
        Twice kernel = new Twice(direct(floats, offset));
        kernel.execute(floats).execute(floats);
        kernel.assertScaledBy(4);
    }

    @Test
    void explicitModeAndRangesCountElements() {
        Twice kernel = new Twice(direct(1000, 0));
        kernel.setExplicit(true);
        assertMoved(4000, 0, () -> kernel.execute(1000).execute(1000));
        kernel.assertScaledBy(1);
        assertMoved(0, 40, () -> kernel.get(kernel.data, 5, 10));
        assertEquals(20, kernel.data.get(5));
        kernel.get(kernel.data);
        kernel.assertScaledBy(4);
    }

    @Test
    void pageLockedBuffersNeedNoStaging() {
        int floats = 1 << 20;
        Device device = Device.getDefault();
        ByteBuffer memory = device.allocatePageLocked(floats * Float.BYTES);
        assertEquals(ByteOrder.nativeOrder(), memory.order());
        assertEquals(0, memory.getLong(memory.capacity() - Long.BYTES));
        Twice kernel = new Twice(memory.asFloatBuffer());
        long before = Devices.pageLockedTransferBytes(device);
        kernel.execute(floats);
        kernel.assertScaledBy(2);
        Transfers copied = kernel.getTransfers();
        assertEquals(copied.uploadedBytes() + copied.downloadedBytes(),
                Devices.pageLockedTransferBytes(device) - before);
    }

    @Test
    void aViewKeepsPageLockedMemoryAlive() throws InterruptedException {
        Twice kernel = new Twice(Device.getDefault().allocatePageLocked(4000).asFloatBuffer());
        WeakReference<Object> garbage = new WeakReference<>(Device.getDefault().allocatePageLocked(4000));
        awaitCollecting(() -> garbage.refersTo(null));
        kernel.execute(1000);
        kernel.assertScaledBy(2);
    }

    @Test
    void oddRequestsForPageLockedMemory() {
        assertEquals(0, Device.getDefault().allocatePageLocked(0).capacity());
        assertTrue(Device.jvm().allocatePageLocked(8).isDirect());
        assertThrows(IllegalArgumentException.class, () -> Device.getDefault().allocatePageLocked(-1));
    }
}
