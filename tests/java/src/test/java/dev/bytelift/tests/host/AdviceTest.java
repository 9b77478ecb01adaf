package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bytelift.DeviceException;
import dev.bytelift.tests.host.AdviceExamples.Pair;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A refusal names the user's line and the library call, and code that follows its advice runs on the device. */
class AdviceTest {
    private static final Path ROOT = Path.of(System.getProperty("bytelift.test.build")).getParent();

    /** Advice that needs the setting of another test, by that test's file. */
    private static final Map<String, String> FOLLOWED_ELSEWHERE = Map.of(
            "Keep each layout in a constant", "SegmentsTest.java",
            "A kernel can use get, set", "SegmentsTest.java",
            "Reach that array through", "SegmentsTest.java",
            "keep the two in different arrays", "BuffersTest.java",
            "give the kernel a lambda or an instance", "ClassSourcesTest.java",
            "give it objects from only one", "ClassSourcesTest.java",
            "give the kernel an atomic of its own", "AtomicsTest.java");

    /** Advice that asks for no change to a kernel's source, but to its files, its tools or the way it is started. */
    private static final List<String> NOT_ABOUT_SOURCE = List.of("Pass a compiled Java class", "Add its jar",
            "Name the class with its package", "Compile ", "Write the IR", "Run the kernel from Java",
            "Add one of the descriptors", "Name another entry", "Return a primitive, or write", "This is a fault",
            "Call the method directly", "an agent has changed it", "do not change a kernel's fields");

    @TempDir
    Path folder;

    private List<Pair> allPairs() {
        return Stream.of(new LibraryAdvice(), new DataAdvice(), new SizeAdvice(folder))
                .flatMap(examples -> examples.pairs().stream()).toList();
    }

    @TestFactory
    Stream<DynamicTest> followingTheAdviceWorks() {
        return allPairs().stream().map(pair -> dynamicTest(pair.advice(), () -> {
            pair.refused().forEach((cause, launch) -> {
                String message = assertThrows(DeviceException.class, launch, cause).getMessage();
                assertTrue(message.matches("(?s)(\\w*Advice\\w*|Large).java(:\\d+)?: error: [^\n]*" + cause
                        + ".*help: " + Pattern.quote(pair.advice()) + ".*"), message);
            });
            pair.followed().execute();
        }));
    }

    private static List<Path> filesIn(String... folders) throws IOException {
        List<Path> files = new ArrayList<>();
        for (String name : folders) {
            try (Stream<Path> all = Files.walk(ROOT.resolve(name))) {
                all.filter(Files::isRegularFile).forEach(files::add);
            }
        }
        return files;
    }

    /** In the translator, advice is the only literal that is a sentence, apart from remarks and the JVM's messages. */
    private static Set<String> allAdvice() throws IOException {
        Pattern sentence = Pattern.compile("(?<!textRecipe\\()\"([A-Z][a-z]* [^\"\n]*\\.)\"");
        Pattern help = Pattern.compile("help: \"?\\s*(?:\\+ \\(.*\\? \")?([^\"]+)\"(?:\\s*: \"([^\"]+))?");
        Set<String> found = new TreeSet<>();
        for (Path file : filesIn("translator/src", "translator/library/java", "java/core/src/main/java")) {
            String text = Files.readString(file).replaceAll("\"\\s+(\\+ )?\"", "");
            if (!file.startsWith(ROOT.resolve("translator/src/schedule"))) {
                (file.startsWith(ROOT.resolve("java")) ? help : sentence).matcher(text).results().forEach(match ->
                        IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group)
                                .filter(piece -> piece != null).forEach(found::add));
            }
        }
        return found;
    }

    @Test
    void everyPieceOfAdviceIsFollowed() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("translator")), "a bundle has no sources");
        List<String> known = new ArrayList<>(NOT_ABOUT_SOURCE);
        allPairs().forEach(pair -> known.add(pair.advice()));
        for (Path file : filesIn("tests/java/src/test")) {
            for (Map.Entry<String, String> entry : FOLLOWED_ELSEWHERE.entrySet()) {
                if (file.endsWith(entry.getValue()) && Files.readString(file).contains(entry.getKey())) {
                    known.add(entry.getKey());
                }
            }
        }
        Set<String> given = allAdvice();
        assertEquals(List.of(), given.stream().filter(text -> known.stream().noneMatch(text::startsWith)).toList(),
                "no test follows this advice");
        assertEquals(List.of(), known.stream().filter(start -> given.stream().noneMatch(text -> text.startsWith(start)))
                .toList(), "this advice is not given");
    }

    @Test
    void codeOnARarePathIsNotRefusedHoweverLarge() throws Throwable {
        AdviceExamples examples = new DataAdvice();
        int[] values = examples.values;
        examples.computes(i -> values[i] < 0 ? new BigDecimal(i * 0.1).sqrt(MathContext.DECIMAL64).longValue()
                : values[i] == 99 ? BigInteger.valueOf(i).pow(i).intValue()
                : values[i] == 88 ? System.getProperty("user.name").length()
                : values[i] == 77 ? String.format("%d", i).split("-").length : i).execute();
    }
}
