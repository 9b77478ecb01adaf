package dev.bytelift.tests.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** Runs a class's main method in a fresh JVM, for what can only happen once in a process or would harm it. */
public final class ChildJvm {
    /** Whether tests that CI runs a slice of should run in full. */
    public static final boolean LONG = Boolean.getBoolean("bytelift.test.long");

    private static final int PATIENCE_SECONDS = LONG ? 3600 : 240;

    private final Class<?> main;
    private final List<String> options = new ArrayList<>(List.of("-Dbytelift.fallback=false", "-XX:-UsePerfData"));
    private final Map<String, String> environment = new HashMap<>();
    private Path javaHome = Path.of(System.getProperty("java.home"));
    private boolean layered;

    public ChildJvm(Class<?> main) {
        this.main = main;
        for (String inherited : List.of("bytelift.device", "bytelift.cache", "bytelift.test.long")) {
            if (System.getProperty(inherited) != null) {
                options.add("-D" + inherited + "=" + System.getProperty(inherited));
            }
        }
    }

    /** This JVM's home, then that of each other installed JDK of release 17 or later. */
    static List<Path> javaHomes() throws IOException {
        List<Path> homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home")).toRealPath()));
        Path installed = Path.of("/usr/lib/jvm");
        boolean hasOthers = OS.LINUX.isCurrentOs() && Files.isDirectory(installed);
        try (Stream<Path> candidates = hasOthers ? Files.list(installed) : Stream.empty()) {
            for (Path home : candidates.sorted().toList()) {
                if (releaseOf(home) >= 17 && !homes.contains(home.toRealPath())) {
                    homes.add(home.toRealPath());
                }
            }
        }
        return homes;
    }

    static long count(String output, String part) {
        return output.lines().filter(line -> line.contains(part)).count();
    }

    ChildJvm on(Path home) {
        javaHome = home;
        return this;
    }

    public ChildJvm with(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    public ChildJvm env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Puts the test layer over the driver, with the habits that its source file lists. */
    public ChildJvm layer(String habits) {
        assumeTrue(OS.LINUX.isCurrentOs(), "the layer is built only for Linux");
        layered = true;
        Path library = Path.of(System.getProperty("bytelift.test.build"), "cmake/tests/runtime",
                "libbytelift_test_layer.so");
        return env("OPENCL_LAYERS", library.toString()).env("BYTELIFT_TEST_LAYER", habits);
    }

    /** Returns all that the child printed, after checking that it ended well. */
    public String run(String... arguments) {
        List<String> command = new ArrayList<>(List.of(javaHome.resolve("bin/java").toString(),
                "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        try {
            String output = outputOf(command);
            // A loader ignores a layer that it cannot load.
            assertTrue(!layered || output.contains("layer: loaded"), output);
            return output;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private String outputOf(List<String> command) throws IOException, InterruptedException {
        Path log = Files.createTempFile("bytelift-child", ".log");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            boolean ended = process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertTrue(ended, () -> "the child hung: " + output);
            assertEquals(0, process.exitValue(), output);
            return output;
        } finally {
            process.destroyForcibly();
            // On Windows the child may have it open for a moment yet.
            log.toFile().deleteOnExit();
        }
    }

    private static int releaseOf(Path home) throws IOException {
        Path release = home.resolve("release");
        Matcher version = Pattern.compile("JAVA_VERSION=\"(\\d+)")
                .matcher(Files.isRegularFile(release) ? Files.readString(release) : "");
        return version.find() && Files.isExecutable(home.resolve("bin/java")) ? Integer.parseInt(version.group(1)) : 0;
    }
}
