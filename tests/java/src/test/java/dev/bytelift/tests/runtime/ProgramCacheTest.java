package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.onThreads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The cache of built programs saves later processes the build, and can never do worse than cost one. */
@Tag("once")
@EnabledOnOs(OS.LINUX)
class ProgramCacheTest {
    private static final String BUILT = "program from source";
    private static final String LOADED = "program from binary";

    @TempDir
    private Path temporary;

    static final class OneLaunch {
        public static void main(String[] arguments) {
            Increment kernel = new Increment(new int[1000]);
            kernel.execute(1000);
            assertFilled(1, kernel.data);
        }
    }

    private static String run(Object cache) {
        return new ChildJvm(OneLaunch.class).layer("").with("-Dbytelift.cache=" + cache).run();
    }

    private static void assertOnly(String event, String output) {
        assertEquals(List.of("layer: " + event), output.lines().filter(line -> !line.equals("layer: loaded")).toList());
    }

    private static Path onlyFileIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> all = files.toList();
            assertEquals(1, all.size(), all::toString);
            return all.get(0);
        }
    }

    @Test
    void aSecondProcessLoadsTheProgramUnlessItIsDamaged() throws IOException {
        Path cache = temporary.resolve("new").resolve("cache");
        assertOnly(BUILT, run(cache));
        assertOnly(LOADED, run(cache));
        Path entry = onlyFileIn(cache);
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)));

        byte[] bytes = Files.readAllBytes(entry);
        Files.write(entry, Arrays.copyOf(bytes, bytes.length - 100));
        assertOnly(BUILT, run(cache));
        assertOnly(LOADED, run(cache));
    }

    @Test
    void processesFillOneCacheAtOnce() throws Exception {
        onThreads(3, thread -> run(temporary));
        onlyFileIn(temporary);
        assertOnly(LOADED, run(temporary));
    }

    @Test
    void anUnwritableOrDisabledCacheOnlyCostsTheBuild() throws IOException {
        assertOnly(BUILT, run(Files.createFile(temporary.resolve("file")).resolve("cache")));
        assertOnly(BUILT, run("off"));
        assertFalse(Files.exists(Path.of("off")));
    }
}
