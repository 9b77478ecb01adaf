package dev.bytelift.internal.cli;

import dev.bytelift.internal.OperatingSystem;
import java.util.List;

/** The part of the doctor's work that differs between operating systems. */
interface Machine {
    static Machine current(Findings findings) {
        return switch (OperatingSystem.CURRENT) {
            case LINUX -> new LinuxMachine(findings);
            case MACOS -> new MacMachine(findings);
            case WINDOWS -> new WindowsMachine(findings);
        };
    }

    /** Says which loader the process has, once it has one. */
    void nameLoader();

    /** Call it after discovery, so that it loads no driver before Bytelift has guarded the JVM's signals. */
    void checkDrivers();

    /** Returns the makers of GPUs that are present but not among {@code served}. */
    List<Vendor> checkHardware(List<Vendor> served);

    /** Empty if this system has no driver for such hardware. */
    String whatToInstall(Vendor vendor);
}
