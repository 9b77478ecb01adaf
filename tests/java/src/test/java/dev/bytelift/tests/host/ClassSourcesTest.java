package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Parallel;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kernels run wherever their classes came from. */
@Tag("once")
class ClassSourcesTest {
    private static final String PROGRAM = """
            import dev.bytelift.*;
            import java.util.*;
            import java.util.function.*;

            public class Main {
                enum Colour { RED, GREEN }
                record Point(int x, Colour colour) { }

                public static void main(String[] args) {
                    List<Integer> boxes = new ArrayList<>(List.of(1000, 2000));
                    Point[] points = {new Point(10, Colour.GREEN), new Point(20, Colour.RED)};
                    String text = "a\\u20ac";
                    IntUnaryOperator twice = x -> 2 * x;
                    int[] out = new int[2];
                    Parallel.forEach(2, i -> out[i] = boxes.get(i) + twice.applyAsInt(points[i].x())
                            + points[i].colour().ordinal() + text.charAt(i));
                    System.out.println(Arrays.toString(out));
                }
            }
            """;
    private static final String OPERATOR = """
            public class Operator implements java.util.function.IntUnaryOperator {
                public int applyAsInt(int x) { return Helper.of(x); }
            }
            class Helper { static int of(int x) { return x + %d; } }
            """;

    @TempDir
    Path folder;

    /** Defines the classes in a folder without offering them as resources. */
    private static final class FromMemory extends ClassLoader {
        private final Path classes;

