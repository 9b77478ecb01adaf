package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.tests.host.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder that cannot be used costs a build, and not the launch. */
@Tag("once")
class FoldersTest {
    private static final String LAUNCH = "exec \"$JAVA\" --enable-native-access=ALL-UNNAMED"
            + " -Dbytelift.fallback=$FALLBACK -Duser.home=\"$HOME\" '" + Launch.class.getName() + "'";

    @TempDir
    private Path folder;

    /** A shell makes the names, since this JVM's own locale may have no way to. */
    private String run(boolean fallback, String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("BYTELIFT_CACHE", "POCL_CACHE_DIR", "XDG_CACHE_HOME"));
        builder.environment().putAll(Map.of("JAVA", Jvm.current() + "/bin/java", "CLASSPATH", Jvm.classPath(),
                "LC_ALL", "C", "FALLBACK", String.valueOf(fallback), "TMPDIR", folder.toString()));
        Process child = builder.start();
        String output = new String(child.getInputStream().readAllBytes());
        assertEquals(0, child.waitFor(), output);
        return output;
    }

    @Test
    void aHomeThatTheLocaleCannotName() throws IOException, InterruptedException {
        String home = "export HOME=\"$PWD/$(printf 'jos\\303\\251 o')\"; mkdir \"$HOME\"; ";
        assertEquals("on the device\n", run(false, "sh", "-c", home + "(" + LAUNCH + ") && rm -r \"$HOME\""));
    }

    @Test
    void aHomeThatCannotBeWritten() throws IOException, InterruptedException {
        assertEquals("on the device\n", run(false, "sh", "-c", "export HOME=/dev/null; " + LAUNCH));
        try (Stream<Path> left = Files.list(folder)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void aHomeThatIsFullOrFillsUp() throws IOException, InterruptedException {
        String mount = "export HOME=$PWD/home; mkdir -p home && mount -t tmpfs -o size=%s none home && ";
        assumeTrue(new ProcessBuilder("sh", "-c", "unshare -rm sh -c '" + mount.formatted("4k") + "true'")
                .directory(folder.toFile()).start().waitFor() == 0, "this machine lets no user mount a small disk");
        assumeTrue(DeviceFacts.of(Device.getDefault()).platformName().equals("Portable Computing Language"));
        assertEquals("on the device\n", run(false, "unshare", "-rm", "sh", "-c", mount.formatted("4k") + LAUNCH));
        String output = run(true, "unshare", "-rm", "sh", "-c", mount.formatted("40m") + LAUNCH + " fill");
        assertTrue(output.contains("which is full") && output.endsWith("on JVM threads\n"), output);
    }

    static final class Launch {
        public static void main(String[] arguments) throws IOException {
            if (arguments.length > 0) {
                assertFalse(Device.all().isEmpty());
                assertThrows(IOException.class,
                        () -> Files.write(Path.of(System.getenv("HOME"), "filler"), new byte[50 << 20]));
            }
            int[] out = new int[8];
            Kernel kernel = new Items(i -> out[i] = i).execute(out.length);
            assertEquals(7, out[7]);
            System.out.println(kernel.getLastDevice() == Device.jvm() ? "on JVM threads" : "on the device");
        }
    }
}
