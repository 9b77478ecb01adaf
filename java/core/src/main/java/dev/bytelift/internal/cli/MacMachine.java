package dev.bytelift.internal.cli;

import java.util.List;

/** On macOS the loader and all drivers are part of the system. */
record MacMachine(Findings findings) implements Machine {
    @Override
    public void nameLoader() {
        findings.ok("the loader is the system's OpenCL.framework");
    }

    @Override
    public void checkDrivers() {
        findings.note("they are part of macOS, and no others can be registered");
    }

    @Override
    public List<Vendor> checkHardware(List<Vendor> served) {
        findings.note("OpenCL sees each GPU that macOS drives, and most virtual machines have none");
        return List.of();
    }

    @Override
    public String whatToInstall(Vendor vendor) {
        return "";
    }
}
