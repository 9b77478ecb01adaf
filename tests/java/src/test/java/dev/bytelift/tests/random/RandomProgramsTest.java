package dev.bytelift.tests.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Programs that nobody would write, against the JVM. {@code ./dev fuzz} tries many more. */
class RandomProgramsTest {
    private static final Path FOLDER = Path.of(System.getProperty("bytelift.test.build"), "fuzz", "programs");

    private final Judge judge = new Judge(FOLDER);

    @TestFactory
    Stream<DynamicTest> programsAgreeWithTheJvm() {
        return each(LongStream.range(0, 13).filter(seed -> seed < 9 || Program.pilesUp(seed)));
    }

    /** These are also run with a GPU's tiles. */
    @TestFactory
    Stream<DynamicTest> sheetsAgreeWithTheJvm() {
        return each(LongStream.range(9, 32).filter(seed -> Family.of(seed) == Family.NESTS));
    }

    /** And so are these. */
    @TestFactory
    Stream<DynamicTest> schedulesAgreeWithTheJvm() {
        return each(LongStream.range(0, 24).filter(seed -> Family.of(seed).isForSchedules()));
    }

    /** With a GPU's tiles, PoCL 3 packs this program's conditions into bits and misreads them after a barrier. */
    @Test
    @EnabledIfSystemProperty(named = "bytelift.tiling", matches = "gpu")
    void conditionsOutliveABarrier() throws IOException {
        try (InputStream source = RandomProgramsTest.class.getResourceAsStream("1186.program")) {
            Tally tally = new Tally();
            Program program = new Program(1186, new String(source.readAllBytes(), StandardCharsets.UTF_8));
            tally.add(program, judge.tryProgram(program));
            assertTrue(tally.count("scheduled") > 0);
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameProgram() {
        assertEquals(Program.generate(5), Program.generate(5));
        assertEquals(Scene.allOf(5), Scene.allOf(5));
    }

    /** The two instances of this program hold different numbers, so they disagree. */
    @Test
    void aMismatchIsFoundAndReduced() throws IOException {
        Program program = Program.of(1, """
                public final class Program1 extends dev.bytelift.tests.random.RandomKernel {
                static int instances;
                final int serial = instances++;
                final int[] out = stock.sound(new int[cells]);
                public Program1(dev.bytelift.tests.random.Scene scene) { super(scene); }
                protected dev.bytelift.Range range() { return dev.bytelift.Range.create(cells); }
                public void run() { int cell = id(0);
                if (cell >= 0) {
                out[cell] = serial;
                }
                out[cell]++;
                }
                }
                """.lines().toList());
        Mismatch mismatch = assertThrows(Mismatch.class, () -> judge.tryProgram(program));
        assertEquals(Mismatch.Kind.VALUE, mismatch.kind);
        String reduced = new Reducer(judge, program, mismatch.kind).reduce().source();
        assertTrue(reduced.contains("out[cell] = serial;"), reduced);
        assertFalse(reduced.contains("if (") || reduced.contains("out[cell]++"), reduced);
    }

    private Stream<DynamicTest> each(LongStream seeds) {
        return seeds.mapToObj(Program::generate).map(program -> dynamicTest(program.name(), () -> {
            try {
                Tally tally = new Tally();
                tally.add(program, judge.tryProgram(program));
                assertTrue(tally.count("scheduled") > 0 || !Family.of(program.seed()).isForSchedules());
            } catch (Mismatch e) {
                throw new AssertionError(program.writeTo(FOLDER) + ": " + e.getMessage(), e);
            }
        }));
    }
}
