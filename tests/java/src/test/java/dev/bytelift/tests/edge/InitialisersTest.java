package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Parallel;
import dev.bytelift.tests.host.Console;
import dev.bytelift.tests.host.Sources;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A static initialiser that fails gives the JVM's errors: the whole story first, and less at each later use. */
class InitialisersTest {
    private static final String SOURCE = """
            import java.util.function.IntUnaryOperator;
            public class Uses {
                static class Table { static int size = Integer.parseInt("oops"); }
                static class Base { static { if (true) throw new AssertionError("no"); } }
                static class Derived extends Base { static int of(int x) { return x; } }
                public static final IntUnaryOperator FIELD = x -> Table.size;
                public static final IntUnaryOperator SUPERCLASS = x -> Derived.of(x);
                public static final IntUnaryOperator UNREACHED = x -> x < 0 ? Table.size : x;
            }
            """;

    @TempDir
    private Path folder;

    /** Each call gets classes that have not been initialised. */
    private IntUnaryOperator fresh(String name) throws IOException, ReflectiveOperationException {
        if (!Files.exists(folder.resolve("Uses.class"))) {
            Sources.compile(folder, "", "Uses", SOURCE);
        }
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        return (IntUnaryOperator) loader.loadClass("Uses").getField(name).get(null);
    }

    private static List<String> twice(Runnable use) {
        return Stream.generate(() -> assertThrows(Error.class, use::run)).limit(2)
                .map(error -> error + (error instanceof NoClassDefFoundError ? "" : ", from " + error.getCause()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"FIELD", "SUPERCLASS"})
    void withAndWithoutFallingBack(String name) throws IOException, ReflectiveOperationException {
        IntUnaryOperator plain = fresh(name);
        List<String> expected = twice(() -> plain.applyAsInt(0));
        int[] out = new int[100];

        IntUnaryOperator strict = fresh(name);
        assertEquals(expected, twice(() -> Parallel.forEach(out.length, i -> out[i] = strict.applyAsInt(i))));

        IntUnaryOperator lenient = fresh(name);
        Console.withFallback(() -> assertEquals(expected,
                twice(() -> Parallel.forEach(out.length, i -> out[i] = lenient.applyAsInt(i)))));

        IntUnaryOperator dropIn = fresh(name);
        com.aparapi.Kernel kernel = new com.aparapi.Kernel() {
            @Override
            public void run() {
                out[getGlobalId()] = dropIn.applyAsInt(getGlobalId());
            }
        };
        Console.withFallback(() -> assertEquals(expected, twice(() -> kernel.execute(out.length))));
    }

    @Test
    void aClassThatNoItemReachesDoesNoHarm() throws IOException, ReflectiveOperationException {
        IntUnaryOperator operator = fresh("UNREACHED");
        int[] out = new int[3];
        String log = Console.withFallback(() -> Parallel.forEach(3, i -> out[i] = operator.applyAsInt(i - out[i])));
        assertArrayEquals(new int[] {0, 1, 2}, out);
        assertTrue(log.contains("the static initialiser of Uses$Table failed"), log);
    }
}
