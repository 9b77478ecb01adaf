package dev.bytelift.tests.language.modern;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Transfers;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Memory segments give the JVM's values and exceptions, and share memory with everything else that lies there. */
class SegmentsTest {
    private static final int ITEMS = 16;
    private static final ValueLayout.OfLong BIG_LONG = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);
    private static final MemoryLayout PAIR = MemoryLayout.structLayout(JAVA_FLOAT, JAVA_INT);

    /** Messages name addresses, so both probes of a pair use these. */
    private static final MemorySegment NATIVE = Arena.global().allocate(400, 16);
    private static final MemorySegment ON_BYTES = MemorySegment.ofArray(new byte[400]);

    private static long[] noise(int count) {
        return new Random(count).longs(count).toArray();
    }

    private static Transfers movedBy(Runnable action) {
        Transfers before = Device.getDefault().getTransfers();
        action.run();
        return Device.getDefault().getTransfers().minus(before);
    }

    /** Each item has 48 bytes to itself. */
    private static final class AllLayouts extends Probe {
        final long[] array = noise(128);
        final ByteBuffer direct = Arena.ofAuto().allocateFrom(JAVA_LONG, array).asByteBuffer();
        final MemorySegment segment;

        AllLayouts(boolean isNative) {
            segment = (isNative ? MemorySegment.ofBuffer(direct) : MemorySegment.ofArray(array)).asSlice(16);
        }

        @Override
        protected void item(int i) {
            MemorySegment own = segment.asSlice(48L * i, 48);
            out(own.get(JAVA_BOOLEAN, 1));
            out(own.get(JAVA_BYTE, 2) + own.get(JAVA_CHAR, 2) + own.getAtIndex(JAVA_SHORT, 3) + own.byteSize());
            out(own.asSlice(8).get(JAVA_FLOAT, 4));
            out(own.get(JAVA_DOUBLE_UNALIGNED, 3));
            out(segment.getAtIndex(BIG_LONG, 6 * i) + own.get(JAVA_INT.withByteAlignment(2), 2));
            out(own.asSlice(2 * PAIR.byteSize(), PAIR).get(JAVA_INT, 4) + own.asSlice(8, 8, 8).get(JAVA_LONG, 0));
            own.set(JAVA_BOOLEAN, 0, i % 2 == 0);
            own.setAtIndex(JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN), 1, (char) (i * 999));
            own.set(JAVA_INT_UNALIGNED, 5, -i);
            own.set(JAVA_FLOAT, 4 * JAVA_FLOAT.byteSize(), i / 3f);
            segment.setAtIndex(JAVA_DOUBLE, 6L * i + 3, i / 7.0);
            own.set(BIG_LONG, 32, own.asReadOnly().get(JAVA_LONG, 0));
        }
    }

    @Test
    void everyLayoutOnNativeAndHeapSegments() {
        Twins.agree(ITEMS, () -> new AllLayouts(true));
        Twins.agree(ITEMS, () -> new AllLayouts(false));
    }

    @Test
    void segmentsThatAreChosenSlicedInLoopsOrMadeInTheKernel() {
        Twins.agree(ITEMS, () -> new Probe() {
            final long[] array = noise(40);
            final MemorySegment[] all = {Arena.ofAuto().allocateFrom(JAVA_LONG, noise(30)),
                MemorySegment.ofArray(noise(31)).asReadOnly(), Arena.ofAuto().allocateFrom(JAVA_LONG, noise(32))};

            @Override
            protected void item(int i) {
                for (MemorySegment rest = all[i % 3]; rest.byteSize() > 200; rest = rest.asSlice(4)) {
                    out(rest.get(JAVA_INT, 0));
                }
                // The index wraps round when it is scaled.
                out(all[0].getAtIndex(JAVA_INT, i + (1L << 62)));
                out(MemorySegment.ofArray(array).getAtIndex(JAVA_DOUBLE, i) + array[i + 1]);
            }
        });
    }

    private static final class Counters extends Probe {
        final MemorySegment segment = MemorySegment.ofArray(noise(64));
        long first;
        long end = 9;
        long step = 8;

        @Override
        protected void item(int i) {
            long at = 4L * i;
            for (long k = first; k < end; k++, at += step) {
                out(segment.getAtIndex(JAVA_INT, k - first) + segment.get(JAVA_INT, at) + k);
            }
            out(at);
        }
    }

    @Test
    void longCountersKeepTheirMeaningBeyondTheInts() {
        Twins<Counters> twins = Twins.of(Counters::new).agree(ITEMS);
        for (long first : new long[] {3, Integer.MAX_VALUE - 9, Integer.MAX_VALUE - 4}) {
            twins.change(probe -> probe.first = first).change(probe -> probe.end = first + 9).agree(ITEMS);
        }
    }

    @TestFactory
    Stream<DynamicTest> exceptions() {
        return Faults.each(14, () -> new Faults() {
            final MemorySegment readOnly = ON_BYTES.asReadOnly();
            final MemorySegment odd = NATIVE.asSlice(1);
            final ValueLayout.OfInt missing = null;

            @Override
            protected void fault(int which, int i) {
                switch (which) {
                    case 0 -> out(NATIVE.getAtIndex(JAVA_INT, 100));
                    case 1 -> NATIVE.set(JAVA_LONG, -8L * i, 1);
                    case 2 -> out(NATIVE.get(JAVA_INT, 4 * i + 2));
                    case 3 -> out(NATIVE.get(JAVA_BYTE, (1L << 32) + i));
                    case 4 -> readOnly.set(JAVA_BYTE, 1000, (byte) 1);
                    case 5 -> out(ON_BYTES.get(JAVA_INT, 0));
                    case 6 -> out(odd.getAtIndex(JAVA_SHORT, i));
                    case 7 -> out(NATIVE.asSlice(i, 400).byteSize());
                    case 8 -> out(NATIVE.asSlice(8).asSlice(i, 3).get(JAVA_INT_UNALIGNED, 0));
                    case 9 -> NATIVE.asReadOnly().set(JAVA_INT, 0, 1);
                    case 10 -> out(NATIVE.getAtIndex(JAVA_INT.withByteAlignment(8), 0));
                    case 11 -> out(NATIVE.get(missing, 0));
                    case 12 -> out(NATIVE.asSlice(8 * i + 4, 8, 8).byteSize());
                    case 13 -> out(NATIVE.asSlice(396, PAIR).byteSize());
                    default -> out(odd.get(JAVA_INT, 4 * i + 3));
                }
            }
        });
    }

    @Test
    void offsetsBeyondTwoGigabytesOfAMappedFile(@TempDir Path folder) throws IOException {
        try (Arena arena = Arena.ofConfined(); FileChannel file = FileChannel.open(folder.resolve("sparse"),
                StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment large = file.map(FileChannel.MapMode.READ_WRITE, 0, 5L << 30, arena);
            long far = 9L << 29;
            large.set(JAVA_BYTE, far + 7, (byte) 5);
            assertEquals(new Transfers(100, 100), movedBy(() -> Parallel.forEach(100,
                    i -> large.set(JAVA_BYTE, far + i, (byte) (large.get(JAVA_BYTE, far + i) + i)))));
            assertEquals(12, large.get(JAVA_BYTE, far + 7));
            assertEquals(new Transfers(0, 400),
                    movedBy(() -> Parallel.forEach(100, i -> large.set(JAVA_INT, far + 4L * i, -i))));
            assertEquals(-99, large.get(JAVA_INT, far + 396));

            MemorySegment tensor = large.asSlice(far, 400);
            int[] out = new int[100];
            try (DeviceScope scope = DeviceScope.keep(large, out)) {
                Runnable add = () -> Parallel.forEach(100, i -> out[i] += tensor.getAtIndex(JAVA_INT, i));
                add.run();
                assertEquals(new Transfers(0, 0), movedBy(add));
                scope.await();
            }
            assertEquals(-198, out[99]);
        }
    }

    @Test
    void segmentsBuffersAndArraysShareInAScope() {
        int[] array = new int[100];
        MemorySegment onArray = MemorySegment.ofArray(array).asSlice(40);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(400, 4);
            IntBuffer ints = segment.asSlice(40).asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer();
            try (DeviceScope scope = DeviceScope.keepAll(List.of(segment, array))) {
                assertEquals(new Transfers(0, 0), movedBy(() -> {
                    Parallel.forEach(100, i -> segment.setAtIndex(JAVA_INT, i, i));
                    Parallel.forEach(90, i -> onArray.setAtIndex(JAVA_INT, i, 2 * ints.get(i)));
                }));
                assertEquals(new Transfers(0, 8), movedBy(() -> scope.get(segment, 20, 8)));
            }
            assertArrayEquals(new int[] {99, 198}, new int[] {ints.get(89), array[99]});
        }
    }

    private static final class Increment extends Kernel {
        MemorySegment data;

        @Override
        public void run() {
            data.setAtIndex(JAVA_INT, getGlobalId(), data.getAtIndex(JAVA_INT, getGlobalId()) + 1);
        }
    }

    @Test
    void memoryThatIsFreedOrConfinedIsNotTouchedAndItsResultsAreNotInherited() {
        Increment kernel = new Increment();
        kernel.setExplicit(true);
        MemorySegment memory = Arena.global().allocate(400, 4);
        for (int round = 1; round <= 3; round++) {
            try (Arena arena = Arena.ofConfined()) {
                kernel.data = memory.reinterpret(arena, null).fill((byte) 0);
                kernel.execute(100).get(kernel.data).execute(100);
                assertEquals(1, kernel.data.getAtIndex(JAVA_INT, 99));
                CompletableFuture.runAsync(() -> assertThrows(WrongThreadException.class, () -> kernel.execute(1)),
                        task -> new Thread(task).start()).join();
            }
            assertThrows(IllegalStateException.class, () -> kernel.execute(1));
        }
    }

    private static void assertAdvised(String advice, IntConsumer body) {
        String message = assertThrows(DeviceException.class, () -> Parallel.forEach(2, body)).getMessage();
        assertTrue(message.contains("help: " + advice), message);
    }

    @Test
    void followingTheAdviceWorks() {
        MemorySegment segment = Arena.ofAuto().allocate(16, 8);
        assertAdvised("A kernel can use get, set", i -> segment.asSlice(8 * i, 8).fill((byte) 1));
        assertAdvised("Keep each layout in a constant",
                i -> segment.set(JAVA_LONG.withByteAlignment(8 >> i), 8 * i, 1));
        Parallel.forEach(2, i -> {
            if (i == 0) {
                segment.set(JAVA_LONG, 0, 1);
            } else {
                segment.set(BIG_LONG, 8, 1);
            }
        });
        assertArrayEquals(new long[] {1, Long.reverseBytes(1)}, segment.toArray(JAVA_LONG));

        int[] words = {0x0201, 0};
        MemorySegment onWords = MemorySegment.ofArray(words);
        assertAdvised("Reach that array through", i -> onWords.set(JAVA_BYTE, 4 + i, (byte) (words[0] >> 8 * i)));
        Parallel.forEach(2, i -> onWords.set(JAVA_BYTE, 4 + i, onWords.get(JAVA_BYTE, i)));
        assertEquals(0x0201, words[1]);
    }

    private static final class Product extends Kernel {
        final int n = 64;
        final MemorySegment matrix = Arena.ofAuto().allocate(JAVA_FLOAT, 64 * 65);
        final float[] x = new float[64];
        final float[] y = new float[64];
        long base = 256;

        @Override
        public void run() {
            float sum = 0;
            for (int k = 0; k < x.length; k++) {
                sum += matrix.get(JAVA_FLOAT, base + Float.BYTES * ((long) getGlobalId() * n + k)) * x[k];
            }
            y[getGlobalId()] = sum;
        }
    }

    @Test
    void provedAccessesLeaveNoCheckAndNoByteArithmetic() {
        Product kernel = new Product();
        kernel.matrix.setAtIndex(JAVA_FLOAT, 64 * 65 - 1, 3);
        kernel.x[63] = 2;
        String source = kernel.execute(64).getOpenCLSource();
        assertEquals(6, kernel.y[63]);
        assertFalse(source.contains("record_failure") || source.contains("char* restrict"), source);
    }
}
