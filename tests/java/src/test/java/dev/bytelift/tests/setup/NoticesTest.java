package dev.bytelift.tests.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is built carries the notices of the libraries that are linked into it. */
@Tag("once")
class NoticesTest {
    private static final String NAME = "THIRD-PARTY-NOTICES.txt";
    private static final Path ROOT = Command.BUILD.getParent();
    private static final Pattern LOOKUP = Pattern.compile("find_(?:package|path|library)\\((\\w+)");
    /** By the name under which CMake looks a library up. */
    private static final Map<String, String> COPYRIGHT_HOLDERS = Map.of("fmt", "Victor Zverovich",
            "nlohmann_json", "Niels Lohmann", "CLI11", "University of Cincinnati",
            "BYTELIFT_OPENCL_INCLUDE", "The Khronos Group", "ZIP_INCLUDE_DIR", "Dieter Baron",
            "ZIP_LIBRARY", "Dieter Baron");
    private static final Set<String> NOT_SHIPPED = Set.of("Java", "BYTELIFT_JNI_INCLUDE", "Threads");

    private String notices;

    @BeforeEach
    void needsTheCheckout() throws IOException {
        assumeTrue(Files.isDirectory(ROOT.resolve("translator")), "a bundle has no sources");
        notices = Files.readString(ROOT.resolve(NAME));
    }

    @Test
    void theyAreInTheJarAndBesideTheCommand() throws IOException {
        try (ZipFile jar = new ZipFile(Command.JAR.toFile())) {
            ZipEntry entry = jar.getEntry("META-INF/" + NAME);
            assertNotNull(entry);
            assertEquals(notices, new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
        }
        assertEquals(notices, Files.readString(Command.JAR.resolveSibling(NAME)));
    }

    @Test
    void eachLibraryThatTheBuildLooksUpHasOne() throws IOException {
        Set<String> libraries = new TreeSet<>();
        for (String folder : List.of("translator", "runtime", "jni")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                for (Path list : files.filter(file -> file.endsWith("CMakeLists.txt")).toList()) {
                    LOOKUP.matcher(Files.readString(list)).results().forEach(found -> libraries.add(found.group(1)));
                }
            }
        }
        libraries.removeAll(NOT_SHIPPED);
        assertEquals(new TreeSet<>(COPYRIGHT_HOLDERS.keySet()), libraries, "a new library needs its notice in " + NAME);
        COPYRIGHT_HOLDERS.values().forEach(holder -> assertTrue(notices.contains(holder), holder));
    }
}
