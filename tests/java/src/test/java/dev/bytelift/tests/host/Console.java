package dev.bytelift.tests.host;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Observes what a program that may fall back tells its user. */
public final class Console {
    private static final String FALLBACK = "bytelift.fallback";

    private Console() {
    }

    /** Runs {@code program} with falling back allowed, and returns what it wrote to standard error. */
    public static String withFallback(Runnable program) {
        String before = System.setProperty(FALLBACK, "true");
        PrintStream err = System.err;
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        System.setErr(new PrintStream(written, true, StandardCharsets.UTF_8));
        try {
            program.run();
        } finally {
            System.setErr(err);
            System.setProperty(FALLBACK, before == null ? "" : before);
        }
        return written.toString(StandardCharsets.UTF_8);
    }

    public static long warnings(String text) {
        return text.lines().filter(line -> line.contains("[warning]")).count();
    }
}
