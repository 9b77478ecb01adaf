package dev.bytelift.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.tests.host.Jvm;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README and the pages under docs: their Java compiles, and their links lead somewhere. */
class DocsTest {
    private static final Path ROOT = Path.of(System.getProperty("bytelift.test.build")).getParent();
    private static final Pattern EXAMPLE = Pattern.compile("(?sm)^ *```java\n(.*?)^ *```");
    private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)#?([^):]*)\\)");
    private static final String IMPORTS = """
            import dev.bytelift.*; import java.nio.*; import java.nio.file.*; import java.util.*;
            import java.util.concurrent.*; import java.util.concurrent.atomic.*; import java.util.random.*;
            """;
    /** What any example may use without declaring it. Others follow "given:" in a comment just above the example. */
    private static final String GIVEN = """
            int n, width, height, pixels, cells; float[] a, b, c, image, scratch, grid; Device device;
            Kernel kernel, blur, sharpen, blurRows, blurColumns, step, sum;
            """;

    @TempDir
    private Path folder;

    @BeforeEach
    void needsTheCheckout() {
        assumeTrue(Files.isDirectory(ROOT.resolve("docs")), "a bundle has no docs");
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")),
                    files.filter(file -> file.toString().endsWith(".md")).sorted()).toList();
        }
    }

    /** An example is a file with its imports, or statements, or members of a kernel. Returns the compiler's errors. */
    private String errorsIn(String example, String given) throws IOException {
        if (example.startsWith("import ")) {
            return compile(example.replace("public class", "class"));
        }
        String start = IMPORTS + "abstract class Given extends Kernel {" + GIVEN + "}"
                + "abstract class Example extends Given {" + given;
        String asStatements = compile(start + "void example() throws Exception {\n" + example + "}}");
        return asStatements.isEmpty() || compile(start + "\n" + example + "}").isEmpty() ? "" : asStatements;
    }

    /** Spark is not at hand here, so these examples are cut from the samples that its own test compiles. */
    private static String errorsInSparkExample(String example) throws IOException {
        Path sources = ROOT.resolve("samples/spark/src/main/java/dev/bytelift/samples/spark");
        try (Stream<Path> samples = Files.list(sources)) {
            for (Path sample : samples.toList()) {
                if (Files.readString(sample).replaceAll("\\s", "").contains(example.replaceAll("\\s", ""))) {
                    return "";
                }
            }
        }
        return "no Spark sample has these lines";
    }

    private String compile(String source) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter messages = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            List<String> options = List.of("-proc:none", "-cp", ROOT.resolve("build/dist/bytelift.jar") + ":"
                    + ROOT.resolve("build/dist/bytelift-aparapi.jar"), "-d", folder.toString());
            return compiler.getTask(messages, files, null, options, null,
                    files.getJavaFileObjects(Files.writeString(folder.resolve("Example.java"), source))).call()
                    ? "" : messages.toString();
        }
    }

    @Test
    void everyExampleCompiles() throws IOException {
        assertNotEquals("", errorsIn("kernel.exeqte(n);", ""));
        List<String> errors = new ArrayList<>();
        int examples = 0;
        for (Path page : pages()) {
            String text = Files.readString(page);
            for (MatchResult example : EXAMPLE.matcher(text).results().toList()) {
                String above = text.substring(0, example.start()).stripTrailing();
                String given = above.endsWith("-->") ? above.substring(above.lastIndexOf("given:") + "given:".length(),
                        above.length() - "-->".length()) : "";
                String found = page.endsWith("spark.md") ? errorsInSparkExample(example.group(1))
                        : errorsIn(example.group(1), given);
                if (!found.isEmpty()) {
                    errors.add(page.getFileName() + ":" + (above.lines().count() + 1) + "\n" + found);
                }
                examples++;
            }
        }
        assertEquals("", String.join("\n", errors));
        assertTrue(examples > 5);
    }

    @Test
    void theGuidesFirstProgramRuns() throws IOException {
        String program = EXAMPLE.matcher(Files.readString(ROOT.resolve("docs/guide.md"))).results().findFirst()
                .orElseThrow().group(1);
        assertEquals("[0, 1, 4, 9, 16, 25, 36, 49]", Jvm.run(Jvm.current(), List.of("-Dbytelift.fallback=false", "-cp",
                ROOT.resolve("build/dist/bytelift.jar").toString(),
                Files.writeString(folder.resolve("Main.java"), program).toString())).out());
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            String prose = Files.readString(page).replaceAll("(?s)```.*?```", "").replaceAll("`[^`]*`", "");
            for (MatchResult link : LINK.matcher(prose).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target) || !link.group(2).isEmpty() && !anchors(target).contains(link.group(2))) {
                    broken.add(page.getFileName() + ": " + link.group());
                }
            }
        }
        assertEquals(List.of(), broken);
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(ROOT.resolve("README.md"));
        assertEquals(List.of(), pages().stream().skip(1).map(page -> "(" + ROOT.relativize(page) + ")")
                .filter(link -> !readme.contains(link)).toList());
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream().filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
                .toList();
    }
}
