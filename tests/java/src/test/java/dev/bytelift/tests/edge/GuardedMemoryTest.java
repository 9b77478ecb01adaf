package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.runtime.ChildJvm;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory that Java guards stays guarded. Each test has its own JVM, which a fault would kill. */
@Tag("once")
class GuardedMemoryTest {
    /** Java 17 has arenas under other names, in an incubating module. */
    private static final String INCUBATING = """
            import jdk.incubator.foreign.*;
            record Memory(ResourceScope arena) {
                Memory(boolean isShared) {
                    this(isShared ? ResourceScope.newSharedScope() : ResourceScope.newConfinedScope());
                }
                ByteBuffer bytes(int count) { return MemorySegment.allocateNative(count, 4, arena).asByteBuffer(); }
            }
            """;
    private static final String FINAL = """
            import java.lang.foreign.*;
            record Memory(Arena arena) {
                Memory(boolean isShared) { this(isShared ? Arena.ofShared() : Arena.ofConfined()); }
                ByteBuffer bytes(int count) { return arena.allocate(count, 4).asByteBuffer(); }
            }
            """;
    private static final String PROGRAM = """
            import dev.bytelift.*;
            import java.nio.*;
            import java.util.concurrent.*;
            %s
            public class Main extends Kernel {
                static final int SIZE = 1 << 20;
                final Memory memory;
                final IntBuffer ints;
                Main(boolean isShared) {
                    setDevice(Device.getDefault());
                    memory = new Memory(isShared);
                    ints = memory.bytes(4 * SIZE).order(ByteOrder.nativeOrder()).asIntBuffer();
                }
                public void run() { ints.put(getGlobalId(), ints.get(getGlobalId()) + 1); }

                static String outcome(Runnable action) {
                    try { action.run(); return "done"; } catch (RuntimeException e) { return describe(e); }
                }
                // Java 17 has two wordings.
                static String describe(Throwable e) { return ("" + e).replace("This segment is already", "Already"); }
                static void check(Object expected, Object actual) {
                    if (!expected.equals(actual)) throw new AssertionError(actual + " instead of " + expected);
                }
                void checkFailsAsJavaDoes() {
                    String expected = outcome(() -> ints.get(0));
                    check(false, expected.equals("done"));
                    for (String fallback : new String[] {"true", "false"}) {
                        System.setProperty("bytelift.fallback", fallback);
                        check(expected, outcome(() -> execute(SIZE)));
                        check(expected, executeAsync(SIZE).handle((done, failure) -> describe(failure)).join());
                    }
                    check(expected, outcome(() -> get(ints)));
                    check(expected, outcome(() -> put(ints)));
                }
                public static void main(String[] args) {
                    Main closed = new Main(true);
                    closed.setExplicit(true);
                    closed.execute(SIZE).get(closed.ints).execute(SIZE);
                    check(1, closed.ints.get(SIZE - 1));
                    closed.memory.arena().close();
                    closed.checkFailsAsJavaDoes();

                    Main confined = new Main(false);
                    confined.executeAsync(SIZE).join();
                    confined.setExplicit(true);
                    confined.execute(SIZE);
                    CompletableFuture.runAsync(confined::checkFailsAsJavaDoes, task -> new Thread(task).start()).join();
                    confined.get(confined.ints);
                    check(2, confined.ints.get(SIZE - 1));
                    confined.memory.arena().close();

                    Main busy = new Main(true);
                    CompletableFuture<Void> launch = busy.executeAsync(SIZE, Integer.MAX_VALUE);
                    while (busy.getCompletedPasses() == 0) Thread.yield();
                    check(true, outcome(() -> busy.memory.arena().close()).contains("IllegalStateException"));
                    busy.cancelPasses();
                    launch.join();
                    check(busy.getCompletedPasses(), busy.ints.get(SIZE - 1));
                    busy.memory.arena().close();
                    System.out.println("done");
                }
            }
            """;

    @TempDir
    private Path folder;

    static List<Path> homes() throws IOException {
        return Jvm.homes();
    }

    @ParameterizedTest
    @MethodSource("homes")
    void arenasThatAreClosedConfinedOrInUse(Path home) throws IOException {
        int release = Jvm.release(home);
        assumeTrue(release >= 21 || release == 17 && Files.exists(home.resolve("jmods/jdk.incubator.foreign.jmod")));
        String[] memory = (release == 17 ? INCUBATING : FINAL).split("\n", 2);
        Path source = Files.writeString(folder.resolve("Main.java"), PROGRAM.formatted(memory[0]) + memory[1]);
        List<String> arguments = new ArrayList<>(release == 17 ? List.of("--add-modules=jdk.incubator.foreign")
                : List.of("--enable-preview", "--source", String.valueOf(release)));
        arguments.addAll(List.of("-Dbytelift.fallback=false", "-cp", Jvm.classPath(), source.toString()));
        assertEquals("done", Jvm.run(home, arguments).out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void aMappedFileThatHasBeenShortened(String zeroCopy) {
        new ChildJvm(Shortened.class).with("-Dbytelift.zeroCopy=" + zeroCopy).run(folder.resolve("file").toString());
    }

    static final class Shortened {
        private static final int SIZE = 1 << 20;
        private static final int KEPT = 1024;

        public static void main(String[] arguments) throws IOException {
            try (RandomAccessFile file = new RandomAccessFile(arguments[0], "rw")) {
                ByteBuffer bytes = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE * Integer.BYTES + 1);
                // A view at an odd address is of another class.
                for (int start = 0; start < 2; start++) {
                    check(file, bytes.slice(start, SIZE * Integer.BYTES).order(ByteOrder.nativeOrder()).asIntBuffer());
                }
            }
        }

        private static void check(RandomAccessFile file, IntBuffer ints) throws IOException {
            long length = file.length();
            int[] out = new int[SIZE + 1];
            Items write = new Items(i -> ints.put(i, i + out[i]));
            Items read = new Items(i -> out[i] = ints.get(i));
            write.onDevice(SIZE);
            read.onDevice(SIZE);
            assertEquals(SIZE - 1, out[SIZE - 1]);

            assertThrows(InternalError.class, () -> Held.during(write, SIZE, out, () -> shorten(file)));
            assertThrows(InternalError.class, () -> read.execute(SIZE));
            assertThrows(InternalError.class, () -> write.execute(SIZE));
            assertThrows(InternalError.class, () -> write.explicit().put(ints));

            ints.put(KEPT - 1, -5);
            read.onDevice(KEPT);
            assertEquals(-5, out[KEPT - 1]);
            file.setLength(length);
        }

        private static void shorten(RandomAccessFile file) {
            try {
                file.setLength(KEPT * Integer.BYTES + 1);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
