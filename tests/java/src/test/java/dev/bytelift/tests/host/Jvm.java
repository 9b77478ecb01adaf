package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A finished child JVM, which started with Bytelift's default for falling back. */
public record Jvm(int status, String out, String err) {
    private static final int TIMEOUT_SECONDS = 180;

    public static Path current() {
        return Path.of(System.getProperty("java.home"));
    }

    /** This JDK, and the newest one beside it if that is another. */
    public static List<Path> homes() throws IOException {
        Path newest = current();
        try (Stream<Path> siblings = Files.list(current().getParent())) {
            for (Path home : siblings.sorted().toList()) {
                newest = Files.exists(home.resolve("bin/javac")) && release(home) > release(newest) ? home : newest;
            }
        }
        return Stream.of(current(), newest).distinct().toList();
    }

    public static String classPath() {
        return System.getProperty("java.class.path");
    }

    public static Jvm run(Class<?> main, String... options) {
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.addAll(List.of("-cp", classPath(), main.getName()));
        return run(current(), arguments);
    }

    /** Runs {@code java} with the arguments, and fails unless it succeeds. */
    public static Jvm run(Path home, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(home.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED"));
        for (String inherited : List.of("bytelift.device", "bytelift.zeroCopy")) {
            if (System.getProperty(inherited) != null) {
                command.add("-D" + inherited + "=" + System.getProperty(inherited));
            }
        }
        command.addAll(arguments);
        try {
            Jvm finished = await(new ProcessBuilder(command));
            assertEquals(0, finished.status(), finished.out() + finished.err());
            return finished;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public long warnings() {
        return err.lines().filter(line -> line.contains("[warning]")).count();
    }

    private static Jvm await(ProcessBuilder builder) throws IOException, InterruptedException {
        Path out = Files.createTempFile("bytelift", ".out");
        Path err = Files.createTempFile("bytelift", ".err");
        Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            assertTrue(process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS), "the child JVM hangs");
            return new Jvm(process.exitValue(), textOf(out).strip(), textOf(err));
        } finally {
            process.destroyForcibly();
            // On Windows the child may have them open for a moment yet.
            out.toFile().deleteOnExit();
            err.toFile().deleteOnExit();
        }
    }

    private static String textOf(Path file) throws IOException {
        return Files.readString(file).replace(System.lineSeparator(), "\n");
    }

    public static int release(Path home) throws IOException {
        Path file = home.resolve("release");
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            if (line.startsWith("JAVA_VERSION=")) {
                return Integer.parseInt(line.split("\\D+")[1]);
            }
        }
        return 0;
    }
}
