package dev.bytelift.tests.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Nothing that release 0.1.0 offered is gone. Its lists are this package's resources. Each run leaves those of the
 * present build in build/compatibility, from where a release adds its new lines.
 */
class CompatibilityTest {
    private static final Path BUILD = Path.of(System.getProperty("bytelift.test.build"));
    private static final Path JAR = BUILD.resolve("dist/bytelift.jar");
    /** Between them, they fill each array of the JSON. */
    private static final String KERNELS = """
            class Busy extends dev.bytelift.Kernel {
                static final class Body { float mass; Tag tag; }
                static class Tag { int weight() { return 1; } }
                Body[] bodies;
                float[][] grid;
                int[] order;
                public void run() {
                    Body body = bodies[order[getGlobalId()]];
                    System.out.println(body.mass + body.tag.weight());
                    if (body.mass < 0) throw new IllegalStateException();
                    grid[0][getGlobalId()] = body.mass;
                }
            }
            class Scale extends dev.bytelift.Kernel {
                float[] values;
                public void run() { values[getGlobalId()] *= 2; }
            }
            class Locked extends dev.bytelift.Kernel {
                int count;
                public void run() { synchronized (this) { count++; } }
            }
            class Lost { }
            class Orphan extends Lost { }
            """;

    @TempDir
    static Path home;

    private record Outcome(int status, String out) {
    }

    @BeforeAll
    static void compileKernels() throws IOException {
        Path classes = Sources.compile(home.resolve("classes"), JAR.toString(), "Kernels", KERNELS);
        Files.delete(classes.resolve("Lost.class"));
        Files.writeString(classes.resolve("Damaged.class"), "no class");
        Files.copy(classes.resolve("Scale.class"), Files.createDirectory(home.resolve("good")).resolve("Scale.class"));
    }

    @Test
    void theJavaApiRemains() throws Exception {
        assertNothingIsGone("java-api.txt", JavaApi.of(JAR, BUILD.resolve("dist/bytelift-aparapi.jar")));
    }

    @Test
    void thePropertiesAreStillRead() throws IOException {
        assertNothingIsGone("properties.txt", Jvm.run(PropertiesRead.class).out().lines().toList());
    }

    @Test
    void theCommandLinesStillSucceed() throws Exception {
        List<String> succeeded = new ArrayList<>();
        for (String line : released("command-lines.txt")) {
            if (run(line).status() == 0) {
                succeeded.add(line);
            }
        }
        assertNothingIsGone("command-lines.txt", succeeded);
    }

    @Test
    void theJsonKeysRemain() throws Exception {
        Set<String> keys = new TreeSet<>();
        for (String command : List.of("emit", "ir", "explain")) {
            for (String kernel : List.of("Busy", "Scale", "Locked")) {
                addKeys(command + " ", json(command + " -cp classes " + kernel), keys);
            }
        }
        addKeys("check ", json("check classes"), keys);
        assertNothingIsGone("json-keys.txt", keys);
    }

    private static JsonElement json(String arguments) throws IOException, InterruptedException {
        return JsonParser.parseString(run("bytelift " + arguments + " --json").out());
    }

    private static void addKeys(String path, JsonElement json, Set<String> keys) {
        if (json.isJsonObject()) {
            json.getAsJsonObject().asMap().forEach((key, value) -> addKeys(path + "." + key, value, keys));
        } else if (json.isJsonArray()) {
            keys.add(path + ": array");
            json.getAsJsonArray().forEach(element -> addKeys(path + "[]", element, keys));
        } else if (json instanceof JsonPrimitive value) {
            keys.add(path + ": " + (value.isString() ? "string" : value.isNumber() ? "number" : "boolean"));
        }
    }

    private static Outcome run(String line) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(line.split(" ")));
        if (command.remove(0).equals("bytelift.jar")) {
            command.addAll(0, List.of(Jvm.current().resolve("bin/java").toString(), "-jar", JAR.toString()));
        } else {
            command.add(0, BUILD.resolve("dist/bin/bytelift").toString());
        }
        Process process = new ProcessBuilder(command).directory(home.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD).start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Outcome(process.waitFor(), out);
    }

    private static List<String> released(String list) throws IOException {
        try (InputStream text = CompatibilityTest.class.getResourceAsStream(list)) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        }
    }

    private static void assertNothingIsGone(String list, Collection<String> present) throws IOException {
        Files.write(Files.createDirectories(BUILD.resolve("compatibility")).resolve(list), present);
        List<String> gone = new ArrayList<>(released(list));
        assertFalse(gone.isEmpty(), list + " is empty");
        gone.removeAll(present);
        assertEquals("", String.join("\n", gone), "gone from " + list);
    }
}
