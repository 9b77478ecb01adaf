package dev.bytelift.internal.cli;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** On Windows a GPU's driver brings the loader, and the registry names the drivers. */
record WindowsMachine(Findings findings) implements Machine {
    private static final String VENDORS = "HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors";
    private static final String DISPLAY_ADAPTERS =
            "HKLM\\SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}";
    private static final Pattern VENDOR_ENTRY = Pattern.compile(" +(.+?) +REG_DWORD +0x(\\p{XDigit}+)");
    private static final Pattern ADAPTER_ENTRY = Pattern.compile(" +OpenCLDriverName +REG_\\w+ +(.+)");

    @Override
    public void nameLoader() {
        Stream.of(new File(System.getProperty("java.home"), "bin"), systemFolder())
                .map(folder -> new File(folder, "OpenCL.dll")).filter(File::isFile).findFirst()
                .ifPresent(file -> findings.ok("the loader is " + file));
    }

    @Override
    public void checkDrivers() {
        List<Matcher> vendors = matches(VENDOR_ENTRY, run("reg.exe", "query", VENDORS));
        for (Matcher entry : vendors) {
            if (entry.group(2).equals("0")) {
                checkLibrary(VENDORS, entry.group(1));
            } else {
                findings.note(VENDORS + " has " + entry.group(1) + " turned off", "The value 0 turns it on.");
            }
        }
        List<Matcher> adapters =
                matches(ADAPTER_ENTRY, run("reg.exe", "query", DISPLAY_ADAPTERS, "/s", "/v", "OpenCLDriverName"));
        adapters.forEach(entry -> checkLibrary("a display adapter", entry.group(1)));
        if (vendors.isEmpty() && adapters.isEmpty()) {
            findings.note("neither " + VENDORS + " nor a display adapter names a driver");
        }
    }

    @Override
    public List<Vendor> checkHardware(List<Vendor> served) {
        String adapters =
                run("pnputil.exe", "/enum-devices", "/connected", "/class", "Display").toLowerCase(Locale.ROOT);
        return Vendor.report(vendor -> adapters.contains("pci\\ven_" + vendor.pciId), served, findings);
    }

    @Override
    public String whatToInstall(Vendor vendor) {
        return switch (vendor) {
            case NVIDIA -> "NVIDIA's own driver, from nvidia.com, includes OpenCL.";
            case AMD -> "AMD Software: Adrenalin Edition, from amd.com, includes OpenCL.";
            case INTEL -> "Intel's graphics driver, from intel.com, includes OpenCL.";
            case CPU -> "Intel CPU Runtime for OpenCL Applications, from intel.com.";
        };
    }

    private void checkLibrary(String source, String name) {
        File file = new File(name);
        // A bare name is searched for, and reg.exe prints other letters than ASCII in the console's code page.
        if (file.isFile() || !file.isAbsolute() || !name.matches("\\p{ASCII}*")) {
            findings.ok(source + ": " + name);
        } else {
            findings.problem(source + " names " + name + ", which is not installed",
                    "Install that driver again, or remove the entry.");
        }
    }

    private static List<Matcher> matches(Pattern pattern, String text) {
        return text.lines().map(pattern::matcher).filter(Matcher::matches).toList();
    }

    private static File systemFolder() {
        return new File(System.getenv().getOrDefault("SystemRoot", "C:\\Windows"), "System32");
    }

    /** What a program of the system prints, or nothing if it is absent. */
    private static String run(String... command) {
        command[0] = new File(systemFolder(), command[0]).toString();
        try {
            return new String(new ProcessBuilder(command).redirectErrorStream(true).start().getInputStream()
                    .readAllBytes());
        } catch (IOException e) {
            return "";
        }
    }
}
