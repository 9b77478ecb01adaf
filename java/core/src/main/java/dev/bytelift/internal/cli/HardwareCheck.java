package dev.bytelift.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/** The GPUs that Linux knows of, and the device nodes through which drivers reach them. */
final class HardwareCheck {
    /** Displays, and processing accelerators. */
    private static final String GPU_CLASSES = "0x(03|12).*";

    private final Findings findings;
    /** Tests point this at a fake file system. */
    private final Path root = Path.of(System.getProperty("bytelift.doctor.root", "/"));

    HardwareCheck(Findings findings) {
        this.findings = findings;
    }

    /** Returns the makers of GPUs that are present but not among {@code served}. */
    List<Vendor> run(List<Vendor> served) {
        List<String> present = list(root.resolve("sys/bus/pci/devices"), ".*").stream()
                .filter(card -> read(card.resolve("class")).matches(GPU_CLASSES))
                .map(card -> read(card.resolve("vendor"))).toList();
        List<Vendor> unserved = Vendor.report(vendor -> present.contains("0x" + vendor.pciId), served, findings);
        unserved.stream().flatMap(vendor -> vendor.nodes.stream()).map(root.resolve("dev")::resolve)
                .filter(node -> !Files.exists(node)).forEach(node -> findings.problem(node + " is missing",
                        "The kernel module is not loaded, or this container was not given the device."));
        list(root.resolve("dev"), "nvidia(\\d+|ctl|-uvm)|kfd").forEach(this::checkAccess);
        list(root.resolve("dev/dri"), "renderD\\d+").forEach(this::checkAccess);
        return unserved;
    }

    private void checkAccess(Path node) {
        if (Files.isReadable(node) && Files.isWritable(node)) {
            findings.ok(node + " can be read and written");
            return;
        }
        String advice;
        try {
            String group = Files.readAttributes(node, PosixFileAttributes.class).group().getName();
            advice = group.equals("root") ? "It belongs to the group root. A udev rule can give it to another."
                    : "Join its group, then log in again: sudo usermod -aG " + group + " $USER";
        } catch (IOException e) {
            advice = "Its owner cannot be seen: " + e;
        }
        findings.problem(System.getProperty("user.name") + " may not use " + node, advice);
    }

    /** What cannot be listed counts as absent. */
    private static List<Path> list(Path folder, String pattern) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(entry -> entry.getFileName().toString().matches(pattern)).sorted().toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            return "";
        }
    }
}
