package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import dev.bytelift.tests.runtime.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The device runs the code that the JVM runs, whatever has become of the files, and whatever agents have done. */
@Tag("once")
class LoadedCodeTest {
    private static final String RATE = """
            public class %s implements java.util.function.IntUnaryOperator {
                public int applyAsInt(int x) {
                    switch (x) { case 1: case 2: case 3: return 0; case 1000: return "text".length(); default: }
                    return x %s 100_000 + %d;
                }
            }
            """;
    private static final String AGENT = """
            import dev.bytelift.*;
            import java.lang.instrument.*;
            import java.nio.file.*;
            import java.util.*;
            import java.util.function.*;
            public class Main {
                static Instrumentation jvm;
                static Path versions;
                public static void premain(String folder, Instrumentation given) {
                    jvm = given;
                    versions = Path.of(folder);
                }
                static byte[] version(String name, int number) {
                    try { return Files.readAllBytes(versions.resolve(number + "/" + name + ".class")); }
                    catch (java.io.IOException e) { throw new AssertionError(e); }
                }
                static ClassFileTransformer weave(String wanted, int number, boolean isRepeated) {
                    ClassFileTransformer weaver = new ClassFileTransformer() {
                        public byte[] transform(ClassLoader loader, String name, Class<?> type,
                                java.security.ProtectionDomain domain, byte[] bytes) {
                            return wanted.equals(name) ? version(name, number) : null;
                        }
                    };
                    jvm.addTransformer(weaver, isRepeated);
                    return weaver;
                }
                static void report(IntUnaryOperator rate) {
                    int[] out = {7};
                    Kernel kernel = new Kernel() { public void run() { out[0] = rate.applyAsInt(out[0]); } };
                    kernel.execute(1);
                    if (out[0] != rate.applyAsInt(7)) throw new AssertionError(rate + " gave " + out[0]);
                    System.out.println(out[0] + (kernel.getLastDevice() == Device.jvm() ? " on the JVM" : ""));
                }
                public static void main(String[] args) throws Exception {
                    weave("Once", 1, false);
                    report(new Once());

                    weave("Repeated", 1, true);
                    report(new Repeated());

                    IntUnaryOperator late = new Late();
                    weave("Late", 1, true);
                    report(late);
                    jvm.retransformClasses(Late.class);
                    report(late);

                    IntUnaryOperator swapped = new Swapped();
                    report(swapped);
                    jvm.redefineClasses(new ClassDefinition(Swapped.class, version("Swapped", 2)));
                    report(swapped);

                    ClassFileTransformer fickle = weave("Fickle", 1, true);
                    IntUnaryOperator changed = new Fickle();
                    jvm.removeTransformer(fickle);
                    report(changed);
                }
            }
            """;
    private static final String COVERED = """
            import java.util.function.*;
            public class Covered implements IntUnaryOperator {
                interface Sized { default int size() { return 4; } static int twice(int x) { return 2 * x; } }
                static class Box implements Sized { int value; Box(int value) { this.value = value > 0 ? value : 1; } }
                enum Mode { ADD, SKIP }
                static final Mode[] MODES = Mode.values();
                static int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
                static boolean isEven(int x) { return x == 0 || x > 1 && isEven(x - 2); }
                public int applyAsInt(int x) {
                    Box box = new Box(x);
                    int[] scratch = new int[box.size()];
                    IntUnaryOperator step = y -> Sized.twice(y) + box.value;
                    for (int j = 0; j < scratch.length; j++) {
                        switch (MODES[j & 1]) { case ADD: scratch[j] = step.applyAsInt(j); break; default: continue; }
                    }
                    if (x < 0) throw new IllegalArgumentException("negative: " + x);
                    return scratch[2] + gcd(x, 36) + (isEven(x) ? 1000 : 0);
                }
            }
            """;

    @TempDir
    private Path folder;

    static List<Path> homes() throws IOException {
        return Jvm.homes();
    }

    /** Version 1 differs from 0 in one opcode and in no constant. */
    private Path compile(int version, String... names) throws IOException {
        Path classes = folder.resolve(String.valueOf(version));
        String source = Arrays.stream(names).map(name -> RATE.formatted(name, version == 0 ? "+" : "*",
                version == 2 ? 50_000 : 0)).collect(Collectors.joining());
        return Sources.compile(classes, "", names[0], source.replace("public class", "class")
                .replaceFirst("class", "public class"));
    }

