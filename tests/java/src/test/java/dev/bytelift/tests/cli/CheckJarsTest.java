package dev.bytelift.tests.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jars are read as the JVM and its launchers read them. K calls H, of which one form translates and one does not. */
class CheckJarsTest {
    private static final String MANIFEST = "META-INF/MANIFEST.MF";
    private static final byte[] SCRIPT = "#!/bin/sh\nexec java -jar \"$0\"\n".getBytes(StandardCharsets.UTF_8);
    private static byte[] kernel;
    private static byte[] good;
    private static byte[] bad;

    @TempDir
    private Path folder;

    @BeforeAll
    static void compile(@TempDir Path classes) throws IOException {
        Sources.compile(classes, Jvm.classPath(), "K", """
                class H { static int f() { return 1; } }
                class K extends dev.bytelift.Kernel { int[] a; public void run() { a[0] = H.f(); } }""");
        kernel = Files.readAllBytes(classes.resolve("K.class"));
        good = Files.readAllBytes(classes.resolve("H.class"));
        Sources.compile(classes, "", "H", "class H { static synchronized int f() { return 1; } }");
        bad = Files.readAllBytes(classes.resolve("H.class"));
    }

    /** Takes each entry's name and then its bytes or text. */
    private static byte[] zip(Object... entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int i = 0; i < entries.length; i += 2) {
                zip.putNextEntry(new ZipEntry((String) entries[i]));
                zip.write(entries[i + 1] instanceof String text ? text.getBytes(StandardCharsets.UTF_8)
                        : (byte[]) entries[i + 1]);
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] behindScript(byte[] jar) {
        return ByteBuffer.allocate(SCRIPT.length + jar.length).put(SCRIPT).put(jar).array();
    }

