package dev.bytelift.tests.limits;

import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** Measures the translation of the largest sample, with its body repeated. Each size needs a JVM of its own. */
public final class GrowthReport {
    private static final Path SAMPLE = Path.of("samples/src/main/java/dev/bytelift/samples/RayTracer.java");
    private static final Path SAMPLES = Path.of("samples/target/bytelift-samples.jar");
    private static final int ATTEMPTS = 7;

    private GrowthReport() {
    }

    /** Takes a folder with no other use, and the number of copies. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException, Untranslatable {
        Path folder = Path.of(arguments[0]);
        int copies = Integer.parseInt(arguments[1]);
        Sources.compile(folder, Jvm.classPath() + ":" + SAMPLES, "RayTracer", Files.readString(SAMPLE)
                .replace("public void run() {", "public void run() {" + "once();".repeat(copies) + "} void once() {"));
        Runnable nothing = new Runnable() {
            @Override
            public void run() {
                // Only loads the library.
            }
        };
        Entry.of(nothing.getClass(), "run").bind(nothing);

        long before = kibibytes("VmRSS");
        long best = translate(folder);
        long growth = kibibytes("VmHWM") - before;
        for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
            best = Math.min(best, translate(folder));
        }
        System.out.printf("%3d ray tracers: %6.1f ms, %5.1f MiB%n", copies, best / 1e6, growth / 1024.0);
    }

    private static long translate(Path folder) throws IOException, ReflectiveOperationException, Untranslatable {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL(), SAMPLES.toUri().toURL()})) {
            Class<?> type = loader.loadClass("dev.bytelift.samples.RayTracer");
            Constructor<?> constructor = type.getDeclaredConstructor(int.class, int.class);
            constructor.setAccessible(true);
            return Entry.of(type, "run").bind(constructor.newInstance(8, 8)).translationNanos();
        }
    }

    private static long kibibytes(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }
}
