package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.tests.host.Console;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import dev.bytelift.tests.runtime.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Class loaders that the program drops are collected. */
@Tag("once")
class LoadersTest {
    @TempDir
    private Path folder;

    private static void awaitCollected(List<WeakReference<ClassLoader>> loaders) throws InterruptedException {
        for (int round = 0; round < 300 && loaders.stream().anyMatch(loader -> !loader.refersTo(null)); round++) {
            System.gc();
            Thread.sleep(100);
        }
        assertEquals(0, loaders.stream().filter(loader -> !loader.refersTo(null)).count());
    }

    private IntUnaryOperator plugin(String name, String body) throws IOException, ReflectiveOperationException {
        Sources.compile(folder, "", name, "public class " + name + " implements java.util.function.IntUnaryOperator {"
                + "public int applyAsInt(int x) {" + body + "}}");
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        return (IntUnaryOperator) loader.loadClass(name).getConstructor().newInstance();
    }

    private static Items applying(int[] out, IntUnaryOperator... operators) {
        return new Items(i -> out[i] = operators[i % operators.length].applyAsInt(i));
    }

    @Test
    void pluginsWhoseObjectsTheHostsKernelUsed() throws Exception {
        awaitCollected(usePlugins());
    }

    private List<WeakReference<ClassLoader>> usePlugins() throws IOException, ReflectiveOperationException {
        IntUnaryOperator one = plugin("One", "return x + 1;");
        IntUnaryOperator two = plugin("Two", "return x + 2;");
        IntUnaryOperator refused = plugin("Refused", "synchronized (this) { return -x; }");
        int[] out = new int[2];
        applying(out, one).onDevice(2);
        System.gc();
        assertEquals(0, applying(out, one).onDevice(2).getLastProfile().translateNanos(), "it must outlast that");
        applying(out, one, two).onDevice(2);
        assertArrayEquals(new int[] {1, 3}, out);
        Console.withFallback(() -> applying(out, refused).execute(2));
        assertArrayEquals(new int[] {0, -1}, out);
        return Stream.of(one, two, refused).map(each -> new WeakReference<>(each.getClass().getClassLoader())).toList();
    }

    @Test
    void theLibrarysOwnWithWhatItBuilt() {
        String output = new ChildJvm(Server.class).layer("").with("-Dbytelift.tuning=false").run();
        assertEquals(output.lines().filter(line -> line.contains("program from")).count(),
                output.lines().filter(line -> line.contains("kernel freed")).count(), output);
    }

    /** Deploys an application with its own copy of the library, twice. */
    static final class Server {
        public static void main(String[] arguments) throws Exception {
            awaitCollected(List.of(deploy(), deploy()));
            while (Thread.getAllStackTraces().keySet().stream().anyMatch(each -> each.getName().contains("bytelift"))) {
                Thread.sleep(100);
            }
            Thread.sleep(500);
        }

        private static WeakReference<ClassLoader> deploy() throws IOException, ReflectiveOperationException {
            List<URL> path = new ArrayList<>();
            for (String entry : Jvm.classPath().split(File.pathSeparator)) {
                path.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new),
                    ClassLoader.getPlatformClassLoader())) {
                ((Runnable) loader.loadClass(Application.class.getName()).getConstructor().newInstance()).run();
                return new WeakReference<>(loader);
            }
        }
    }

    public static final class Application implements Runnable {
        private static final int[] DATA = new int[64];

        @Override
        public void run() {
            List<Integer> steps = new ArrayList<>(List.of(1));
            Items kernel = new Items(i -> DATA[i] += steps.get(0)).explicit().onDevice(DATA.length);
            kernel.executeAsync(DATA.length).join();
            kernel.execute(Range.create(DATA.length).on(Device.jvm()));
            new com.aparapi.Kernel() {
                @Override
                public void run() {
                    DATA[getGlobalId()]++;
                }
            }.execute(DATA.length);
            assertEquals(4, DATA[9]);
        }
    }
}
