package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Atomics;
import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JVM threads keep the semantics of a device. */
@Tag("once")
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JvmThreadsTest {
    private static void onJvm(Kernel kernel, Range range) {
        kernel.execute(range.on(Device.jvm()));
    }

    @Test
    void everyItemRunsOnceWithConsistentIds() {
        List<Range> ranges = List.of(Range.create(100_003), Range.create(96, 32), Range.create2D(37, 11),
                Range.create2D(12, 6, 4, 3), Range.create3D(5, 7, 3), Range.create3D(4, 6, 10, 2, 3, 5));
        for (Range range : ranges) {
            int[] visits = new int[range.getGlobalSize(0) * range.getGlobalSize(1) * range.getGlobalSize(2)];
            onJvm(new Kernel() {
                @Override
                public void run() {
                    for (int d = 0; d < 3; d++) {
                        assertEquals(getGlobalId(d), getGroupId(d) * getLocalSize(d) + getLocalId(d));
                        assertEquals(range.getGlobalSize(d), getNumGroups(d) * getLocalSize(d));
                    }
                    int row = getGlobalId(2) * getGlobalSize(1) + getGlobalId(1);
                    Atomics.add(visits, row * getGlobalSize() + getGlobalId(), 1);
                }
            }, range);
            assertTrue(Arrays.stream(visits).allMatch(count -> count == 1), range.toString());
        }
    }

    static class Stateful extends Kernel {
        final long[] out = new long[1000];
        boolean flag;
        char letter = 'a';
        double sum = 0.5;
        int[] current = {1};
        private int[] spare = {2};
        private long count = 10;

        @Override
        public void run() {
            flag = !flag;
            letter++;
            sum *= 2;
            count += getGlobalId();
            int[] swapped = current;
            current = spare;
            spare = swapped;
            out[getGlobalId()] += count + current[0] + (long) sum + letter + (flag ? 1000 : 0);
        }

        void checkAfterTwoPasses() {
            execute(Range.create(out.length).on(Device.jvm()), 2);
            for (int i = 0; i < out.length; i++) {
                assertEquals(2 * (10 + i + 2 + 1 + 'b' + 1000), out[i]);
            }
            assertEquals(List.of(false, 'a', 0.5, 10L, 1), List.of(flag, letter, sum, count, current[0]));
        }
    }

    @Test
    void assignedFieldsArePrivateToEachItemAndPass() {
        new Stateful() {
        }.checkAfterTwoPasses();
    }

    /** The child of the test below. */
    static final class WithoutNativeLibrary {
        private WithoutNativeLibrary() {
        }

        public static void main(String[] args) {
            new Stateful().checkAfterTwoPasses();
            int[] data = new int[3];
            Parallel.forEach(3, i -> data[i] = i + 1);
            Parallel.forEach(3, i -> data[i] *= 2);
            System.out.println(Arrays.toString(data));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.base,jdk.unsupported", "java.base"})
    void nothingNeedsTheNativeLibrary(String modules) {
        Jvm child = Jvm.run(WithoutNativeLibrary.class, "-Dos.arch=unknown", "--limit-modules=" + modules);
        assertEquals("[2, 4, 6]", child.out());
        assertTrue(child.err().contains("no native library"), child.err());
    }

    @Test
    void aHelperThatRefersToTheKernelSeesTheItemsIdsFieldsAndLocalMemory() {
        class Owner extends Kernel {
            @Local
            final int[] tile = {7, 7, 7, 7};
            final int[] out = new int[64];
            final Helper helper = new Helper();
            int mine = 100;

            class Helper {
                void publish() {
                    mine += getGlobalId();
                    tile[getLocalId()] += mine;
                }
            }

            @Override
            public void run() {
                helper.publish();
                localBarrier();
                out[getGlobalId()] = 1000 * mine + tile[3 - getLocalId()];
            }
        }
        Owner kernel = new Owner();
        onJvm(kernel, Range.create(64, 4));
        assertArrayEquals(IntStream.range(0, 64).map(i -> 1000 * (100 + i) + 100 + (i ^ 3)).toArray(), kernel.out);
        assertEquals(100, kernel.mine);
        assertArrayEquals(new int[] {7, 7, 7, 7}, kernel.tile);
    }

    @Test
    void lockingTheKernelExcludesOtherItems() {
        class Counter extends Kernel {
            final int[] total = new int[1];
            int step = 1;

            @Override
            public void run() {
                synchronized (this) {
                    int before = total[0];
                    Thread.yield();
                    total[0] = before + step;
                }
            }
        }
        Counter kernel = new Counter();
        onJvm(kernel, Range.create(20_000));
        assertEquals(20_000, kernel.total[0]);
    }

    static final class GroupSum extends Kernel {
        @Local
        final int[][] tile = {{9, 9, 9, 9}, {9, 9, 9, 9}, {9, 9, 9, 9}, {9, 9, 9, 9}};
        @Local
        final AtomicInteger[] arrivals = new AtomicInteger[1];
        final int[] sums = new int[64];
        int failing = -1;

        @Override
        public void run() {
            int lane = getLocalId();
            tile[lane / 4][lane % 4] += getGlobalId();
            arrivals[0].incrementAndGet();
            for (int step = 8; step > 0; step /= 2) {
                localBarrier();
                if (getGlobalId() == failing) {
                    throw new IllegalStateException("item " + failing);
                }
                if (lane >= step) {
                    return;
                }
                tile[lane / 4][lane % 4] += tile[(lane + step) / 4][(lane + step) % 4];
            }
            sums[getGroupId()] = tile[0][0] + arrivals[0].get();
        }

        void check() {
            onJvm(this, Range.create(16 * sums.length, 16));
            assertArrayEquals(IntStream.range(0, sums.length).map(group -> 256 * group + 120 + 16).toArray(), sums);
            assertEquals(9, tile[0][0]);
        }
    }

    @Test
    void groupsShareZeroedLocalMemoryAndItemsMayReturnEarly() {
        new GroupSum().check();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 37, 1023})
    void aFailureAmongBarriersSurfacesAndTheNextLaunchWorks(int failing) {
        GroupSum kernel = new GroupSum();
        kernel.failing = failing;
        Throwable thrown = assertThrows(IllegalStateException.class, kernel::check);
        assertEquals(failing, FailedWorkItem.of(thrown).orElseThrow().getGlobalId());
        kernel.failing = -1;
        kernel.check();
    }

    @Test
    void barriersWorkWhenTheFirstItemsSkipThem() {
        int[] data = new int[16];
        int[] out = new int[16];
        onJvm(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId(1) * 4 + getGlobalId(0);
                data[i] = i + 1;
                if (i >= 6) {
                    globalBarrier();
                    out[i] = data[15 - i] + data[15];
                }
            }
        }, Range.create2D(4, 4, 4, 4));
        assertArrayEquals(IntStream.range(0, 16).map(i -> i < 6 ? 0 : 32 - i).toArray(), out);
    }

    static final class Outer {
        @Local
        final int[] tile = new int[2];
        final int[] out = new int[200];
        final Kernel kernel = new Kernel() {
            @Override
            public void run() {
                tile[getLocalId()] += getGlobalId();
                localBarrier();
                out[getGlobalId()] = tile[1 - getLocalId()];
            }
        };
    }

    @Test
    void localMemoryMayBelongToTheOuterInstance() {
        Outer outer = new Outer();
        onJvm(outer.kernel, Range.create(200, 2));
        assertArrayEquals(IntStream.range(0, 200).map(i -> i ^ 1).toArray(), outer.out);
        assertArrayEquals(new int[2], outer.tile);
    }

    @Test
    void threadsAreBoundedReusedAndDaemons() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        for (int round = 0; round < 50; round++) {
            onJvm(new Kernel() {
                @Override
                public void run() {
                    threads.add(Thread.currentThread());
                    localBarrier();
                }
            }, Range.create(64, 8));
        }
        threads.remove(Thread.currentThread());
        assertTrue(threads.size() <= 8 + Runtime.getRuntime().availableProcessors(), threads.size() + " threads");
        assertTrue(threads.stream().allMatch(Thread::isDaemon));
    }

    @Test
    void itemsRunSideBySide() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        CountDownLatch both = new CountDownLatch(2);
        onJvm(new Kernel() {
            private int unused;

            @Override
            public void run() {
                both.countDown();
                while (both.getCount() > unused) {
                    Thread.yield();
                }
            }
        }, Range.create(2));
        assertEquals(0, both.getCount());
    }

    @Test
    void launchesNest() {
        int[] out = new int[40];
        onJvm(new Kernel() {
            @Override
            public void run() {
                int outer = getGlobalId();
                onJvm(new Kernel() {
                    @Override
                    public void run() {
                        localBarrier();
                        Atomics.add(out, outer, getGlobalId());
                    }
                }, Range.create(10, 2));
                out[getGlobalId()] += 100 * getGlobalId();
            }
        }, Range.create(40));
        assertArrayEquals(IntStream.range(0, 40).map(i -> 45 + 100 * i).toArray(), out);
    }

    static final class Table {
        static final int[] CUBES = new int[10_000];

        static {
            onJvm(new Kernel() {
                @Override
                public void run() {
                    Thread.yield();
                    CUBES[getGlobalId()] = getGlobalId() * getGlobalId() * getGlobalId();
                }
            }, Range.create(CUBES.length));
        }

        private Table() {
        }
    }

    @Test
    void aStaticInitialiserMayLaunch() {
        assertEquals(27, Table.CUBES[3]);
    }

    static final class Stuck {
        static final int[] DATA = new int[2];

        static {
            onJvm(new Kernel() {
                @Override
                public void run() {
                    DATA[getGlobalId()] = 1;
                    localBarrier();
                }
            }, Range.create(2, 2));
        }

        private Stuck() {
        }
    }

    @Test
    void barrierThreadsThatNeedTheInitialisingClassGiveAnErrorAndNoHang() {
        Throwable cause = assertThrows(ExceptionInInitializerError.class, () -> Stuck.DATA.clone()).getCause();
        assertTrue(cause.getMessage().contains("static initialiser"), cause.toString());
    }

    @Test
    void anInterruptedCallerFinishesAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        new GroupSum().check();
        assertTrue(Thread.interrupted());
    }

    @Test
    void atomicsLoseNoUpdate() {
        int[] ints = {0, Integer.MAX_VALUE, 0};
        long[] longs = {0, -1};
        float[] floats = {0, 0};
        double[] doubles = {0, 1};
        onJvm(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                Atomics.add(ints, 0, 1);
                Atomics.min(ints, 1, i + 5);
                Atomics.or(ints, 2, 1 << i % 8);
                Atomics.max(longs, 0, (long) i << 32);
                Atomics.and(longs, 1, ~(1L << i % 4));
                Atomics.add(floats, 0, 1);
                Atomics.min(floats, 1, -0f);
                Atomics.add(doubles, 0, 0.5);
                Atomics.max(doubles, 1, i == 77 ? Double.NaN : i);
            }
        }, Range.create(100_000));
        assertArrayEquals(new int[] {100_000, 5, 255}, ints);
        assertArrayEquals(new long[] {99_999L << 32, -16}, longs);
        assertArrayEquals(new float[] {100_000, -0f}, floats);
        assertArrayEquals(new double[] {50_000, Double.NaN}, doubles);
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> Atomics.add(ints, 3, 1));
    }
}
