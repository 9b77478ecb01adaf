package dev.bytelift.tests.layers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Kernel;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** C++ folders, and the packages of {@code dev.bytelift.internal}, depend on one another one way. */
@Tag("once")
class LayersTest {
    private static final Path ROOT = Path.of(System.getProperty("bytelift.test.build")).getParent();
    private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"(.*\\.hpp)\"");
    private static final Pattern CONSTANT =
            Pattern.compile("(?m)^(?:inline )?constexpr [^=(]*? (k[A-Z]\\w*)(?: =|\\{)");
    private static final String INTERNAL_CLASS = "((dev\\.bytelift\\.internal[a-z.]*)\\.[A-Z]\\S*)";
    private static final Pattern CLASS_USE = Pattern.compile("(?m)^ +" + INTERNAL_CLASS + " +-> " + INTERNAL_CLASS);

    private static List<Path> cppFiles() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("translator")), "a bundle has no sources");
        List<Path> files = new ArrayList<>();
        for (String folder : List.of("translator", "runtime", "jni")) {
            try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
                all.filter(file -> file.toString().matches(".*\\.[ch]pp")).map(ROOT::relativize).forEach(files::add);
            }
        }
        return files;
    }

    @Test
    void cppFolders() throws IOException {
        List<Path> files = cppFiles();
        Dependencies folders = new Dependencies();
        for (Path file : files) {
            for (Matcher include = INCLUDE.matcher(Files.readString(ROOT.resolve(file))); include.find();) {
                Path header = resolve(include.group(1), file, files);
                folders.add(file.getParent().toString(), header.getParent().toString(), file + " includes " + header);
            }
        }
        assertTrue(folders.has(Path.of("runtime/src/launch").toString(), Path.of("runtime/src/memory").toString()));
        assertEquals(List.of(), folders.findCycle());
    }

    /** Files are compiled together, so such a constant would silently take the header's place in the next file. */
    @Test
    void noFileHidesAConstantOfAHeader() throws IOException {
        Set<String> shared = new TreeSet<>();
        Set<String> own = new TreeSet<>();
        for (Path file : cppFiles()) {
            CONSTANT.matcher(Files.readString(ROOT.resolve(file))).results()
                    .forEach(found -> (file.toString().endsWith(".hpp") ? shared : own).add(found.group(1)));
        }
        assertTrue(shared.contains("kMostLoops") && own.contains("kMostNodes"));
        own.retainAll(shared);
        assertEquals(Set.of(), own);
    }

    /** The public package is left out: it calls the internal ones, and they take and return its types. */
    @Test
    void javaPackages() throws URISyntaxException {
        assumeTrue(Files.isDirectory(ROOT.resolve("translator")), "a bundle has no jdeps");
        Path jar = Path.of(Kernel.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        StringWriter report = new StringWriter();
        PrintWriter out = new PrintWriter(report);
        assertEquals(0, ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:class", jar.toString()),
                report::toString);
        Dependencies packages = new Dependencies();
        CLASS_USE.matcher(report.toString()).results()
                .forEach(use -> packages.add(use.group(2), use.group(4), use.group(1) + " uses " + use.group(3)));
        assertTrue(packages.has("dev.bytelift.internal.launch", "dev.bytelift.internal"));
        assertEquals(List.of(), packages.findCycle());
    }

    @Test
    void aCycleIsNamedByItsReasons() {
        Dependencies graph = new Dependencies();
        for (String arrow : List.of("aa", "ab", "ac", "bc", "cd")) {
            graph.add(arrow.substring(0, 1), arrow.substring(1), arrow);
        }
        assertEquals(List.of(), graph.findCycle());
        graph.add("d", "b", "db");
        assertEquals(List.of("bc", "cd", "db"), graph.findCycle());
    }

    private static Path resolve(String include, Path from, List<Path> files) {
        Path sibling = from.resolveSibling(include).normalize();
        List<Path> found = files.contains(sibling) ? List.of(sibling)
                : files.stream().filter(file -> file.endsWith(include)).toList();
        assertEquals(1, found.size(), () -> from + " includes " + include + ", which may be " + found);
        return found.get(0);
    }
}
