package dev.bytelift.internal;

import java.io.File;

/** The systems that Bytelift tells apart. Any other is treated as Linux is. */
public enum OperatingSystem {
    LINUX, MACOS, WINDOWS;

    public static final OperatingSystem CURRENT = named(System.getProperty("os.name"));

    private static OperatingSystem named(String name) {
        return name.startsWith("Windows") ? WINDOWS : name.startsWith("Mac") ? MACOS : LINUX;
    }

    /** Where the user's programs keep what they can make again. It is not absolute if the user has no home. */
    String cacheFolder() {
        String chosen = System.getenv(this == WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        if (chosen != null && new File(chosen).isAbsolute()) {
            return chosen;
        }
        String usual = this == WINDOWS ? "AppData\\Local" : this == MACOS ? "Library/Caches" : ".cache";
        return System.getProperty("user.home", "?") + File.separator + usual;
    }

    /** What to do when OpenCL has no device. */
    public String driverAdvice() {
        if (this == MACOS) {
            return "macOS offers none in most virtual machines";
        }
        return this == WINDOWS ? "install the driver of your GPU from its maker, or Intel's OpenCL runtime for the CPU"
                : "install a driver, such as pocl-opencl-icd for the CPU";
    }
}