    private Path write(String name, byte[] bytes) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), bytes);
    }

    /** Returns the verdict, after making sure that it is about the H which the JVM would load. */
    private static String verdictAsByJvm(Path jar) throws IOException {
        String verdict = Run.check(jar).verdicts();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            boolean isGood = Arrays.equals(good, loader.getResourceAsStream("H.class").readAllBytes());
            assertEquals(isGood ? "ok" : "refused", verdict);
        }
        return verdict;
    }

    @ParameterizedTest
    @CsvSource({"Multi-Release: true, 17, refused", "multi-release: TRUE, 9, refused", "Multi-Release: true, 99, ok",
        "Multi-Release: false, 17, ok", "Other: true, 17, ok", "'A: b\r\n\r\nName: c\r\nMulti-Release: true', 17, ok"})
    void multiRelease(String attributes, int release, String verdict) throws IOException {
        assertEquals(verdict, verdictAsByJvm(write("a.jar", zip(MANIFEST, attributes + "\r\n", "K.class", kernel,
                "H.class", good, "META-INF/versions/" + release + "/H.class", bad))));
    }

    @Test
    void theReleaseCanBeChosen() throws IOException {
        Path jar = write("a.jar", zip(MANIFEST, "Multi-Release: true\n", "H.class", bad, "META-INF/versions/9/K.class",
                kernel, "META-INF/versions/11/H.class", good, "META-INF/versions/99/H.class", bad));
        Run.check(jar).expect(0, "ok      K", "has other classes for Java 99; see --release");
        Run.check(jar, "--release", 99).expect(1, "refused K");
        Run.check(jar, "--release", 10).expect(1, "refused K");
        Run.check(jar, "--release", 8).expect(0, "no kernels found");
        Run.of(Map.of(), Run.COMMAND, "emit", "-cp", jar, "K", "--release", 11).expect(0, "kernel void");
        Run.of(Map.of(), Run.COMMAND, "emit", "-cp", jar, "K", "--release", 99).expect(1, "synchronized");
    }

    @ParameterizedTest
    @CsvSource({"BOOT-INF/classes/, BOOT-INF/lib/", "WEB-INF/classes/, WEB-INF/lib/",
        "WEB-INF/classes/, WEB-INF/lib-provided/"})
    void nested(String classes, String libraries) throws IOException {
        byte[] library = zip("K.class", kernel, "H.class", bad);
        Run.check(write("a.jar", zip(libraries + "k.jar", library))).expect(1, "refused K", "synchronized");
        Path jar = write("b.jar", behindScript(zip(libraries + "k.jar", library, classes + "H.class", good)));
        Run.check(jar).expect(0, "1 of 1");
        Run.of(Map.of(), Run.COMMAND, "emit", "-cp", jar, "K").expect(0, "kernel void");
        write("unpacked/" + libraries + "k.jar", library);
        write("unpacked/" + classes + "H.class", good);
        Run.check(folder.resolve("unpacked")).expect(0, "1 of 1");
    }

    @Test
    void nestedJarsKeepTheirOrderAndTheirReleases() throws IOException {
        byte[] versioned = zip(MANIFEST, "Multi-Release: true\n", "H.class", good, "META-INF/versions/11/H.class", bad);
        Object[] entries = {"BOOT-INF/classes/K.class", kernel, "BOOT-INF/lib/z.jar", zip("H.class", good),
            "BOOT-INF/lib/a.jar", versioned, "BOOT-INF/classpath.idx", ""};
        Run.check(write("a.jar", zip(entries))).expect(0, "1 of 1");
        entries[7] = "- \"BOOT-INF/lib/a.jar\"\n- \"BOOT-INF/lib/z.jar\"\n";
        Run.check(write("b.jar", zip(entries))).expect(1, "synchronized");
    }

    @Test
    void whatIsNotReadIsNamed() throws IOException {
        Run.check(write("a.jar", zip("lib/k.jar", zip("K.class", kernel))))
                .expect(0, "a.jar!/lib/k.jar was not read", "no kernels found");
        Path damaged = write("b.jar", zip("BOOT-INF/lib/k.jar", "text"));
        Run.byCommand(damaged).expect(1, "b.jar!/BOOT-INF/lib/k.jar as a jar");
        Run.byJar(damaged).expect(1, "b.jar!/BOOT-INF/lib/k.jar as a jar");
        Run.check(write("c.jar", zip("BOOT-INF/lib/k.jar", zip("K.class", "text"))))
                .expect(1, "c.jar!/BOOT-INF/lib/k.jar!/K.class: this is not a class file");
    }

    @ParameterizedTest
    @CsvSource({"K.class, 16, 1, K.class: CRC error", "K.class, 24, 9, cannot read",
        "BOOT-INF/lib/k.jar, 24, -16, unpack to more than 2 GiB"})
    void anEntryThatBeliesTheDirectoryIsRefused(String name, int field, int value, String message) throws IOException {
        ByteBuffer jar = ByteBuffer.wrap(zip(name, kernel)).order(ByteOrder.LITTLE_ENDIAN);
        jar.putInt(jar.getInt(jar.limit() - 6) + field, value);
        Path file = write("a.jar", jar.array());
        Run.byCommand(file).expect(1, message);
        Run.byJar(file).expect(1, message);
    }

    @Test
    void aFileWithNoArchiveIsRefused() throws IOException {
        for (byte[] bytes : new byte[][] {{}, SCRIPT, Arrays.copyOf(zip("K.class", kernel), 200)}) {
            Run.byCommand(write("a.jar", bytes)).expect(1, "a.jar as a jar");
            Run.byJar(folder.resolve("a.jar")).expect(1, "a.jar as a jar");
        }
    }

    @Test
    void behindAScriptWhetherOrNotTheOffsetsCountIt() throws IOException {
        byte[] jar = behindScript(zip("K.class", kernel, "H.class", good));
        assertEquals("ok", verdictAsByJvm(write("plain", jar)));
        ByteBuffer bytes = ByteBuffer.wrap(jar).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at + 4 < jar.length; at++) {
            int offset = bytes.getInt(at) == 0x02014B50 ? at + 42 : bytes.getInt(at) == 0x06054B50 ? at + 16 : -1;
            if (offset >= 0) {
                bytes.putInt(offset, bytes.getInt(offset) + SCRIPT.length);
            }
        }
        assertEquals("ok", verdictAsByJvm(write("adjusted", jar)));
    }

    @Test
    void behindAScriptWithMoreEntriesThanAPlainZipHolds() throws IOException {
        Object[] entries = Arrays.copyOf(new Object[] {"K.class", kernel, "H.class", good}, 2 * 66_000);
        for (int i = 4; i < entries.length; i += 2) {
            entries[i] = "e" + i;
            entries[i + 1] = "";
        }
        Run.byCommand(write("large", behindScript(zip(entries)))).expect(0, "1 of 1");
    }

    @Test
    void theManifestsClassPath() throws IOException {
        write("lib dir/first.jar", zip(MANIFEST, "Class-Path: ../app.jar ../classes/\n", "K.class", kernel));
        write("classes/H.class", good);
        Path second = write("second.jar", zip("H.class", bad));
        Path app = write("app.jar", zip(MANIFEST, "Class-Path: absent.jar lib%20d\r\n ir/first.jar second.jar\r\n"));
        assertEquals("ok", verdictAsByJvm(app));
        Run.check(app).expect(0, "absent.jar, but there is no such jar");
        assertEquals("refused", verdictAsByJvm(write("other/app.jar",
                zip(MANIFEST, "Class-Path: ../classes " + second.toUri() + " ../classes/\n", "K.class", kernel))));
        Path link = Files.createSymbolicLink(folder.resolve("other/link.jar"), app);
        Run.check(link).expect(0, "1 of 1");
        Run.check(write("K.class", kernel), "-cp", app).expect(0, "1 of 1");
    }

    @Test
    void theManifestsClassPathBringsOnlyWhatTheJvmCouldLoad() throws IOException {
        write("settings.txt", SCRIPT);
        write("elsewhere/K.class", kernel);
        Path app = write("app.jar", zip(MANIFEST, "Class-Path: . settings.txt\n"));
        Run.byCommand(app).expect(0, "settings.txt as a jar", "no kernels found");
    }
}
