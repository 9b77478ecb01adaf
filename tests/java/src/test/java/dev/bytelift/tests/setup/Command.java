package dev.bytelift.tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program as a user would start it, with none of the tests' class path. */
final class Command {
    static final Path BUILD = Path.of(System.getProperty("bytelift.test.build"));
    static final Path JAR = BUILD.resolve("dist/bytelift.jar");
    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final int PATIENCE_SECONDS = 240;

    private final ProcessBuilder builder;

    Command(Object... words) {
        builder = new ProcessBuilder(Stream.of(words).map(String::valueOf).toList()).redirectErrorStream(true);
    }

    Command env(String name, Object value) {
        builder.environment().put(name, value.toString());
        return this;
    }

    /** Checks the exit status, and that the output has each of {@code parts}. Returns the output. */
    String expect(int status, String... parts) throws IOException, InterruptedException {
        Path log = Files.createTempFile("bytelift", ".log");
        Process process = builder.redirectOutput(log.toFile()).start();
        try {
            process.getOutputStream().close();
            boolean ended = process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertTrue(ended, () -> "it hung: " + output);
            assertEquals(status, process.exitValue(), output);
            for (String part : parts) {
                assertTrue(output.contains(part), () -> "no \"" + part + "\" in: " + output);
            }
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** Whether the program exists and ends well. */
    boolean works() throws InterruptedException {
        try {
            return builder.start().waitFor() == 0;
        } catch (IOException absent) {
            return false;
        }
    }
}
