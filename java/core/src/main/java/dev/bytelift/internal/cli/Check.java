package dev.bytelift.internal.cli;

import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.NativeLibrary;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;

/** The command {@code check}, which the Maven plugin runs too. The native library does the work. */
public final class Check {
    @Mirrors("CheckStatus")
    private enum Status { PASSED, FAILED, STOPPED }

    @Mirrors("CheckOutcome")
    private record Outcome(Status status, String text) {
    }

    private Check() {
    }

    /** Writes UTF-8, and returns the exit status. */
    public static int run(List<String> arguments, PrintStream out, PrintStream err) {
        CheckOptions options;
        try {
            options = new CheckOptions(arguments);
        } catch (IllegalArgumentException e) {
            err.println("error: " + e.getMessage() + "\nRun with --help for more information.");
            return 2;
        }
        if (options.help) {
            out.print(CheckOptions.USAGE);
            return 0;
        }
        if (NativeLibrary.problemApartFromOpenCl() != null) {
            err.println("error: " + NativeLibrary.problemApartFromOpenCl());
            return 1;
        }
        try (Jars jars = new Jars()) {
            Outcome outcome = check(utf8(options.targets), utf8(options.classPaths), utf8(options.entry),
                    utf8(System.getProperty("java.home")), utf8(ownJar()), options.release,
                    options.fastMath, options.unchecked, options.requiresKernels, options.json, jars);
            Status status = outcome.status();
            byte[] text = utf8(outcome.text());
            if (status != Status.STOPPED && options.outputFile != null) {
                Files.write(Path.of(options.outputFile), text);
            } else {
                PrintStream stream = status == Status.STOPPED && !options.json ? err : out;
                stream.write(text);
                stream.flush();
            }
            return status == Status.PASSED ? 0 : 1;
        } catch (IOException | InvalidPathException e) {
            err.println("error: cannot write " + options.outputFile + ": " + e);
            return 1;
        }
    }

    /** Empty if these classes do not come from a plain file. */
    private static String ownJar() {
        CodeSource source = Check.class.getProtectionDomain().getCodeSource();
        try {
            boolean isFile = source != null && source.getLocation().getProtocol().equals("file");
            return isFile ? Path.of(source.getLocation().toURI()).toString() : "";
        } catch (URISyntaxException | IllegalArgumentException e) {
            return "";
        }
    }

    private static byte[][] utf8(List<String> texts) {
        return texts.stream().map(Check::utf8).toArray(byte[][]::new);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static native Outcome check(byte[][] targets, byte[][] classPaths, byte[] entry, byte[] javaHome,
            byte[] ownJar, int release, boolean fastMath, boolean unchecked, boolean requiresKernels, boolean json,
            Jars jars);
}
