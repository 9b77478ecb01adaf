package dev.bytelift.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.internal.cli.Check;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A finished check, with all that it printed. */
record Run(int status, String output) {
    static final Path DIST = Path.of(System.getProperty("bytelift.test.build"), "dist");
    static final Path COMMAND = DIST.resolve("bin/bytelift");

    static Run of(Map<String, String> environment, Object... words) {
        ProcessBuilder builder = new ProcessBuilder(texts(words)).redirectErrorStream(true);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Run(process.waitFor(), output);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Run byCommand(Object... arguments) {
        return of(Map.of("JAVA_HOME", System.getProperty("java.home")),
                Stream.concat(Stream.of(COMMAND, "check"), Stream.of(arguments)).toArray());
    }

    static Run byJar(Object... arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(output, true, StandardCharsets.UTF_8);
        int status = Check.run(texts(arguments), stream, stream);
        return new Run(status, output.toString(StandardCharsets.UTF_8));
    }

    /** Runs both the command and the jar, which must say just the same. */
    static Run check(Object... arguments) {
        Run run = byCommand(arguments);
        assertEquals(run, byJar(arguments));
        return run;
    }

    Run expect(int expected, String... parts) {
        assertEquals(expected, status, output);
        for (String part : parts) {
            assertTrue(output.contains(part), () -> "no \"" + part + "\" in: " + output);
        }
        return this;
    }

    /** The first word of each kernel's line, in alphabetical order. */
    String verdicts() {
        return String.join(" ", output.lines().map(line -> line.split(" ")[0])
                .filter(List.of("ok", "refused", "undecided")::contains).sorted().toList());
    }

    private static List<String> texts(Object... words) {
        return Stream.of(words).map(String::valueOf).toList();
    }
}
