package dev.bytelift.tests.limits;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A finished run of the bytelift command, which the system would have killed had it run away. */
record Command(int status, String output, double seconds, int mebibytes) {
    /** Address space, which includes the libraries and the translator's stack. */
    private static final int MOST_KIBIBYTES = 512 * 1024;
    /** Generous, so that a slow machine passes. LimitsReport gives the real times. */
    private static final int MOST_SECONDS = 5;
    private static final Path PROGRAM = Path.of(System.getProperty("bytelift.test.build"), "dist/bin/bytelift");

    static Command run(Path folder, String... arguments) throws IOException, InterruptedException {
        return run(folder, false, arguments);
    }

    /** Needs GNU time. */
    static Command measure(Path folder, String... arguments) throws IOException, InterruptedException {
        return run(folder, true, arguments);
    }

    private static Command run(Path folder, boolean measures, String... arguments)
            throws IOException, InterruptedException {
        Path usage = folder.resolve("usage");
        List<String> command = new ArrayList<>(List.of("bash", "-c",
                "ulimit -v " + MOST_KIBIBYTES + " -t " + MOST_SECONDS + " && exec \"$@\"", "bash"));
        command.addAll(measures ? List.of("time", "--quiet", "--format=%U %S %M", "--output=" + usage) : List.of());
        command.add(PROGRAM.toString());
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        int status = process.waitFor();
        String[] used = (measures ? Files.readString(usage).strip() : "0 0 0").split(" ");
        return new Command(status, output, Double.parseDouble(used[0]) + Double.parseDouble(used[1]),
                Integer.parseInt(used[2]) / 1024);
    }
}
