package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.Parallel;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loading OpenCL leaves the JVM's own exceptions intact. Each run has a fresh JVM and a cold kernel cache. */
@Tag("once")
class SignalsTest {
    @TempDir
    private Path temporary;

    static List<Path> javaHomes() throws IOException {
        return ChildJvm.javaHomes();
    }

    private ChildJvm cold(Class<?> main) throws IOException {
        return new ChildJvm(main).with("-Dbytelift.cache=off", "-Xss256k")
                .env("POCL_CACHE_DIR", Files.createTempDirectory(temporary, "pocl").toString());
    }

    @ParameterizedTest
    @MethodSource("javaHomes")
    void exceptionsSurviveDiscoveryAndBuilds(Path home) throws IOException {
        for (int run = 0; run < 2; run++) {
            cold(Faults.class).on(home).run();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void withTwoDriversInstalled() throws IOException {
        Path vendors = Files.createDirectory(temporary.resolve("vendors"));
        String folder = System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors");
        try (Stream<Path> installed = Files.list(Path.of(folder))) {
            for (Path driver : installed.toList()) {
                Files.copy(driver, vendors.resolve("first-" + driver.getFileName()));
                Files.copy(driver, vendors.resolve("second-" + driver.getFileName()));
            }
        }
        Path simulator = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
        if (Files.exists(simulator)) {
            Files.writeString(vendors.resolve("oclgrind.icd"), simulator + "\n");
        }
        cold(Faults.class).env("OCL_ICD_VENDORS", vendors.toString()).run();
    }

    /** Three threads raise what the JVM handles through signals, all the while that OpenCL starts and builds. */
    static final class Faults {
        private static volatile int zero;
        private static volatile int[] absent;

        public static void main(String[] arguments) throws Exception {
            AtomicBoolean done = new AtomicBoolean();
            onThreads(4, thread -> {
                try {
                    while (thread > 0 && !done.get()) {
                        raiseAll();
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
                    }
                    if (thread == 0) {
                        launch();
                    }
                } finally {
                    done.set(true);
                }
            });
        }

        private static void launch() {
            assertFalse(Device.all().isEmpty());
            raiseAll();
            Increment increment = new Increment(new int[1000]);
            increment.execute(1000);
            raiseAll();
            int[] data = increment.data;
            assertThrows(ArithmeticException.class, () -> Parallel.forEach(1000, i -> data[i] /= data[i] - 1));
            assertFilled(1, data);
            raiseAll();
        }

        private static void raiseAll() {
            assertThrows(ArithmeticException.class, () -> System.out.println(7 / zero));
            assertThrows(NullPointerException.class, () -> System.out.println(absent.length));
            assertThrows(StackOverflowError.class, Faults::recurse);
            assertEquals(Integer.MIN_VALUE, Integer.MIN_VALUE / (zero - 1));
        }

        private static int recurse() {
            return recurse() + 1;
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void shutdownHooksStillRunOnTermination() throws IOException {
        assertContains(cold(Terminated.class).run(), "hook ran");
    }

    static final class Terminated {
        public static void main(String[] arguments) throws InterruptedException, IOException {
            Increment kernel = new Increment(new int[1000]);
            kernel.execute(1000).executeAsync(1000, Integer.MAX_VALUE);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                System.out.println("hook ran");
                Runtime.getRuntime().halt(0);
            }));
            new ProcessBuilder("sh", "-c", "kill -TERM " + ProcessHandle.current().pid()).start();
            Thread.sleep(TimeUnit.MINUTES.toMillis(1));
        }
    }

    @Test
    void theProgramsHandlersStayAndADriversDoNot() throws IOException {
        // The layer takes SIGTERM at each build, and the second build is slow.
        ChildJvm child = cold(Handlers.class).layer("takeSignal=15,buildMillis=1500").with("-Dbytelift.tuning=false");
        assertContains(child.run(), "slow build ends", "both handled");
    }

    static final class Handlers {
        public static void main(String[] arguments) throws Exception {
            CountDownLatch handled = new CountDownLatch(2);
            handle("TERM", handled);
            int[] data = new int[8];
            Parallel.forEach(8, i -> data[i] = i);
            Thread builder = new Thread(() -> Parallel.forEach(8, i -> data[i] *= 7));
            builder.start();
            while (!isBuilding()) {
                Thread.sleep(10);
            }
            handle("USR1", handled);
            builder.join();
            long self = ProcessHandle.current().pid();
            new ProcessBuilder("sh", "-c", "kill -TERM " + self + "; kill -USR1 " + self).start();
            assertTrue(handled.await(1, TimeUnit.MINUTES));
            System.out.println("both handled");
        }

        /** The child's output goes to a file. */
        private static boolean isBuilding() throws IOException {
            return Files.readString(Path.of("/proc/self/fd/2")).contains("slow build begins");
        }

        /** By reflection, since the compiler warns about sun.misc. */
        private static void handle(String name, CountDownLatch handled) throws ReflectiveOperationException {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler).invoke(null,
                    signal.getConstructor(String.class).newInstance(name),
                    Proxy.newProxyInstance(Handlers.class.getClassLoader(), new Class<?>[] {handler},
                            (proxy, method, values) -> {
                                handled.countDown();
                                return null;
                            }));
        }
    }

    @Test
    void exitingWithWorkInFlightIsClean() {
        assertEquals("", new ChildJvm(Exiting.class).run());
    }

    static final class Exiting {
        public static void main(String[] arguments) {
            Increment kernel = new Increment(new int[1000]);
            kernel.executeAsync(1000, Integer.MAX_VALUE);
            while (kernel.getCompletedPasses() == 0) {
                Thread.yield();
            }
            System.exit(0);
        }
    }
}
