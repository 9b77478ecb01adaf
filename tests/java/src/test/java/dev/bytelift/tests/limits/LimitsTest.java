package dev.bytelift.tests.limits;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.tests.host.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Past a limit, the command names the cause, within the memory and processor time that {@link Command} allows. */
class LimitsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void anOversizedKernelIsRefused(Oversized kernel) throws IOException, InterruptedException {
        Oversized.compile(folder, kernel.name(), kernel.source());
        assertRefused(kernel.reason, Command.run(folder, "emit", kernel.name()));
    }

    @ParameterizedTest
    @EnumSource
    void aBloatedFileIsRefused(Bloated file) throws IOException, InterruptedException {
        file.write(folder.resolve(file.fileName));
        assertRefused(file.reason, Command.run(folder, "check", file.fileName));
    }

    @Test
    void aKernelOfAThousandLoopsIsWithinTheLimits() throws IOException, InterruptedException {
        Oversized.compile(folder, "Long", Oversized.kernel("Long", Oversized.repeat(1000, n -> "add(i + " + n + ");"),
                "void add(int i) { for (int k = 0; k < i; k++) data[i] += data[k]; }"));
        Command command = Command.run(folder, "ir", "Long", "-o", "long.ir");
        assertEquals(0, command.status(), command.output());
    }

    @Test
    void aHugeCallTreeIsWithinTheLimits() throws IOException, InterruptedException {
        String methods = Oversized.repeat(30, n -> "void f%d(int i) { if (data[i] > 0) f%d(i); f%<d(i * 3); }"
                .formatted(n, n + 1)) + """
                void f30(int i) { data[i] += sum(root, 30); }
                static final class Node { int value; Node left, right; }
                Node root;
                static int sum(Node node, int depth) {
                    return node == null || depth == 0 ? 0
                            : node.value + sum(node.left, depth - 1) + sum(node.right, depth - 1);
                }
                """;
        Oversized.compile(folder, "Tree", Oversized.kernel("Tree", "f0(i);", methods));
        Command command = Command.run(folder, "emit", "Tree", "-o", "tree.cl");
        assertEquals(0, command.status(), command.output());
    }

    /** The time that a driver takes to build a kernel follows the length of its source. */
    @ParameterizedTest
    @EnumSource
    void codeGrowsWithTheSource(LargeKernel kernel) throws IOException, InterruptedException {
        int lines = 5000;
        Command command = Command.run(kernel.compile(folder, lines), "emit", kernel.name(), "-cp",
                "." + File.pathSeparator + Jvm.classPath());
        assertEquals(0, command.status(), command.output());
        // Without a launch's sizes no check is proved, and each takes four lines.
        long emitted = command.output().lines().filter(line -> !line.strip().startsWith("//")).count();
        assertTrue(emitted < 5 * lines, emitted + " lines");
    }

    private static void assertRefused(String reason, Command command) {
        assertEquals(1, command.status(), command.output());
        assertTrue(command.output().contains(reason), command.output());
    }
}
