package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.host.Console;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A loop that waits for another thread sees it act. Other uses of volatile fields and atomics stay on the device. */
class WaitingTest {
    private static volatile int staticLevel;

    private final int[] out = new int[1];
    private volatile boolean flag;
    private volatile long level;
    private volatile Object token;
    private volatile State state = State.WAITING;
    private volatile int[] data = {};
    private final AtomicBoolean atomicFlag = new AtomicBoolean();
    private final AtomicInteger atomicLevel = new AtomicInteger();
    private final AtomicInteger lock = new AtomicInteger(1);
    private final AtomicInteger progress = new AtomicInteger();
    private final AtomicLongArray levels = new AtomicLongArray(1);
    private final AtomicReference<State> atomicState = new AtomicReference<>(State.WAITING);
    private final Box[] boxes = {new Box(), new Box()};

    private enum State { WAITING, DONE }

    private static final class Box {
        volatile boolean isSet;
    }

    private enum Wait {
        FLAG, LEVEL, STATIC, CARRIED, IN_A_COUNTED_LOOP, NULL, ENUM, SWITCH, LENGTH, ATOMIC_FLAG, ATOMIC_LEVEL, LOCK,
        ATOMIC_ARRAY, ATOMIC_REFERENCE, CHOSEN_OBJECT
    }

    private boolean isReached() {
        return level > 0;
    }

    private IntConsumer waiting(Wait wait) {
        return switch (wait) {
            case FLAG -> i -> spinWhile(() -> !flag);
            case LEVEL -> i -> spinWhile(() -> !isReached());
            case STATIC -> i -> spinWhile(() -> staticLevel <= i);
            case CARRIED -> i -> {
                for (long seen = 0; seen == 0; seen = level) {
                    progress.incrementAndGet();
                }
            };
            case IN_A_COUNTED_LOOP -> i -> {
                for (long step = 0; step < Long.MAX_VALUE && level == 0; step++) {
                    progress.incrementAndGet();
                }
            };
            case NULL -> i -> spinWhile(() -> token == null);
            case ENUM -> i -> spinWhile(() -> state != State.DONE);
            case SWITCH -> i -> spinWhile(() -> switch (state) {
                case WAITING -> true;
                case DONE -> false;
            });
            case LENGTH -> i -> spinWhile(() -> data.length == 0);
            case ATOMIC_FLAG -> i -> spinWhile(() -> !atomicFlag.get());
            case ATOMIC_LEVEL -> i -> spinWhile(() -> atomicLevel.get() == 0);
            case LOCK -> i -> spinWhile(() -> !lock.compareAndSet(0, 1));
            case ATOMIC_ARRAY -> i -> spinWhile(() -> levels.get(i) == 0);
            case ATOMIC_REFERENCE -> i -> spinWhile(() -> atomicState.get() == State.WAITING);
            case CHOSEN_OBJECT -> i -> spinWhile(() -> !boxes[i & 1].isSet);
        };
    }

    private void spinWhile(BooleanSupplier condition) {
        while (condition.getAsBoolean()) {
            progress.incrementAndGet();
        }
    }

    private void release() {
        flag = true;
        level = 1;
        staticLevel = 1;
        token = this;
        state = State.DONE;
        data = new int[1];
        atomicFlag.set(true);
        atomicLevel.set(1);
        lock.set(0);
        levels.set(0, 1);
        atomicState.set(State.DONE);
        boxes[0].isSet = true;
    }

    /** Runs the launch, and {@code release} once an item is seen to be waiting. */
    private String launchAndRelease(Runnable launch, Runnable release) {
        CompletableFuture<Void> released = CompletableFuture.runAsync(() -> {
            while (progress.get() == 0) {
                LockSupport.parkNanos(100_000);
            }
            release.run();
        });
        String log = Console.withFallback(launch);
        released.join();
        return log;
    }

    @ParameterizedTest
    @EnumSource(Wait.class)
    void aWaitingLoopRunsOnJvmThreads(Wait wait) {
        staticLevel = 0;
        Items kernel = new Items(waiting(wait));
        // Translating alone cannot hang.
        String reason = assertThrows(DeviceException.class, kernel::getOpenCLSource).getMessage();
        assertTrue(reason.contains("a loop watches the ") && reason.contains("WaitingTest.java:"), reason);
        assertEquals(1, Console.warnings(launchAndRelease(() -> kernel.execute(1), this::release)));
    }

    private final class Search extends Kernel {
        private volatile boolean stop;
        private volatile int found;
        private int limit = 1;
        private int steps;

        @Override
        public void run() {
            for (steps = 0; !stop; steps++) {
                progress.incrementAndGet();
            }
            found = limit;
        }
    }

    @Test
    void theKernelsOwnVolatileFieldsAreShared() {
        Search search = new Search();
        launchAndRelease(() -> search.execute(1), () -> search.stop = true);
        assertEquals(List.of(true, 1, 0), List.of(search.stop, search.found, search.steps));
    }

    private static final class Finder extends Kernel {
        private volatile int found = -1;

        @Override
        public void run() {
            if (getGlobalId() == 17) {
                found = getGlobalId();
            }
        }
    }

    @Test
    void aVolatileFieldThatAnItemAssignsComesBack() {
        for (Device device : List.of(Device.getDefault(), Device.jvm())) {
            Finder finder = new Finder();
            finder.execute(Range.create(64).on(device));
            assertSame(device, finder.getLastDevice());
            assertEquals(17, finder.found);
        }
    }

    @Test
    void readsThatNoLoopWaitsOnStayOnTheDevice() {
        level = 3;
        data = new int[] {1, 5, 9};
        IntConsumer body = i -> {
            boolean before = flag;
            for (int j = 0; j < data.length && j < level; j++) {
                out[i] += before || data[j] > level ? data[j] * (int) level : atomicLevel.get();
            }
            while (progress.get() < 10) {
                progress.incrementAndGet();
            }
            for (int seen = lock.get(); !lock.compareAndSet(seen, seen * 3); seen = lock.get()) {
                out[i]++;
            }
        };
        new Items(body).onDevice(1);
        assertEquals(List.of(42, 10, 3), List.of(out[0], progress.get(), lock.get()));
    }
}
