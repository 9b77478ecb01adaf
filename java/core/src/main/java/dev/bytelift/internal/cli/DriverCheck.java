package dev.bytelift.internal.cli;

import dev.bytelift.internal.NativeLibrary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ICD files through which the loader finds drivers. It passes over a bad one in silence; this says why. */
final class DriverCheck {
    private static final Path USUAL_FOLDER = Path.of("/etc/OpenCL/vendors");
    private static final String NVIDIA = "libnvidia-opencl.so.1";

    private final Findings findings;
    private final List<String> libraries = new ArrayList<>();

    private DriverCheck(Findings findings) {
        this.findings = findings;
    }

    static void run(Findings findings) {
        new DriverCheck(findings).checkAll();
    }

    private void checkAll() {
        Optional<String> chosen = variable("OCL_ICD_VENDORS").or(() -> variable("OPENCL_VENDOR_PATH"));
        Path place = chosen.map(Path::of).orElse(USUAL_FOLDER);
        if (chosen.isPresent()) {
            findings.note("the environment points the loader to " + place + " instead of " + USUAL_FOLDER);
        }
        if (place.toString().endsWith(".icd")) {
            checkFile(Files.exists(USUAL_FOLDER.resolve(place)) ? USUAL_FOLDER.resolve(place) : place);
        } else if (place.toString().matches(".*\\.so(\\.\\d+)*")) {
            checkLibrary("OCL_ICD_VENDORS", place.toString());
        } else {
            checkFolder(place);
        }
        variable("OCL_ICD_FILENAMES").ifPresent(names -> {
            findings.note("OCL_ICD_FILENAMES is set, which Khronos's loader reads and ocl-icd does not");
            Stream.of(names.split(":")).forEach(name -> checkLibrary("OCL_ICD_FILENAMES", name));
        });
        if (libraries.stream().noneMatch(name -> name.contains("nvidia")) && Libraries.find(NVIDIA).isPresent()) {
            findings.problem("NVIDIA's driver is installed, but no ICD file names it, as is usual in containers",
                    "mkdir -p " + USUAL_FOLDER + " && echo " + NVIDIA + " > " + USUAL_FOLDER.resolve("nvidia.icd"));
        }
    }

    private void checkFolder(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(file -> file.toString().endsWith(".icd")).sorted().toList();
            if (files.isEmpty()) {
                findings.problem(folder + " holds no ICD file, so no driver is registered");
            }
            files.forEach(this::checkFile);
        } catch (IOException e) {
            findings.problem(folder + (Files.exists(folder) ? " cannot be read" : " does not exist")
                    + ", so no driver is registered");
        }
    }

    private void checkFile(Path file) {
        try {
            String library = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
            if (library.isEmpty()) {
                findings.problem(file + " is empty", "It should hold the name of a driver's library.");
            } else {
                checkLibrary(file.toString(), library);
            }
        } catch (IOException | InvalidPathException e) {
            findings.problem(file + " cannot be read (" + e.getClass().getSimpleName() + ")");
        }
    }

    private void checkLibrary(String source, String name) {
        libraries.add(name);
        Optional<Path> file = Libraries.find(name);
        if (file.isEmpty()) {
            findings.problem(source + " names " + name + ", which is not installed",
                    "Install that driver again, or remove the entry.");
            return;
        }
        try {
            if (NativeLibrary.isAvailable()) {
                System.load(file.get().toString());
            }
            findings.ok(source + ": " + file.get());
        } catch (UnsatisfiedLinkError e) {
            findings.problem(source + " names " + name + ", which does not load", String.valueOf(e.getMessage()));
        }
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
