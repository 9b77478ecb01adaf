package dev.bytelift.internal.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds shared libraries as Linux does. */
final class Libraries {
    private Libraries() {
    }

    /** The file in this process whose name starts so. */
    static Optional<Path> loaded(String start) {
        try {
            return Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.contains("/")).map(line -> Path.of(line.substring(line.indexOf('/'))))
                    .filter(file -> file.getFileName().toString().startsWith(start)).findFirst();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Takes a path, or a bare name to search for. */
    static Optional<Path> find(String name) {
        List<Path> candidates = new ArrayList<>();
        if (name.contains("/")) {
            candidates.add(Path.of(name).toAbsolutePath());
        } else {
            for (String folder : System.getenv().getOrDefault("LD_LIBRARY_PATH", "").split(":")) {
                candidates.add(Path.of(folder, name).toAbsolutePath());
            }
            cached().stream().filter(line -> line.startsWith(name + " ") && line.contains("=> "))
                    .forEach(line -> candidates.add(Path.of(line.substring(line.indexOf("=> ") + 3))));
            for (String folder : System.getProperty("java.library.path", "").split(":")) {
                candidates.add(Path.of(folder, name).toAbsolutePath());
            }
        }
        return candidates.stream().filter(Files::isRegularFile).findFirst();
    }

    private static List<String> cached() {
        try {
            return new ProcessBuilder("/sbin/ldconfig", "-p").start().inputReader().lines().map(String::strip).toList();
        } catch (IOException e) {
            return List.of();
        }
    }
}
