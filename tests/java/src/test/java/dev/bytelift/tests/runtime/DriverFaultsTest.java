package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static dev.bytelift.tests.runtime.Checks.awaitCollecting;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each call of the driver fails in turn, alone or with all that follow it. Then each command is terminated in turn,
 * alone or with its queue. The outcome is an exception or a fallback, never a crash, a hang, a leak, stale data or
 * work done twice.
 */
@Tag("once")
@EnabledOnOs(OS.LINUX)
class DriverFaultsTest {
    // The numbers in the layer's control file.
    private static final int CALLS = 0;
    private static final int FAILING_CALL = 1;
    private static final int STAYS_LOST = 2;
    private static final int REFERENCES = 3;
    private static final int COMMANDS = 4;
    private static final int TERMINATED_COMMAND = 5;

    @TempDir
    private Path folder;

    private static LongBuffer map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, 6 * Long.BYTES).order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        }
    }

    private ChildJvm child(Class<?> main, String habits) {
        return new ChildJvm(main).layer(habits).env("BYTELIFT_TEST_CONTROL", folder.resolve("control").toString())
                .with("-Dbytelift.fallback=true", "-Dbytelift.tuning=false", "-Dbytelift.log=off", "-Xms400m");
    }

    @Test
    void inTheFirstLaunchOfAProcess() throws IOException {
        LongBuffer control = map(folder.resolve("control"));
        child(FirstLaunch.class, "").run();
        control.put(CALLS, 0);
        child(FirstLaunch.class, "").run();
        long calls = control.get(CALLS);
        assertTrue(calls > 50);
        for (long call = 1; call <= calls; call += ChildJvm.LONG ? 1 : 17) {
            for (int staysLost = 0; staysLost <= (ChildJvm.LONG ? 1 : 0); staysLost++) {
                control.put(CALLS, 0).put(FAILING_CALL, call).put(STAYS_LOST, staysLost);
                child(FirstLaunch.class, "").run();
                assertTrue(control.get(CALLS) >= call);
            }
        }
        System.out.println("failed each of the " + calls + " calls of a first launch");
    }

    static final class FirstLaunch {
        public static void main(String[] arguments) {
            implicit(new Increment(new int[1000]), 1).run();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory=9000000", "playGpu=1,playNvidia=1,memory=9000000"})
    void inLaterLaunches(String habits) throws IOException {
        map(folder.resolve("control"));
        child(Sweep.class, habits).run().lines().filter(line -> line.startsWith("failed")).forEach(System.out::println);
    }

    /** Returns whether the action threw a DeviceException. */
    private static boolean fails(Runnable action) {
        try {
            action.run();
            return false;
        } catch (DeviceException e) {
            return true;
        } catch (CompletionException e) {
            assertInstanceOf(DeviceException.class, e.getCause());
            return true;
        }
    }

    private static void assertWithin(int least, int most, int[] data) {
        for (int value : data) {
            assertTrue(value >= least && value <= most, () -> value + " is outside " + least + " to " + most);
        }
    }

    /** Runs while a fault is armed, and returns the check for when the driver works again. */
    private interface Scenario extends Supplier<Runnable> {
    }

    private static Runnable implicit(Increment kernel, int passes) {
        Arrays.fill(kernel.data, 10);
        boolean failed = fails(() -> kernel.execute(kernel.data.length, passes));
        return () -> assertWithin(failed ? 10 : 10 + passes, 10 + passes, kernel.data);
    }

    /** Whatever fails, a get gives every step that succeeded, or says that it cannot. */
    private static Runnable explicit(Increment kernel) {
        Arrays.fill(kernel.data, 10);
        int size = kernel.data.length;
        fails(() -> kernel.put(kernel.data));
        int done = 0;
        while (done < 3 && !fails(() -> kernel.execute(size))) {
            done++;
        }
        int least = 10 + done;
        int most = Math.min(least + 1, 13);
        boolean wasFetched = !fails(() -> kernel.get(kernel.data));
        return () -> {
            if (wasFetched || !fails(() -> kernel.get(kernel.data))) {
                assertWithin(least, most, kernel.data);
            } else {
                assertTrue(least < most, "results were lost although no launch failed");
                assertContains(assertThrows(DeviceException.class, () -> kernel.execute(size)).getMessage(), "lost");
            }
        };
    }

    private static Runnable async(Increment kernel) {
        Arrays.fill(kernel.data, 10);
        int size = kernel.data.length;
        List<CompletableFuture<Void>> launches = Stream.generate(() -> kernel.executeAsync(size)).limit(3).toList();
        int done = (int) launches.stream().filter(launch -> !fails(launch::join)).count();
        return () -> {
            if (!fails(() -> kernel.get(kernel.data))) {
                assertWithin(10 + done, 13, kernel.data);
            }
            kernel.put(kernel.data);
        };
    }

    /** A scope ends with every launch that returned, or says that it cannot. */
    private static Runnable queued(Increment kernel) {
        return inScope(kernel, scope -> { });
    }

    /** Each way to wait meets the failure first. */
    private static Runnable queuedAndObserved(Increment kernel, Add reader) {
        return inScope(kernel, scope -> {
            fails(() -> new Add(kernel.data, reader.out, 0).execute(kernel.data.length));
            fails(scope::await);
        });
    }

    private static Runnable inScope(Increment kernel, Consumer<DeviceScope> observer) {
        Arrays.fill(kernel.data, 10);
        DeviceScope scope = DeviceScope.keep(kernel.data);
        int done = 0;
        for (int launch = 0; launch < 3; launch++) {
            done += fails(() -> kernel.execute(kernel.data.length)) ? 0 : 1;
            if (launch == 1) {
                observer.accept(scope);
            }
        }
        int least = 10 + done;
        boolean wasFetched = !fails(scope::close);
        return () -> {
            if (wasFetched || !fails(() -> kernel.get(kernel.data))) {
                assertWithin(least, 13, kernel.data);
            }
            kernel.put(kernel.data);
        };
    }

    private static Runnable throwing(Add kernel) {
        Arrays.fill(kernel.out, -1);
        RuntimeException thrown = assertThrows(RuntimeException.class, () -> kernel.execute(kernel.in.length + 1));
        return () -> {
            assertTrue(thrown instanceof ArrayIndexOutOfBoundsException || thrown instanceof DeviceException);
            assertWithin(-1, 0, kernel.out);
        };
    }

    static final class Sweep {
        private static LongBuffer control;

        public static void main(String[] arguments) throws Exception {
            control = map(Path.of(System.getenv("BYTELIFT_TEST_CONTROL")));
            Increment small = new Increment(new int[1000]);
            Increment large = new Increment(new int[1_100_000]);
            Increment tooLarge = new Increment(new int[2_400_000]);
            Increment resident = new Increment(new int[300_000]).explicit();
            Add overrunning = new Add(new int[1000], new int[1000], 0);
            List<Scenario> scenarios = List.of(() -> implicit(small, 1), () -> implicit(small, 5), () -> async(small),
                    () -> queued(small), () -> queuedAndObserved(small, overrunning),
                    () -> throwing(overrunning), () -> explicit(resident), () -> implicit(large, 1),
                    () -> implicit(tooLarge, 1));
            int faults = 0;
            int terminations = 0;
            for (Scenario scenario : scenarios) {
                for (int staysLost = 0; staysLost <= 1; staysLost++) {
                    faults += sweep(scenario, CALLS, FAILING_CALL, staysLost);
                    terminations += sweep(scenario, COMMANDS, TERMINATED_COMMAND, staysLost);
                }
                // A queue that has failed must be gone by now.
                assertOnDevice(small.execute(1000));
                assertOnDevice(tooLarge.execute(tooLarge.data.length));
            }
            assertOnDevice(small.execute(1000));
            resident.close();
            // A lane or a variant may still be made for the first time, but a leak would grow with every sweep.
            List<Long> references = new ArrayList<>(List.of(settledReferences()));
            do {
                assertTrue(references.size() <= 3, () -> "the driver's objects keep growing: " + references);
                for (Scenario scenario : scenarios.subList(0, ChildJvm.LONG ? 9 : 7)) {
                    sweep(scenario, CALLS, FAILING_CALL, 0);
                    sweep(scenario, COMMANDS, TERMINATED_COMMAND, 1);
                }
                resident.close();
                references.add(0, settledReferences());
            } while (references.get(0) > references.get(1));
            System.out.println("failed " + faults + " calls and " + terminations + " commands, leaving " + references
                    + " references");
        }

        /** {@code counter} and {@code trigger} are places in the control file. */
        private static int sweep(Scenario scenario, int counter, int trigger, int staysLost) {
            for (int warmUp = 0; warmUp < 3; warmUp++) {
                scenario.get().run();
            }
            control.put(STAYS_LOST, staysLost);
            for (int call = 1, faults = 0;; call += ChildJvm.LONG || call < 60 ? 1 : 7, faults++) {
                long failing = control.get(counter) + call;
                control.put(trigger, failing);
                Runnable check = scenario.get();
                control.put(trigger, 0);
                boolean wasReached = control.get(counter) >= failing;
                check.run();
                if (!wasReached) {
                    assertTrue(faults > (counter == CALLS ? 2 : 0));
                    return faults;
                }
            }
        }

        private static long settledReferences() throws InterruptedException {
            // Page locks go after a collection.
            System.gc();
            Thread.sleep(100);
            awaitCollecting(() -> Device.getDefault().getAllocatedBytes() == 0);
            return control.get(REFERENCES);
        }
    }
}
