package dev.bytelift.tests.limits;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Kernels that are valid Java, and each past one limit. */
enum Oversized {
    DOUBLING_CONSTANTS("too large", "data[i] = f0(1);",
            repeat(30, n -> "int f" + n + "(int k) { return f" + (n + 1) + "(k) + f" + (n + 1) + "(k + 1); }")
                    + "int f30(int k) { return k; }"),
    DEEP_CALLS("nested too deeply", "f0(i);",
            repeat(300, n -> "void f" + n + "(int i) { f" + (n + 1) + "(i); }") + "void f300(int i) { data[i]++; }"),
    DEEP_BRANCHES("nested too deeply",
            repeat(1300, n -> "if (data[i + " + n + "] > 0) {") + "data[i]++; }".repeat(1300), ""),
    DEEP_LOOPS("nested too deeply",
            repeat(250, n -> "for (int k" + n + " = 0; k" + n + " < i; k" + n + "++)") + "data[i]++;", ""),
    LARGE_SCRATCH_ARRAY("bytes in each work item", "int[] all = new int[1 << 20]; all[i]++; data[i] = all[3];", ""),
    MANY_SCRATCH_ARRAYS("bytes in each work item",
            repeat(40, n -> "{ int[] some = new int[1 << 15]; some[i]++; data[i] += some[data[0]]; }"), ""),
    MANY_ROWS("room for 1024", "int[][] all = new int[30_000][2]; data[i] = all.length;", ""),
    TANGLED_OBJECTS("too large", "Cell[] all = {" + "new Cell(), ".repeat(32) + "};"
            + repeat(1500, n -> "all[data[" + n + "]] = all[data[i]]; all[i].value++;") + "data[i] = all[3].value;",
            "static final class Cell { int value; }"),
    ROTATING_REFERENCES("too large", repeat(400, n -> "int[] a" + n + " = {i};") + "for (int k = 0; k < i; k++) {"
            + repeat(399, n -> "a" + n + " = a" + (n + 1) + ";") + "} data[i] = a0[0];", ""),
    MANY_VARIABLES_AND_BRANCHES("too large", "f(i); ".repeat(50), "void f(int i) {"
            + repeat(1500, n -> "int v" + n + " = i;") + repeat(1500, n -> "if (data[i] > 1) v" + n + "++;")
            + repeat(1500, n -> "i ^= v" + n + ";") + "data[0] = i; }"),
    MANY_ARRAYS("uses 200 arrays", repeat(200, n -> "a" + n + "[i]++;"), repeat(200, n -> "int[] a" + n + ";"));

    /** What the diagnostic contains. */
    final String reason;
    private final String body;
    private final String members;

    Oversized(String reason, String body, String members) {
        this.reason = reason;
        this.body = body;
        this.members = members;
    }

    String source() {
        return kernel(name(), body, members);
    }

    static String kernel(String name, String body, String members) {
        return "public class " + name + " extends dev.bytelift.Kernel { int[] data;\n" + members
                + "\npublic void run() { int i = getGlobalId();\n" + body + "} }";
    }

    /** On a large stack, because javac recurses over nested statements. */
    static void compile(Path folder, String name, String source) throws InterruptedException {
        FutureTask<Path> task = new FutureTask<>(() -> Sources.compile(folder, Jvm.classPath(), name, source));
        new Thread(null, task, "javac", 64 << 20).start();
        try {
            task.get();
        } catch (ExecutionException e) {
            throw new AssertionError(e.getCause());
        }
    }

    static String repeat(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