        FromMemory(Path classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Path file = classes.resolve(name + ".class");
            if (!Files.exists(file)) {
                return super.loadClass(name, resolve);
            }
            try {
                byte[] bytes = Files.readAllBytes(file);
                Class<?> loaded = findLoadedClass(name);
                return loaded == null ? defineClass(name, bytes, 0, bytes.length) : loaded;
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static List<Path> homes() throws IOException {
        return Jvm.homes();
    }

    @ParameterizedTest
    @MethodSource("homes")
    void aSourceFileReadsTheJdksPrivateFieldsWithNoWarningAndCachesItsProgram(Path home) throws IOException {
        assumeTrue(Files.exists(home.resolve("bin/javac")));
        Path source = Files.writeString(folder.resolve("Main.java"), PROGRAM);
        Set<String> sources = new HashSet<>();
        for (String hashing : List.of("-Xshare:auto", "-Xshare:off")) {
            Path dump = folder.resolve(hashing.replace(':', '-'));
            Jvm child = Jvm.run(home, List.of(hashing, "-Xcheck:jni", "-Dbytelift.fallback=false",
                    "-Dbytelift.dump=" + dump, "-cp", Jvm.classPath(), source.toString()));
            assertEquals("[1118, 10404]", child.out());
            assertEquals("", child.err());
            try (Stream<Path> files = Files.list(dump)) {
                for (Path file : files.filter(path -> path.toString().endsWith(".cl")).toList()) {
                    sources.add(Files.readString(file));
                }
            }
        }
        assertEquals(1, sources.size(), "the source text must not depend on the JVM's addresses");
    }

    @Test
    void jshellSnippetsRunAndMayBeRedefined() throws IOException {
        assumeTrue(ModuleLayer.boot().findModule("jdk.jshell").isPresent());
        Path script = Files.writeString(folder.resolve("script.jsh"), """
                int[] data = new int[3];
                int square(int x) { return x * x; }
                dev.bytelift.Parallel.forEach(3, i -> data[i] = square(i + 1));
                System.out.print(Arrays.toString(data));
                int square(int x) { return x + x; }
                dev.bytelift.Parallel.forEach(3, i -> data[i] = square(i + 1));
                System.out.print(Arrays.toString(data));
                int square(int x) { synchronized (data) { return x; } }
                java.util.function.IntConsumer body = i -> data[i] = square(i + 1);
                try { dev.bytelift.Parallel.forEach(3, body); } catch (RuntimeException e) { System.out.print("no"); }
                int square(int x) { return -x; }
                dev.bytelift.Parallel.forEach(3, body);
                System.out.println(Arrays.toString(data));
                /exit
                """);
        Jvm child = Jvm.run(Jvm.current(), List.of("-Dbytelift.fallback=false", "-Djava.util.prefs.userRoot=" + folder,
                "-cp", Jvm.classPath(), "-m", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider",
                "-R-Dbytelift.fallback=false", "--class-path", Jvm.classPath(), script.toString()));
        assertEquals("[1, 4, 9][2, 4, 6]no[-1, -2, -3]", child.out(), child.err());
    }

    @Test
    void aClassFromMemoryIsNotTakenForTheResourceOfItsName() throws Exception {
        try (URLClassLoader parent = loader(operator(1))) {
            assertEquals(12, apply(instance(new FromMemory(operator(2), parent))));
            assertEquals(11, apply(instance(parent)));
        }
    }

    @Test
    void aClassFileThatIsRebuiltAfterLoadingIsNotBelieved() throws Exception {
        Parallel.forEach(1, Integer::signum);
        Path classes = operator(1);
        try (URLClassLoader loader = loader(classes)) {
            IntUnaryOperator operator = instance(loader);
            assertEquals(11, operator.applyAsInt(10));
            Sources.compile(classes, "", "Operator", OPERATOR.formatted(5));
            assertEquals(11, apply(operator));
        }
    }

    @Test
    void twoClassesOfOneNameInOneKernelAreRefused() throws Exception {
        IntUnaryOperator one = instance(new FromMemory(operator(1), null));
        IntUnaryOperator other = instance(new FromMemory(operator(2), null));
        int[] out = new int[1];
        String log = Console.withFallback(() -> Parallel.forEach(1, i -> out[i] = one.applyAsInt(other.applyAsInt(i))));
        assertEquals(3, out[0]);
        assertTrue(log.contains("two different classes named Operator"), log);
        assertTrue(log.contains("help: give it objects from only one"), log);

        IntUnaryOperator sibling = instance(one.getClass().getClassLoader());
        Parallel.forEach(1, i -> out[i] = one.applyAsInt(sibling.applyAsInt(i)));
        assertEquals(2, out[0]);
    }

    static final class Negate implements IntUnaryOperator {
        @Override
        public int applyAsInt(int x) {
            return -x;
        }
    }

    @Test
    void aHiddenClassThatIsNoLambdaIsRefused() throws Exception {
        IntUnaryOperator hidden;
        try (InputStream in = getClass().getResourceAsStream("ClassSourcesTest$Negate.class")) {
            hidden = (IntUnaryOperator) MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true).lookupClass()
                    .getDeclaredConstructor().newInstance();
        }
        String log = Console.withFallback(() -> assertEquals(-10, apply(hidden)));
        assertTrue(log.contains("does not reveal the code"), log);
        assertTrue(log.contains("help: give the kernel a lambda or an instance"), log);
        assertEquals(-10, apply(new Negate()));
    }

    @Test
    void launchingKeepsNoClassLoaderAlive() throws Exception {
        Sources.compile(folder, Jvm.classPath(), "Plugin", """
                import dev.bytelift.*;
                public class Plugin extends Kernel {
                    int[] data = new int[64];
                    public void run() { data[getGlobalId()]++; }
                    public Plugin() {
                        execute(64);
                        execute(Range.create(64).on(Device.jvm()));
                        Parallel.forEach(64, i -> data[i]++);
                        new com.aparapi.Kernel() { public void run() { data[getGlobalId()]++; } }.execute(64);
                        if (data[5] != 4) throw new AssertionError(data[5]);
                    }
                }
                """);
        WeakReference<ClassLoader> loader = runPlugin();
        for (int attempt = 0; attempt < 50 && loader.get() != null; attempt++) {
            System.gc();
            Thread.sleep(20);
        }
        assertNull(loader.get());
    }

    @Test
    void kernelsInAClosedModuleRunOnBothKindsOfDevice() throws IOException {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null);
        Path descriptor = Files.writeString(folder.resolve("module-info.java"),
                "module app { requires dev.bytelift; }");
        Path main = Files.writeString(folder.resolve("App.java"), """
                package app;
                import dev.bytelift.*;
                public class App extends Kernel {
                    private int[] data = new int[2];
                    private int own = 1;
                    public void run() { own++; data[getGlobalId()] += own; }
                    public static void main(String[] args) {
                        App app = new App();
                        app.execute(2).execute(Range.create(2).on(Device.jvm()));
                        System.out.println(java.util.Arrays.toString(app.data));
                    }
                }
                """);
        String jar = Path.of(System.getProperty("bytelift.test.build"), "dist", "bytelift.jar").toString();
        String out = folder.resolve("out").toString();
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-p", jar, "-d", out,
                descriptor.toString(), main.toString()));
        assertEquals("[4, 4]", Jvm.run(Jvm.current(), List.of("-Dbytelift.fallback=false",
                "-p", jar + File.pathSeparator + out, "-m", "app/app.App")).out());
    }

    private WeakReference<ClassLoader> runPlugin() throws ReflectiveOperationException {
        ClassLoader loader = new FromMemory(folder, getClass().getClassLoader());
        loader.loadClass("Plugin").getConstructor().newInstance();
        return new WeakReference<>(loader);
    }

    private Path operator(int increment) throws IOException {
        return Sources.compile(folder.resolve("plus" + increment), "", "Operator", OPERATOR.formatted(increment));
    }

    private static URLClassLoader loader(Path classes) throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()});
    }

    private static IntUnaryOperator instance(ClassLoader loader) throws ReflectiveOperationException {
        return (IntUnaryOperator) loader.loadClass("Operator").getConstructor().newInstance();
    }

    private static int apply(IntUnaryOperator operator) {
        int[] data = {10};
        Parallel.forEach(1, i -> data[i] = operator.applyAsInt(data[i]));
        return data[0];
    }
}
