package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.filled;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.FailedWorkItem;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any number of threads may launch at once. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ManyThreadsTest {
    private static final int THREADS = 8;

    @ParameterizedTest
    @ValueSource(ints = {1000, 400_000})
    void threadsReadOneArrayAndWriteTheirOwn(int size) throws Exception {
        int[] shared = filled(size, 100);
        onThreads(THREADS, thread -> {
            Add kernel = new Add(shared, new int[size], 0);
            kernel.setExplicit(thread % 4 == 0);
            for (int launch = 0; launch < 20; launch++) {
                kernel.amount = thread * launch;
                kernel.execute(size).get(kernel.out);
                assertFilled(100 + thread * launch, kernel.out);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 50_000})
    void threadsWriteInterleavedPartsOfOneArray(int each) throws Exception {
        int[] shared = new int[each * THREADS];
        onThreads(THREADS, thread -> {
            Increment kernel = new Increment(shared);
            kernel.first = thread;
            kernel.stride = THREADS;
            kernel.setExplicit(thread == 0);
            for (int launch = 0; launch < 20; launch++) {
                if (thread % 3 == 1) {
                    kernel.executeAsync(each);
                } else {
                    kernel.execute(each);
                }
            }
            kernel.get(shared).close();
        });
        assertFilled(20, shared);
    }

    @Test
    void threadsShareOneKernelInstance() throws Exception {
        Increment kernel = new Increment(new int[1000]);
        onThreads(100, thread -> kernel.execute(1000).execute(1000));
        assertFilled(200, kernel.data);
    }

    @Test
    void eachThreadGetsItsOwnException() throws Exception {
        onThreads(THREADS, thread -> {
            Increment kernel = new Increment(new int[1000 + thread]);
            for (int launch = 0; launch < 20; launch++) {
                Throwable failure =
                        assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernel.execute(1001 + thread));
                assertEquals(1000 + thread, FailedWorkItem.of(failure).orElseThrow().getGlobalId());
                kernel.execute(1000);
            }
        });
    }

    @Test
    void anInterruptedThreadFinishesItsLaunch() {
        Increment kernel = new Increment(new int[1000]);
        kernel.executeAsync(1000, 1000);
        Thread.currentThread().interrupt();
        kernel.execute(1000);
        assertTrue(Thread.interrupted());
        assertFilled(1001, kernel.data);
    }
}
