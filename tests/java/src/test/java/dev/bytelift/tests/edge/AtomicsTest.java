package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.tests.host.Console;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;

/** Another thread's updates of an atomic survive a launch, or the launch says that they cannot. */
class AtomicsTest {
    private static final int SIZE = 64;

    private final int[] out = new int[SIZE + 1];

    @Test
    void additionsOfBothSidesAddUp() {
        AtomicInteger count = new AtomicInteger(5);
        AtomicLong sum = new AtomicLong();
        AtomicLongArray bins = new AtomicLongArray(3);
        AtomicIntegerArray[] chosen = {new AtomicIntegerArray(1), new AtomicIntegerArray(1)};
        AtomicInteger tickets = new AtomicInteger();
        Items kernel = new Items(i -> {
            count.decrementAndGet();
            sum.addAndGet(1L << 40);
            bins.incrementAndGet(i & 1);
            chosen[i & 1].getAndAdd(0, 2);
            out[tickets.getAndIncrement()] = 1;
        });
        Held.during(kernel, SIZE, out, () -> {
            count.addAndGet(1000);
            sum.incrementAndGet();
            bins.addAndGet(0, 100);
            bins.set(2, 7);
            chosen[1].incrementAndGet(0);
        });
        assertEquals(1005 - SIZE, count.get());
        assertEquals(((long) SIZE << 40) + 1, sum.get());
        assertEquals("[132, 32, 7]", bins.toString());
        assertEquals("[[64], [65]]", Arrays.toString(chosen));
        assertEquals(SIZE, tickets.get());
    }

    @Test
    void theDropInsOperationsCombineToo() throws InterruptedException {
        AtomicInteger least = new AtomicInteger(1000);
        AtomicInteger most = new AtomicInteger();
        AtomicInteger set = new AtomicInteger();
        AtomicInteger cleared = new AtomicInteger(-1);
        AtomicInteger flipped = new AtomicInteger();
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                atomicMin(least, 10);
                atomicMax(most, 10);
                atomicOr(set, 1);
                atomicAnd(cleared, ~1);
                if (getPassId() == 0) {
                    atomicXor(flipped, 1);
                }
            }
        };
        Thread launcher = new Thread(() -> kernel.execute(1, Integer.MAX_VALUE));
        launcher.start();
        while (kernel.getCurrentPass() < 1 && launcher.isAlive()) {
            Thread.sleep(1);
        }
        least.set(20);
        most.set(20);
        set.set(2);
        cleared.set(~2);
        flipped.set(3);
        kernel.cancelMultiPass();
        launcher.join();
        assertTrue(kernel.isRunningCL());
        assertEquals("[10, 20, 3, -4, 2]", List.of(least, most, set, cleared, flipped).toString());
    }

    @Test
    void ticketsThatBothSidesDrewAreReportedAndLaterLaunchesFallBack() {
        AtomicInteger tickets = new AtomicInteger();
        Items kernel = new Items(i -> out[i] = tickets.getAndIncrement());
        DeviceException clash = assertThrows(DeviceException.class,
                () -> Held.during(kernel, SIZE, out, tickets::incrementAndGet));
        assertTrue(clash.getMessage().contains("another thread changed an AtomicInteger"), clash.getMessage());
        assertEquals(1, tickets.get());

        kernel.onDevice(SIZE);
        String log = Console.withFallback(() -> kernel.execute(SIZE).execute(SIZE));
        assertSame(Device.jvm(), kernel.getLastDevice());
        assertEquals(1, Console.warnings(log), log);
        assertEquals(1 + 3 * SIZE, tickets.get());

        assertTrue(clash.getMessage().contains("help: give the kernel an atomic of its own"), clash.getMessage());
        AtomicInteger own = new AtomicInteger();
        Items advised = new Items(i -> {
            out[i] = own.getAndIncrement();
            tickets.incrementAndGet();
        });
        Held.during(advised, SIZE, out, tickets::incrementAndGet);
        assertEquals(List.of(SIZE, 2 + 4 * SIZE), List.of(own.get(), tickets.get()));
    }

    static final class Tally {
        private final int[] counts = new int[SIZE];

        void add(int index) {
            counts[index]++;
        }

        int at(int index) {
            return counts[index];
        }
    }

    @Test
    void explicitModeMissesNothingInsideTheJdksObjects() {
        AtomicIntegerArray bins = new AtomicIntegerArray(2);
        BitSet mask = new BitSet();
        mask.set(0, SIZE);
        Items kernel = new Items(i -> bins.addAndGet(i & 1, mask.get(i) ? 1 : 0)).explicit().onDevice(SIZE);
        assertEquals("[32, 32]", bins.toString());
        bins.set(0, 100);
        mask.clear(1);
        kernel.onDevice(SIZE).get(bins).put(mask);
        assertEquals("[132, 63]", bins.toString());
    }

    @Test
    void anObjectStandsForItsPrivateArrays() {
        Tally tally = new Tally();
        Items kernel = new Items(tally::add).explicit().onDevice(SIZE);
        assertEquals(0, tally.at(3));
        kernel.get(tally);
        tally.add(3);
        kernel.put(tally).execute(SIZE).get(List.of(tally));
        assertEquals(List.of(2, 3), List.of(tally.at(2), tally.at(3)));
        assertThrows(IllegalArgumentException.class, () -> kernel.get("text"));
    }
}
