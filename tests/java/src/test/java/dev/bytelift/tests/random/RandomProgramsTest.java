package dev.bytelift.tests.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bytelift.tests.language.support.Twins;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Programs that nobody would write, against the JVM. To search further, set {@code bytelift.test.firstSeed} and
 * {@code bytelift.test.programs}. The sources stay in build/random.
 */
class RandomProgramsTest {
    private static final long FIRST_SEED = Long.getLong("bytelift.test.firstSeed", 0);
    private static final long PROGRAMS = Long.getLong("bytelift.test.programs", 12);
    private static final int ITEMS = 48;

    @TestFactory
    Stream<DynamicTest> behaveAsOnTheJvm() throws IOException {
        Path folder = Files.createDirectories(Path.of(System.getProperty("bytelift.test.build"), "random"));
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-cp",
                System.getProperty("java.class.path")));
        for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
            String source = RandomProgram.source("Random" + seed, seed);
            arguments.add(Files.writeString(folder.resolve("Random" + seed + ".java"), source).toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));

        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
        return LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS).mapToObj(seed -> dynamicTest("Random" + seed, () -> {
            Class<? extends RandomProbe> type = loader.loadClass("Random" + seed).asSubclass(RandomProbe.class);
            Twins<RandomProbe> twins = Twins.of(() -> create(type));
            twins.behaveAlike(ITEMS);
            twins.change(probe -> probe.p = -7).change(probe -> probe.q = Integer.MAX_VALUE).behaveAlike(ITEMS);
        }));
    }

    private static RandomProbe create(Class<? extends RandomProbe> type) {
        try {
            return type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
