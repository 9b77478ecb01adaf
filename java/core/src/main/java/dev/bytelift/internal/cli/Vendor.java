package dev.bytelift.internal.cli;

import dev.bytelift.Device;
import dev.bytelift.internal.launch.DeviceFacts;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The kinds of hardware. */
enum Vendor {
    NVIDIA("NVIDIA GPU", "10de", "nvidia|cuda", List.of("nvidiactl", "nvidia-uvm")),
    AMD("AMD GPU", "1002", "amd|advanced micro", List.of("kfd")),
    INTEL("Intel GPU", "8086", "intel", List.of()),
    CPU("CPU only", "", "", List.of());

    final String title;
    final String pciId;
    /** The files under Linux's /dev without which its driver finds nothing. */
    final List<String> nodes;
    /** A pattern for the vendor's name as its driver reports it, in lower case. */
    private final String names;

    Vendor(String title, String pciId, String names, List<String> nodes) {
        this.title = title;
        this.pciId = pciId;
        this.names = names;
        this.nodes = nodes;
    }

    /** The makers of the GPUs among {@code devices}. */
    static List<Vendor> of(List<Device> devices) {
        List<String> makers = devices.stream().filter(device -> device.getType() == Device.Type.GPU)
                .map(device -> DeviceFacts.of(device).vendor().toLowerCase(Locale.ROOT)).toList();
        return ofGpus().filter(vendor -> makers.stream().anyMatch(name -> name.matches(".*(" + vendor.names + ").*")))
                .toList();
    }

    /** Says which makers' GPUs are present, and returns those that OpenCL does not see. */
    static List<Vendor> report(Predicate<Vendor> isPresent, List<Vendor> served, Findings findings) {
        List<Vendor> found = ofGpus().filter(isPresent.or(served::contains)).toList();
        if (found.isEmpty()) {
            findings.note("no GPU from NVIDIA, AMD or Intel is on the PCI bus");
        }
        for (Vendor vendor : found) {
            if (served.contains(vendor)) {
                findings.ok(vendor.title);
            } else {
                findings.problem("an " + vendor.title + " is present, but OpenCL does not see it");
            }
        }
        return found.stream().filter(vendor -> !served.contains(vendor)).toList();
    }

    private static Stream<Vendor> ofGpus() {
        return Stream.of(values()).filter(vendor -> vendor != CPU);
    }
}
