package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import dev.bytelift.tests.runtime.ChildJvm;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kernel with very many arrays still fits a device's smallest limit on arguments when each array gets a window. */
@Tag("once")
class ManyWindowsTest {
    private static final int ARRAYS = 121;

    @TempDir
    private Path folder;

    @Test
    void theWindowsTravelInOneArgument() throws IOException {
        List<String> names = IntStream.range(1, ARRAYS).mapToObj(number -> "a" + number).toList();
        Sources.compile(folder, Jvm.classPath(), "Many", """
                public class Many extends dev.bytelift.Kernel implements java.util.function.IntUnaryOperator {
                    static int[] make(int seed) { return new java.util.Random(seed).ints(30_000).toArray(); }
                    final int[] out = make(0), %s;
                    public int applyAsInt(int i) { return %s; }
                    public void run() { out[getGlobalId()] = applyAsInt(getGlobalId()); }
                    public Many() {
                        execute(out.length);
                        for (int i = 0; i < out.length; i++) if (out[i] != applyAsInt(i)) throw new AssertionError(i);
                    }
                }
                """.formatted(
                String.join(", ", names.stream().map(name -> name + " = make(" + name.substring(1) + ")").toList()),
                String.join("[i] ^ ", names) + "[i]"));
        String log = new ChildJvm(Load.class).layer("memory=6000000,mostArgumentBytes=1024")
                .with("-Dbytelift.log=debug", "-Dbytelift.tiling=false").run(folder.toString());
        assertTrue(log.contains("slices, since its arrays do not fit"), log);
    }

    static final class Load {
        public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
            try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
                loader.loadClass("Many").getConstructor().newInstance();
            }
        }
    }
}
