package dev.bytelift.tests.setup;

import static dev.bytelift.tests.setup.Command.JAR;
import static dev.bytelift.tests.setup.Command.JAVA;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Parallel;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the messages of Java and of C++ go. */
@Tag("once")
class LoggingTest {
    private static final String FROM_JAVA = "LoggingTest.java";
    /** The native library says this of each real launch. */
    private static final String FROM_NATIVE = "8 items run";

    @TempDir
    private Path folder;

    /** One launch falls back, and one runs on the device. */
    public static final class Program {
        public static void main(String[] arguments) {
            if (arguments.length > 0) {
                Handled.setUp(arguments[0]);
            }
            double[] values = new double[8];
            Parallel.forEach(values.length, i -> values[i] = Math.random());
            Parallel.forEach(values.length, i -> values[i] = i);
            System.out.println("done");
        }
    }

    static final class Handled extends StreamHandler {
        static void setUp(String level) {
            Logger.getLogger("").setLevel(Level.parse(level));
            Logger.getLogger("").addHandler(new Handled());
        }

        @Override
        public synchronized void publish(LogRecord entry) {
            System.out.println("handled " + entry.getLevel() + " " + entry.getMessage());
        }
    }

    /** Stands where SLF4J and Log4j do. */
    public static final class Finder extends System.LoggerFinder implements System.Logger {
        @Override
        public System.Logger getLogger(String name, Module module) {
            return name.equals("dev.bytelift") ? this : null;
        }

        @Override
        public String getName() {
            return "dev.bytelift";
        }

        @Override
        public boolean isLoggable(System.Logger.Level level) {
            return true;
        }

        @Override
        public void log(System.Logger.Level level, ResourceBundle bundle, String message, Throwable thrown) {
            log(level, bundle, message);
        }

        @Override
        public void log(System.Logger.Level level, ResourceBundle bundle, String message, Object... values) {
            if (Boolean.getBoolean("broken")) {
                throw new IllegalStateException("the logger is broken");
            }
            // It would wait for ever if an array were pinned.
            System.gc();
            System.out.println("found " + level + " " + message);
        }
    }

    /** Runs the program with the library in a loader of its own, and waits for that to be collected. */
    public static final class Host {
        public static void main(String[] paths) throws Exception {
            WeakReference<ClassLoader> loader = runIn(Path.of(paths[0]), Path.of(paths[1]));
            for (int round = 0; round < 1000 && loader.get() != null; round++) {
                System.gc();
                Thread.sleep(20);
            }
            System.out.println(loader.get() == null ? "collected" : "kept");
        }

        private static WeakReference<ClassLoader> runIn(Path jar, Path classes) throws Exception {
            try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL(), classes.toUri().toURL()},
                    ClassLoader.getPlatformClassLoader())) {
                loader.loadClass(Host.class.getName().replace("Host", "Program")).getMethod("main", String[].class)
                        .invoke(null, (Object) new String[0]);
                return new WeakReference<>(loader);
            }
        }
    }

    private static Path classes() throws Exception {
        return Path.of(Program.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private Command program(List<String> options, String... arguments) throws Exception {
        List<Object> words = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
        words.addAll(options);
        words.addAll(List.of("-cp", JAR + ":" + classes() + ":" + folder, Program.class.getName()));
        words.addAll(List.of(arguments));
        return new Command(words.toArray());
    }

    private void installFinder() throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("META-INF/services"))
                .resolve(System.LoggerFinder.class.getName()), Finder.class.getName());
    }

    private static long count(String output, String start, String part) {
        return output.lines().takeWhile(line -> !line.equals("done"))
                .filter(line -> line.startsWith(start) && line.contains(part)).count();
    }

    @Test
    void withNothingConfiguredBothReachStandardError() throws Exception {
        for (String modules : List.of("java.base", "java.logging")) {
            String output = program(List.of("-Dbytelift.log=info", "--limit-modules", modules)).expect(0);
            assertEquals(1, count(output, "[bytelift] [warning] ", FROM_JAVA), output);
            assertEquals(1, count(output, "[bytelift] [info] ", FROM_NATIVE), output);
            assertEquals(0, count(output, "[bytelift] [debug] ", ""), output);
            assertFalse(output.contains("error"), output);
        }
    }

    @Test
    void aProviderGetsBothAndNothingElseDoes() throws Exception {
        installFinder();
        String output = program(List.of("-Dbytelift.log=debug", "-Xcheck:jni")).expect(0, "found DEBUG ");
        assertEquals(1, count(output, "found WARNING ", FROM_JAVA), output);
        assertEquals(1, count(output, "found INFO ", FROM_NATIVE), output);
        assertFalse(output.contains("[bytelift]") || output.contains("JNI"), output);
    }

    @Test
    void theSettingStillDecidesWhatIsSaid() throws Exception {
        installFinder();
        assertEquals(1, count(program(List.of()).expect(0), "found ", ""));
        assertEquals(0, count(program(List.of("-Dbytelift.log=off")).expect(0), "found ", ""));
    }

    @Test
    void aBrokenProviderLosesNothingAndBreaksNothing() throws Exception {
        installFinder();
        program(List.of("-Dbytelift.log=info", "-Dbroken=true"))
                .expect(0, "[bytelift] [warning] ", "[bytelift] [info] ", "done");
    }

    @Test
    void theJdksLoggingGetsThemOnceItIsSetUp() throws Exception {
        String all = program(List.of("-Dbytelift.log=debug"), "ALL").expect(0, "handled WARNING ", "handled FINE ");
        String usual = program(List.of("-Dbytelift.log=debug"), "INFO").expect(0, "handled WARNING ");
        assertTrue(count(usual, "handled INFO ", "") > count(all, "handled INFO ", ""), usual);
        assertFalse(all.contains("[bytelift]"), all);
        assertEquals("done\n", program(List.of(), "OFF").expect(0));
    }

    @Test
    void aLoaderThatHasLoggedIsStillCollected() throws Exception {
        new Command(JAVA, "-Dbytelift.log=debug", "-Djava.util.logging.SimpleFormatter.format=%4$s %5$s%n", "-cp",
                classes(), Host.class.getName(), JAR, classes()).expect(0, "WARNING ", "INFO ", "collected");
    }
}
