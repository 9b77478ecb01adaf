package dev.bytelift.tests.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bytelift.tests.language.support.Twins;
import dev.bytelift.tests.tiling.Sheet;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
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
    Stream<DynamicTest> probesBehaveAsOnTheJvm() throws IOException {
        return each("Random", RandomProgram::source, RandomProbe.class, factory -> {
            Twins<RandomProbe> twins = Twins.of(factory);
            twins.behaveAlike(ITEMS);
            twins.change(probe -> probe.p = -7).change(probe -> probe.q = Integer.MAX_VALUE).behaveAlike(ITEMS);
        });
    }

    @TestFactory
    Stream<DynamicTest> sheetsAgreeWithTheJvm() throws IOException {
        return each("Sheet", RandomProgram::sheet, Sheet.class, factory -> factory.get().assertAgrees());
    }

    private static <T> Stream<DynamicTest> each(String prefix, BiFunction<String, Long, String> generator,
            Class<T> base, Consumer<Supplier<T>> check) throws IOException {
        Path folder = Files.createDirectories(Path.of(System.getProperty("bytelift.test.build"), "random"));
        List<String> names = new ArrayList<>();
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-cp",
                System.getProperty("java.class.path")));
        for (long seed = FIRST_SEED; seed < FIRST_SEED + PROGRAMS; seed++) {
            String name = prefix + seed;
            names.add(name);
            arguments.add(Files.writeString(folder.resolve(name + ".java"), generator.apply(name, seed)).toString());
        }
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)));

        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, base.getClassLoader());
        return names.stream().map(name -> dynamicTest(name, () -> check.accept(() -> base.cast(create(loader, name)))));
    }

    private static Object create(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
