package dev.bytelift.tests.host;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Advice on kernels that are too large. */
final class SizeAdvice extends AdviceExamples {
    private final Path folder;
    private ClassLoader generated;

    SizeAdvice(Path folder) {
        this.folder = folder;
    }

    private static String repeated(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining("\n"));
    }

    /** A class of the source that is too long to be written out. */
    private IntToLongFunction generated(String name) throws IOException, ReflectiveOperationException {
        if (generated == null) {
            Map<String, String> bodies = Map.of(
                    "Nested", "return link0(i);",
                    "Long", "long s = i;" + repeated(12, k -> "s = part" + k + "(s);") + "return s;",
                    "Wide", "return 0" + repeated(130, k -> " + B" + k + "[i]") + ";");
            String source = "public class Large { static int[] A = new int[8];"
                    + repeated(130, k -> "static int[] B" + k + " = new int[8];")
                    + repeated(210, k -> "static long link" + k + "(long s) { return link" + (k + 1) + "(s * 3 + 1); }")
                    + "static long link210(long s) { return s; }"
                    + repeated(12, k -> "static long part" + k + "(long s) {"
                            + "s = s * 3 + A[(int) s & 7];".repeat(2000) + "return s; }")
                    + bodies.entrySet().stream().map(body -> "public static class " + body.getKey()
                            + " implements java.util.function.IntToLongFunction { public long applyAsLong(int i) {"
                            + body.getValue() + "} }").collect(joining()) + "}";
            generated = new URLClassLoader(new URL[] {Sources.compile(folder, "", "Large", source).toUri().toURL()});
        }
        return (IntToLongFunction) generated.loadClass("Large$" + name).getConstructor().newInstance();
    }

    @Override
    void addAll() {
        advice("Use a table or a loop", "nested too deeply", () -> tries(generated("Nested")).execute(),
                computes(i -> {
                    long sum = i;
                    for (int k = 0; k < 210; k++) {
                        sum = sum * 3 + 1;
                    }
                    return sum;
                }));
        int[][] rows = new int[130][ITEMS];
        Arrays.fill(rows, values);
        advice("Hold some of them as rows", "arrays, and the limit", () -> tries(generated("Wide")).execute(),
                computes(i -> {
                    long sum = 0;
                    for (int[] row : rows) {
                        sum += row[i];
                    }
                    return sum;
                }));
        advice("Split it into several kernels", "too large", () -> tries(generated("Long")).execute(),
                computes(i -> {
                    long sum = i;
                    for (int k = 0; k < 24_000; k++) {
                        sum = sum * 3 + values[(int) sum & 7];
                    }
                    return sum;
                }));
    }
}
