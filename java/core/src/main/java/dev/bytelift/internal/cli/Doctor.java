package dev.bytelift.internal.cli;

import dev.bytelift.Device;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.launch.Devices;
import java.util.ArrayList;
import java.util.List;

/** The command {@code doctor}. It follows the way of a launch: the JVM, the loader, the drivers, the devices. */
final class Doctor {
    private final Findings findings;
    private final Machine machine;

    Doctor(Findings findings) {
        this.findings = findings;
        this.machine = Machine.current(findings);
    }

    /** Returns whether any OpenCL device works. */
    boolean examine() throws InterruptedException {
        findings.section("Java");
        JvmCheck.run(findings);
        findings.section("OpenCL loader");
        checkLoader();
        findings.section("Drivers");
        List<Device> devices = Device.all();
        machine.checkDrivers();
        findings.section("Graphics hardware");
        List<Vendor> unserved = machine.checkHardware(Vendor.of(devices));
        findings.section("Devices");
        List<Device> working = new ArrayList<>();
        for (Device device : devices) {
            if (SelfTest.passesOn(device, findings)) {
                working.add(device);
            }
        }
        checkDefault(working);
        List<Vendor> advised = (working.isEmpty() ? List.of(Vendor.values()) : unserved).stream()
                .filter(vendor -> !machine.whatToInstall(vendor).isEmpty()).toList();
        if (!advised.isEmpty()) {
            findings.section("What to install");
            advised.forEach(vendor -> findings.note(vendor.title + (unserved.contains(vendor) ? ", found here" : ""),
                    machine.whatToInstall(vendor)));
        }
        findings.section(working.isEmpty() ? "No OpenCL device works. Kernels can run only on JVM threads."
                : working.size() + " of " + devices.size() + " OpenCL devices work.");
        return !working.isEmpty();
    }

    private void checkLoader() {
        if (NativeLibrary.isAvailable()) {
            findings.ok("the native library for " + NativeLibrary.platform() + " loads");
            machine.nameLoader();
        } else {
            findings.problem(NativeLibrary.problem());
        }
    }

    private void checkDefault(List<Device> working) {
        Devices.Selection selection = Devices.selection();
        if (Device.all().isEmpty()) {
            findings.problem("no OpenCL device was found");
        } else if (selection.problem() != null) {
            findings.problem(selection.problem());
        } else if (selection.device() == Device.jvm()) {
            findings.note("bytelift.device=jvm keeps kernels on JVM threads");
        } else if (working.contains(selection.device())) {
            findings.ok("kernels run on " + selection.device().getIndex() + ": " + selection.device());
        } else if (!working.isEmpty()) {
            findings.problem("the default device is " + selection.device() + ", which does not work",
                    "Set BYTELIFT_DEVICE=" + working.get(0).getIndex() + " to use " + working.get(0) + ".");
        }
    }
}
