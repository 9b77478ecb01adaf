package dev.bytelift.internal.cli;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The JVM's flags and Bytelift's settings. */
final class JvmCheck {
    private static final int WARNS_OF_NATIVE_CODE = 24;

    private JvmCheck() {
    }

    static void run(Findings findings) {
        findings.ok("Bytelift " + Main.version() + " on " + System.getProperty("java.vm.name") + " "
                + Runtime.version());
        checkFlags(findings, flags());
        List<String> properties = Settings.properties();
        List<String> variables = properties.stream().flatMap(name -> Settings.variablesOf(name).stream()).toList();
        new TreeMap<>(System.getenv()).forEach((name, value) -> {
            if (name.startsWith("BYTELIFT_")) {
                reportSetting(findings, name, value, variables);
            }
        });
        System.getProperties().stringPropertyNames().stream().filter(name -> name.startsWith("bytelift.")).sorted()
                .forEach(name -> reportSetting(findings, name, System.getProperty(name), properties));
        for (Runnable read : List.<Runnable>of(Settings::fallback, Settings::zeroCopy, Settings::fastMath,
                Settings::unchecked, Settings::flushesDenormals, Settings::tiling, Settings::tuning)) {
            try {
                read.run();
            } catch (IllegalArgumentException e) {
                findings.problem(e.getMessage());
            }
        }
        checkCache(findings);
    }

    private static void reportSetting(Findings findings, String name, String value, List<String> known) {
        if (known.contains(name)) {
            findings.note(name + "=" + value + " is set");
        } else {
            findings.note(name + "=" + value + " is set, but no setting has that name",
                    "The settings are " + String.join(", ", known.stream().distinct().toList()) + ".");
        }
    }

    private static void checkFlags(Findings findings, List<String> flags) {
        if (Runtime.version().feature() >= WARNS_OF_NATIVE_CODE && !has(flags, "--enable-native-access")) {
            findings.note("this JDK warns when a library loads native code",
                    "Start your programs with " + NativeLibrary.nativeAccessOption() + ".");
        }
        if (has(flags, "-Xcheck:jni")) {
            findings.note("-Xcheck:jni copies every array that goes to a device", "Leave it out unless you debug.");
        }
        if (has(flags, "-Xint")) {
            findings.note("-Xint makes launches and JVM threads many times slower");
        }
    }

    private static void checkCache(Findings findings) {
        Path cache = Settings.cache();
        if (cache == null) {
            findings.note("built programs are not kept, so each run compiles its kernels again");
            return;
        }
        try {
            Path existing = cache.toAbsolutePath();
            while (!Files.exists(existing)) {
                existing = existing.getParent();
            }
            Files.delete(Files.createTempFile(existing, "doctor", null));
            findings.ok("built programs are kept in " + cache);
        } catch (IOException e) {
            findings.note(cache + " cannot be written, so each run compiles its kernels again",
                    "Set BYTELIFT_CACHE to a folder of your own.");
        }
    }

    private static List<String> flags() {
        List<String> flags = new ArrayList<>();
        ProcessHandle.current().info().arguments().ifPresent(arguments -> flags.addAll(List.of(arguments)));
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            flags.addAll(List.of(System.getenv().getOrDefault(variable, "").split("\\s+")));
        }
        return flags;
    }

    private static boolean has(List<String> flags, String start) {
        return flags.stream().anyMatch(flag -> flag.startsWith(start));
    }
}
