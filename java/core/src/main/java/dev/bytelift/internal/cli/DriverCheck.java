package dev.bytelift.internal.cli;

import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.NativeLibrary;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The ICD files through which the loader finds drivers. It passes over a bad one in silence; this says why. */
final class DriverCheck {
    @Mirrors("kUsualIcdFolder")
    private static final String USUAL_FOLDER = "/etc/OpenCL/vendors";
    @Mirrors("kIcdListVariable")
    private static final String LIST_VARIABLE = "OCL_ICD_FILENAMES";
    private static final String NVIDIA = "libnvidia-opencl.so.1";

    @Mirrors("RegisteredDriver")
    private record Driver(String source, String library) {
    }

    @Mirrors("DriverRegistry")
    private record Registry(String place, List<Driver> drivers) {
    }

    private final Findings findings;

    private DriverCheck(Findings findings) {
        this.findings = findings;
    }

    static void run(Findings findings) {
        if (NativeLibrary.problemApartFromOpenCl() == null) {
            new DriverCheck(findings).checkAll(readRegistry());
        } else {
            findings.note("they cannot be checked until the native library loads");
        }
    }

    private void checkAll(Registry registry) {
        if (!registry.place().equals(USUAL_FOLDER)) {
            findings.note("the environment points the loader to " + registry.place() + " instead of " + USUAL_FOLDER);
        }
        if (registry.drivers().stream().allMatch(driver -> driver.source().equals(LIST_VARIABLE))) {
            File folder = new File(registry.place());
            String fault = !folder.exists() ? " does not exist"
                    : folder.list() == null ? " cannot be read" : " holds no ICD file";
            findings.problem(folder + fault + ", so no driver is registered");
        }
        if (registry.drivers().stream().anyMatch(driver -> driver.source().equals(LIST_VARIABLE))) {
            findings.note(LIST_VARIABLE + " is set, which Khronos's loader reads and ocl-icd does not");
        }
        registry.drivers().forEach(this::checkDriver);
        if (registry.drivers().stream().noneMatch(driver -> driver.library().contains("nvidia"))
                && Libraries.find(NVIDIA).isPresent()) {
            findings.problem("NVIDIA's driver is installed, but no ICD file names it, as is usual in containers",
                    "mkdir -p " + USUAL_FOLDER + " && echo " + NVIDIA + " > " + USUAL_FOLDER + "/nvidia.icd");
        }
    }

    private void checkDriver(Driver driver) {
        File source = new File(driver.source());
        if (driver.library().isEmpty() && source.isFile() && source.canRead()) {
            findings.problem(source + " is empty", "It should hold the name of a driver's library.");
        } else if (driver.library().isEmpty()) {
            findings.problem(source + " cannot be read");
        } else {
            try {
                checkLibrary(driver.source(), driver.library());
            } catch (InvalidPathException e) {
                findings.problem(source + " holds no library's name");
            }
        }
    }

    private void checkLibrary(String source, String name) {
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

    private static native Registry readRegistry();
}