    private static void pack(Path jar, Path classes, String... attributes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        for (String attribute : attributes) {
            manifest.getMainAttributes().putValue(attribute.split("=")[0], attribute.split("=")[1]);
        }
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                Stream<Path> files = Files.list(classes)) {
            for (Path file : files.toList()) {
                out.putNextEntry(new JarEntry(file.getFileName().toString()));
                Files.copy(file, out);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplacedFileWithAnOldDateIsNotBelieved(boolean isJar) throws IOException, ReflectiveOperationException {
        Path file = compile(0, "Rate").resolve("Rate.class");
        Path replacement = compile(1, "Rate").resolve("Rate.class");
        if (isJar) {
            pack(folder.resolve("old.jar"), file.getParent());
            pack(folder.resolve("new.jar"), replacement.getParent());
            file = folder.resolve("old.jar");
            replacement = folder.resolve("new.jar");
        }
        URL origin = (isJar ? file : file.getParent()).toUri().toURL();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {origin})) {
            IntUnaryOperator rate = (IntUnaryOperator) loader.loadClass("Rate").getConstructor().newInstance();
            Files.move(replacement, file, StandardCopyOption.REPLACE_EXISTING);
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            int[] out = {7};
            new Items(i -> out[i] = rate.applyAsInt(out[i])).onDevice(1);
            assertEquals(rate.applyAsInt(7), out[0]);
        }
    }

    @ParameterizedTest
    @MethodSource("homes")
    void agentsOfEveryHabit(Path home) throws IOException {
        assumeTrue(ModuleLayer.boot().findModule("java.instrument").isPresent());
        for (int version = 0; version < 3; version++) {
            compile(version, "Once", "Repeated", "Late", "Swapped", "Fickle");
        }
        Path classes = folder.resolve("0");
        Sources.compile(classes, Jvm.classPath() + File.pathSeparator + classes, "Main", AGENT);
        Path jar = folder.resolve("agent.jar");
        pack(jar, classes, "Premain-Class=Main", "Can-Retransform-Classes=true", "Can-Redefine-Classes=true");
        Jvm child = Jvm.run(home, List.of("-javaagent:" + jar + "=" + folder, "-cp", Jvm.classPath(), "Main"));
        assertEquals(List.of("700000", "700000", "100007", "700000", "100007", "750000", "700000 on the JVM"),
                child.out().lines().toList(), child.err());
        assertTrue(child.warnings() == 1 && child.err().contains("an agent has changed it"), child.err());
    }

    @Test
    void jacocosProbesCauseNoFallback() throws IOException {
        Path agent = Path.of(System.getProperty("bytelift.test.build"), "lib", "jacoco.jar");
        assumeTrue(Files.exists(agent), "a bundle has no JaCoCo");
        Path source = Files.writeString(folder.resolve("Covered.java"), COVERED);
        // JaCoCo fetches its flags differently before Java 11.
        for (String release : List.of("8", "17")) {
            assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "--release", release,
                    "-Xlint:-options", "-d", folder.resolve(release).toString(), source.toString()));
        }
        new ChildJvm(UnderCoverage.class).with("-javaagent:" + agent + "=output=none,excludes=org.*")
                .run(folder.resolve("8").toString(), folder.resolve("17").toString());
    }

    static final class UnderCoverage {
        public static void main(String[] folders) throws IOException, ReflectiveOperationException {
            for (String classes : folders) {
                try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(classes).toUri().toURL()}) { }) {
                    Class<?> type = loader.loadClass("Covered");
                    assertTrue(Arrays.toString(type.getDeclaredMethods()).contains("$jacocoInit"));
                    IntUnaryOperator covered = (IntUnaryOperator) type.getConstructor().newInstance();
                    int[] out = IntStream.range(0, 100).toArray();
                    new Items(i -> out[i] = covered.applyAsInt(out[i])).onDevice(out.length);
                    assertArrayEquals(IntStream.range(0, 100).map(covered).toArray(), out);
                }
            }
        }
    }
}
