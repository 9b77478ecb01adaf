package dev.bytelift.tests.language.modern;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Parts of the JDK whose own bytecode has no translation. */
class JdkClassesTest {
    private static class Counter implements Cloneable {
        final int[] shared;
        int count;

        Counter(int count, int[] shared) {
            this.count = count;
            this.shared = shared;
        }

        @Override
        public Counter clone() {
            try {
                return (Counter) super.clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        int weight() {
            return count + shared[0];
        }
    }

    private static final class Heavy extends Counter {
        private final long extra;

        Heavy(int count, int[] shared, long extra) {
            super(count, shared);
            this.extra = extra;
        }

        @Override
        int weight() {
            return (int) extra * count;
        }
    }

    @Test
    void clonesAreShallowCopiesOfTheSameClass() {
        Twins.agree(12, () -> new Probe() {
            final int[] table = {7};
            final Counter[] held = {new Counter(3, table), new Heavy(4, table, 9)};

            @Override
            protected void item(int i) {
                Counter last = i % 3 == 0 ? new Heavy(i, table, 2) : held[i % 2];
                for (int round = 0; round < i % 4; round++) {
                    Counter copy = last.clone();
                    copy.count += round + 1;
                    out(copy == last);
                    out(copy.shared == table);
                    out(last.weight());
                    last = copy;
                }
                out(last.weight());
            }
        });
    }

    @Test
    void listsAndMapsOfTheHostCanBeRead() {
        Twins.agree(12, () -> new Probe() {
            final List<Integer> one = List.of(5);
            final List<Float> many = List.of(1f, -2f, 3.5f, 8f);
            final Map<Integer, Integer> squares = new HashMap<>(Map.of(1, 1, 3, 9, 19, 361, 1000, 1_000_000));

            @Override
            protected void item(int i) {
                for (int number : one) {
                    for (float factor : many) {
                        out(number * factor + i);
                    }
                }
                out(squares.getOrDefault(i, -1));
                out(squares.containsKey(i * 100));
            }
        });
    }

    @Test
    void atomicArraysAreShared() {
        final class Counting extends Probe {
            final AtomicIntegerArray counts = new AtomicIntegerArray(3);
            final AtomicLongArray own = new AtomicLongArray(40);

            @Override
            protected void item(int i) {
                counts.incrementAndGet(i % counts.length());
                own.set(i, 1L << i);
                out(own.addAndGet(i, 5));
                out(own.compareAndSet(i, 6, -1));
                out(own.getAndDecrement(i));
                out(own.get(i));
            }
        }

        Twins.of(Counting::new).agree(40).change(probe -> assertEquals("[14, 13, 13]", probe.counts.toString()));
    }

    @Test
    void byteBuffersMoveWideValuesInEitherOrder() {
        final class Wide extends Probe {
            final ByteBuffer bytes = ByteBuffer.allocateDirect(8 * 41);

            @Override
            protected void item(int i) {
                int at = i * 41;
                out(bytes.getShort(at) + bytes.getChar(at + 1));
                out(bytes.getInt(at + 3));
                out(bytes.getFloat(at + 5));
                out(bytes.getLong(at + 33));
                out(bytes.getDouble(at + 2));
                bytes.putShort(at, (short) -i).putChar(at + 2, (char) (i * 9000)).putInt(at + 5, i * -77_777_777);
                bytes.putFloat(at + 9, i / 3f).putLong(at + 13, i * -0x123456789abL).putDouble(at + 33, i / -7.0);
                for (int offset = 0; offset < 41; offset++) {
                    out(bytes.get(at + offset));
                }
            }
        }

        byte[] noise = new byte[8 * 41];
        new Random(1).nextBytes(noise);
        Twins<Wide> twins = Twins.of(Wide::new);
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            twins.change(probe -> probe.bytes.order(order).put(0, noise)).agree(8);
        }
    }

    @TestFactory
    Stream<DynamicTest> eachFailsAsOnTheJvm() {
        return Faults.each(5, () -> new Faults() {
            final ByteBuffer bytes = ByteBuffer.allocateDirect(16);
            final AtomicIntegerArray counts = new AtomicIntegerArray(3);
            final List<Integer> list = List.of(1, 2, 3);

            @Override
            protected void fault(int which, int i) {
                Iterator<Integer> numbers = list.iterator();
                for (int step = which == 0 ? -1 : 0; step < 3; step++) {
                    out(numbers.next());
                }
                out(bytes.getInt(which == 1 ? 13 : 12));
                out(bytes.getLong(which == 2 ? -1 : 8));
                out(counts.get(which == 3 ? 3 : 2));
                if (which == 4) {
                    bytes.putShort(15, (short) i);
                }
            }
        });
    }
}
