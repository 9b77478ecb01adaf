package dev.bytelift.tests.limits;

import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.io.IOException;
import java.nio.file.Path;

/** Measures the translation of a large kernel, and its first result. Run it with the driver's cache turned off. */
public final class LargeKernelReport {
    private static final int ATTEMPTS = 3;

    private LargeKernelReport() {
    }

    /** Takes a folder with no other use, the kernel's name and its number of lines. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException, Untranslatable {
        LargeKernel kernel = LargeKernel.valueOf(arguments[1]);
        int lines = Integer.parseInt(arguments[2]);
        Path folder = kernel.compile(Path.of(arguments[0]), lines);
        long start = System.nanoTime();
        Twins<Probe> twins = Twins.of(kernel.load(folder)).agree(LargeKernel.ITEMS);
        long firstResult = System.nanoTime() - start;
        long translation = Long.MAX_VALUE;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Probe probe = kernel.load(folder).get();
            translation = Math.min(translation, Entry.of(probe.getClass(), "run").bind(probe).translationNanos());
        }
        System.out.printf("%-8s %5d lines: translated in %4.0f ms, first result in %4.1f s, %6d lines of OpenCL C%n",
                kernel, kernel.source(lines).lines().filter(line -> !line.isBlank()).count(), translation / 1e6,
                firstResult / 1e9, twins.source().lines().count());
    }
}
