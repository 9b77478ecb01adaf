package dev.bytelift.tests.views;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceException;
import dev.bytelift.Parallel;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of NIO buffer gives the JVM's values and exceptions. */
class BuffersTest {
    private static final int ITEMS = 16;
    private static final int BYTES = 1024;

    static ByteBuffer noise(String kind, int bytes) {
        byte[] values = new byte[bytes];
        new Random(bytes).nextBytes(values);
        return switch (kind) {
            case "heap" -> ByteBuffer.wrap(values);
            case "direct" -> ByteBuffer.allocateDirect(bytes).put(0, values);
            default -> mapped(values, FileChannel.MapMode.READ_WRITE);
        };
    }

    static MappedByteBuffer mapped(byte[] values, FileChannel.MapMode mode) {
        try (FileChannel file = FileChannel.open(Files.write(Files.createTempFile("view", ""), values),
                StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            return file.map(mode, 0, values.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All its buffers are views of one memory. Each item has 48 bytes to itself. */
    private static final class AllTypes extends Probe {
        final ByteBuffer whole;
        final ByteBuffer bytes;
        final CharBuffer chars;
        final ShortBuffer shorts;
        final IntBuffer ints;
        final LongBuffer longs;
        final FloatBuffer floats;
        final DoubleBuffer doubles;

        AllTypes(String kind, int start, boolean isBig) {
            whole = noise(kind, BYTES);
            bytes = whole.slice(start, 48 * ITEMS).order(isBig ? BIG_ENDIAN : LITTLE_ENDIAN);
            chars = bytes.asCharBuffer();
            shorts = bytes.asShortBuffer();
            ints = bytes.asIntBuffer();
            longs = bytes.asLongBuffer();
            floats = bytes.asFloatBuffer();
            doubles = bytes.asDoubleBuffer();
        }

        @Override
        protected void item(int i) {
            out(chars.get(24 * i) + shorts.get(24 * i + 1) + longs.get(6 * i + 1) + bytes.get(48 * i + 3));
            out(floats.get(12 * i));
            out(doubles.get(6 * i));
            ints.put(12 * i, -i).put(12 * i + 1, bytes.getInt(48 * i + 5));
            bytes.putDouble(48 * i + 17, i / 3.0).putShort(48 * i + 27, (short) -i);
            floats.put(12 * i + 8, i / 7f);
            out(longs.get(6 * i) + bytes.getChar(48 * i + 33) + ints.get(12 * i + 5));
        }
    }

    @ParameterizedTest
    @CsvSource({"heap, 8, false", "heap, 3, true", "direct, 0, true", "direct, 1, false", "mapped, 16, false"})
    void viewsOfEveryTypeAreOneMemory(String kind, int start, boolean isBig) {
        Twins.agree(ITEMS, () -> new AllTypes(kind, start, isBig));
    }

    private static final class Offsets extends Probe {
        ByteBuffer bytes = noise("direct", BYTES).order(LITTLE_ENDIAN);
        int base;
        int high;

        int offsetOf(int i) {
            return base + 8 * (i + high);
        }

        @Override
        protected void item(int i) {
            out(bytes.getLong(offsetOf(i)));
            bytes.putInt(offsetOf(i) + 4, i);
            for (int at = 512; at < 512 + 4 * i; at += 4) {
                out(bytes.getFloat(at));
            }
        }
    }

    @Test
    void offsetsAreAlignedOrNotAndWrapRoundAsInJava() {
        Twins<Offsets> twins = Twins.of(Offsets::new).agree(ITEMS);
        twins.change(probe -> probe.high = 1 << 29).agree(ITEMS);
        twins.change(probe -> probe.base = 3).agree(ITEMS);
        twins.change(probe -> probe.base = BYTES - 8 * ITEMS + 8).failAlike(ITEMS);
        twins.change(probe -> probe.base = 0).change(probe -> probe.bytes.order(BIG_ENDIAN)).agree(ITEMS);
        twins.change(probe -> probe.bytes.limit(8 * ITEMS - 1)).failAlike(ITEMS);
    }

    @Test
    void aLoopMayBreakTheAlignmentThatItStartsWith() {
        Twins.agree(ITEMS, () -> new Probe() {
            final ByteBuffer bytes = noise("direct", BYTES).order(LITTLE_ENDIAN);

            @Override
            protected void item(int i) {
                for (int at = 8 * i, k = 0; k < i; k++, at += k % 3 == 0 ? 6 : 4) {
                    out(bytes.getInt(at));
                }
            }
        });
    }

    private record Layer(FloatBuffer weights, ByteBuffer signs) {
    }

    private static final class Chosen extends Probe {
        final ByteBuffer direct = noise("direct", BYTES);
        final ByteBuffer heap = noise("heap", BYTES + 1);
        final IntBuffer[] all = {direct.slice(0, 128).asIntBuffer(), heap.slice(1, 128).asIntBuffer(),
            direct.slice(256, 128).order(LITTLE_ENDIAN).asIntBuffer(), IntBuffer.allocate(32), null};
        final List<Layer> layers = List.of(new Layer(FloatBuffer.wrap(new float[] {1, 2}), noise("mapped", 64)),
                new Layer(FloatBuffer.wrap(new float[] {3, 4, 5}), noise("heap", 65)),
                new Layer(FloatBuffer.allocate(2), noise("direct", 66)));
        int count = 4;
        int layer;

        @Override
        protected void item(int i) {
            IntBuffer chosen = all[i % count];
            out(chosen.put(i, chosen.get(i) + chosen.limit()).get(i));
            out(layers.get(layer).weights().get(i % 2) * layers.get(layer).signs().get(i));
        }
    }

    @Test
    void buffersInArraysAndObjects() {
        Twins<Chosen> twins = Twins.of(Chosen::new).agree(ITEMS);
        twins.change(probe -> probe.layer = 2).agree(ITEMS);
        twins.change(probe -> probe.count = 5).failAlike(ITEMS);
        twins.change(probe -> probe.count = 4).change(probe -> probe.all[3] = probe.all[3].asReadOnlyBuffer())
                .failAlike(ITEMS);
    }

    @Test
    void declaredTypesAndViewsMadeInTheKernel() {
        Twins.agree(ITEMS, () -> new Probe() {
            final MappedByteBuffer file = mapped(noise("heap", BYTES).array(), FileChannel.MapMode.READ_ONLY);
            final Buffer any = noise("direct", 64).asIntBuffer().position(3).limit(12);
            final Object hidden = noise("heap", 100).position(5);
            final CharSequence text = CharBuffer.wrap("a buffer that wraps a string").position(2);
            final byte[] raw = noise("heap", 200).array();

            @Override
            protected void item(int i) {
                out(file.get(i) + file.getLong(i) + any.remaining() + any.capacity() + ((IntBuffer) any).get(i % 12));
                out(((ByteBuffer) hidden).slice().getInt(i) + text.charAt(i) + text.length());
                out(file.slice(8 * i, 64).order(LITTLE_ENDIAN).asIntBuffer().slice(2, 4).get(i % 4));
                out(file.duplicate().getShort(i) + ByteBuffer.wrap(raw).getLong(i) + raw[i]);
                out(file.isReadOnly() && file.order() == BIG_ENDIAN && file.slice() instanceof MappedByteBuffer);
            }
        });
    }

    @Test
    void anArrayAndItsBuffersAreOneMemory() {
        Twins.agree(ITEMS, () -> new Probe() {
            final float[] floats = new float[64];
            final FloatBuffer tail = FloatBuffer.wrap(floats, 10, 40).slice();
            final byte[] bytes = new byte[128];
            final IntBuffer ints = ByteBuffer.wrap(bytes).asIntBuffer();

            @Override
            protected void item(int i) {
                floats[10 + i] = i;
                tail.put(i, tail.get(i) + 0.5f);
                out(floats[10 + i]);
                bytes[4 * i + 1] = (byte) -i;
                ints.put(i, ints.get(i) * 3);
                out(bytes[4 * i]);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> exceptions() {
        return Faults.each(8, () -> new Faults() {
            final ByteBuffer direct = noise("direct", 100);
            final ByteBuffer readOnly = noise("heap", 100).asReadOnlyBuffer();
            final ByteBuffer limited = ByteBuffer.allocate(100).limit(2);
            final ByteBuffer tiny = ByteBuffer.allocateDirect(3);
            final ByteBuffer empty = ByteBuffer.allocateDirect(0);

            @Override
            protected void fault(int which, int i) {
                switch (which) {
                    case 0 -> out(direct.getLong(93));
                    case 1 -> direct.putInt(-i, 1);
                    case 2 -> readOnly.put(i, (byte) 1);
                    case 3 -> out(limited.getChar(i));
                    case 4 -> out(tiny.getInt(0));
                    case 5 -> out(empty.getShort(0));
                    case 6 -> out(direct.slice(i, 100).limit());
                    case 7 -> out(direct.slice(i, 9).getInt(6));
                    default -> out(readOnly.get(i));
                }
            }
        });
    }

    /** Java 17 gives these a message only once it has compiled the call, so only the class can be compared. */
    @Test
    void aTypedBufferEndsAtItsLimit() {
        FloatBuffer floats = FloatBuffer.allocate(100).limit(10);
        Parallel.forEach(10, i -> floats.put(i, i));
        assertThrowsExactly(IndexOutOfBoundsException.class, () -> Parallel.forEach(11, i -> floats.put(i, i)));
        assertArrayEquals(new float[] {9, 0}, Arrays.copyOfRange(floats.array(), 9, 11));
    }

    @Test
    void whatWouldChangeASharedBufferIsRefusedByName() {
        ByteBuffer bytes = noise("direct", 64);
        ByteBuffer[] mixed = {bytes, mapped(new byte[64], FileChannel.MapMode.READ_ONLY)};
        Map<String, IntConsumer> refused = Map.of(
                "cannot move a position", i -> bytes.get(),
                "byte order", i -> bytes.order(LITTLE_ENDIAN),
                "help: keep the two in different arrays", i -> mixed[i / 8].put(i, mixed[1 - i / 8].get(i)));
        refused.forEach((cause, body) -> {
            String message = assertThrows(DeviceException.class, () -> Parallel.forEach(4, body)).getMessage();
            assertTrue(message.contains(cause), message);
        });
        ByteBuffer readOnly = mixed[1];
        bytes.putInt(0, -1);
        Parallel.forEach(4, i -> bytes.put(i, readOnly.get(i)));
        assertEquals(0, bytes.getInt(0));
    }
}
