package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.host.Jvm;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** On JVM threads, each item sees its own values of the kernel's fields, however its helpers reach the kernel. */
class ItemViewsTest {
    private static final int SIZE = 2000;

    private static IntSupplier registered;

    @TempDir
    private Path folder;

    private enum Route {
        LIST, MAP_KEY, LAST_OF_MANY, LONG_CHAIN, STATIC, THREAD_LOCAL, WEAK, FUTURE, JDK_LAMBDA, OTHER_KERNEL
    }

    private record Link(IntSupplier next) implements IntSupplier {
        @Override
        public int getAsInt() {
            IntSupplier last = next;
            while (last instanceof Link link) {
                last = link.next;
            }
            return last.getAsInt();
        }
    }

    private static final class Numbering extends Kernel {
        private final int[] out = new int[SIZE];
        private IntSupplier helper;
        private int current;

        @Override
        public void run() {
            current = getGlobalId() + 1;
            out[getGlobalId()] = helper.getAsInt();
        }
    }

    private static IntSupplier through(Route route, Numbering kernel) {
        IntSupplier direct = () -> kernel.current;
        switch (route) {
            case LIST:
                List<IntSupplier> list = new ArrayList<>(List.of(direct));
                return () -> list.get(0).getAsInt();
            case MAP_KEY:
                Map<IntSupplier, String> map = Map.of(direct, "");
                return () -> map.keySet().iterator().next().getAsInt();
            case LAST_OF_MANY:
                Link[] many = new Link[5000];
                Arrays.setAll(many, i -> new Link(i == many.length - 1 ? direct : null));
                return () -> many[many.length - 1].getAsInt();
            case LONG_CHAIN:
                return Stream.iterate(direct, Link::new).skip(3000).findFirst().orElseThrow();
            case STATIC:
                registered = direct;
                return () -> registered.getAsInt();
            case THREAD_LOCAL:
                ThreadLocal<IntSupplier> local = ThreadLocal.withInitial(() -> direct);
                return () -> local.get().getAsInt();
            case WEAK:
                WeakReference<Numbering> weak = new WeakReference<>(kernel);
                return () -> weak.get().current;
            case FUTURE:
                CompletableFuture<IntSupplier> future = CompletableFuture.completedFuture(direct);
                return () -> future.join().getAsInt();
            case JDK_LAMBDA:
                IntUnaryOperator composed = IntUnaryOperator.identity().andThen(x -> direct.getAsInt());
                return () -> composed.applyAsInt(0);
            default:
                Numbering other = new Numbering();
                other.helper = direct;
                return () -> other.helper.getAsInt();
        }
    }

    @ParameterizedTest
    @EnumSource(Route.class)
    void aHelperSeesTheItemsValue(Route route) {
        Numbering kernel = new Numbering();
        kernel.helper = through(route, kernel);
        kernel.execute(Range.create(SIZE).on(Device.jvm()));
        assertArrayEquals(IntStream.rangeClosed(1, SIZE).toArray(), kernel.out);
        assertEquals(0, kernel.current);
    }

    /** Its two items end only if they run at once. */
    private static final class Meeting extends Kernel {
        private static Meeting launched;

        private final Phaser both = new Phaser(2);
        private final List<Meeting> owner = new ArrayList<>();
        private int own;

        @Override
        public void run() {
            own = getGlobalId();
            try {
                both.awaitAdvanceInterruptibly(both.arrive(), 1, TimeUnit.MINUTES);
            } catch (InterruptedException | TimeoutException e) {
                throw new AssertionError("item " + own + " was alone", e);
            }
        }
    }

    @Test
    void referencesThatNoItemFollowsCostNoParallelism() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        Meeting.launched = new Meeting();
        Meeting.launched.owner.add(Meeting.launched);
        Meeting.launched.execute(Range.create(2).on(Device.jvm()));
        assertEquals(1, Meeting.launched.both.getPhase());
    }

    static List<Path> homes() throws IOException {
        return Jvm.homes();
    }

    /** On the class path, not even the native library may be loaded, since the JVM warns about that. */
    @Tag("once")
    @ParameterizedTest
    @MethodSource("homes")
    void finalFieldsNeedNoFlagAndGiveNoWarning(Path home) throws IOException {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null);
        Path descriptor = Files.writeString(folder.resolve("module-info.java"),
                "module app { requires dev.bytelift; requires dev.bytelift.aparapi; }");
        Path main = Files.writeString(folder.resolve("App.java"), """
                package app;
                import dev.bytelift.*;
                import java.util.*;
                public class App extends Kernel {
                    private final int[] out = new int[4];
                    private final List<Integer> steps = new ArrayList<>(List.of(1));
                    private int own = 1;
                    public void run() { own += steps.get(0); out[getGlobalId()] += own; }
                    public static void main(String[] args) {
                        App app = new App();
                        app.execute(4);
                        int[] out = app.out, tile_$local$ = new int[2], own_$private$1 = {10};
                        com.aparapi.Kernel grouped = new com.aparapi.Kernel() {
                            public void run() {
                                tile_$local$[getLocalId()] += getGlobalId();
                                own_$private$1[0] += 10 * getGlobalId();
                                localBarrier();
                                out[getGlobalId()] += tile_$local$[1 - getLocalId()] + own_$private$1[0];
                            }
                        };
                        grouped.setExecutionMode(com.aparapi.Kernel.EXECUTION_MODE.JTP);
                        grouped.execute(com.aparapi.Range.create(4, 2));
                        System.out.println(Arrays.toString(out) + tile_$local$[1] + own_$private$1[0]);
                    }
                }
                """);
        Path dist = Path.of(System.getProperty("bytelift.test.build"), "dist");
        String path = String.join(File.pathSeparator, dist.resolve("bytelift.jar").toString(),
                dist.resolve("bytelift-aparapi.jar").toString(), folder.resolve("out").toString());
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-p", dist.toString(), "-d",
                folder.resolve("out").toString(), descriptor.toString(), main.toString()));
        for (List<String> start : List.of(List.of("-cp", path, "app.App"),
                List.of("--enable-native-access=dev.bytelift", "-p", path, "-m", "app/app.App"))) {
            List<String> command = new ArrayList<>(List.of(home + "/bin/java", "-Dbytelift.device=jvm"));
            command.addAll(start);
            Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
            assertEquals("[13, 22, 35, 44]010\n", new String(child.getInputStream().readAllBytes()));
        }
    }
}
