package dev.bytelift.tests.limits;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Measures the processor time and memory of each refusal. See scripts/fuzz. */
public final class LimitsReport {
    private LimitsReport() {
    }

    /** Takes a folder for its files. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        for (Oversized kernel : Oversized.values()) {
            Oversized.compile(folder, kernel.name(), kernel.source());
            print(kernel.name(), Command.measure(folder, "emit", kernel.name()));
        }
        for (Bloated file : Bloated.values()) {
            file.write(folder.resolve(file.fileName));
            print(file.name(), Command.measure(folder, "check", file.fileName));
            Files.delete(folder.resolve(file.fileName));
        }
    }

    private static void print(String name, Command command) {
        System.out.printf("%-30s %5.2f s %4d MiB, exit status %d%n", name, command.seconds(), command.mebibytes(),
                command.status());
    }
}
