package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertContains;
import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Settings;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The files that Bytelift makes follow the habits of each system. */
@Tag("once")
class OperatingSystemTest {
    private static final boolean IS_WINDOWS = OS.WINDOWS.isCurrentOs();
    /** No code page of Windows has both of these letters. Elsewhere the locale may have neither. */
    private static final String CACHE = IS_WINDOWS ? "\u0416\u0e01" : "cache";

    @TempDir
    private Path folder;

    static final class CachePlace {
        public static void main(String[] arguments) {
            System.out.print(Settings.cache());
        }
    }

    @Test
    void falseTurnsTheCacheOffAndNamesNoFolder() {
        assertEquals("null", new ChildJvm(CachePlace.class).with("-Dbytelift.cache=false").run());
    }

    @Test
    void theCacheLiesWhereTheSystemKeepsSuchThings() {
        String variable = IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME";
        String usual = IS_WINDOWS ? "AppData/Local" : OS.MAC.isCurrentOs() ? "Library/Caches" : ".cache";
        ChildJvm child = new ChildJvm(CachePlace.class).with("-Dbytelift.cache=", "-Duser.home=" + folder);
        assertEquals(folder.resolve(usual + "/bytelift").toString(), child.env(variable, "relative").run());
        assertEquals(folder.resolve("bytelift").toString(), child.env(variable, folder.toString()).run());
    }

    static final class Launch {
        public static void main(String[] arguments) {
            System.setProperty("bytelift.cache", Path.of(arguments[0], CACHE).toString());
            Increment kernel = new Increment(new int[1000]);
            kernel.execute(1000);
            assertFilled(1, kernel.data);
        }
    }

    @Test
    void aCachedProgramIsTrustedOnlyWhileNobodyElseCanWriteIt() throws IOException {
        ChildJvm child = new ChildJvm(Launch.class).with("-Dbytelift.log=debug");
        assertContains(child.run(folder.toString()), "compiling");
        assertContains(child.run(folder.toString()), "from the cache");
        try (Stream<Path> entries = Files.list(folder.resolve(CACHE))) {
            for (Path entry : entries.toList()) {
                letEveryoneWrite(entry);
            }
        }
        String output = child.run(folder.toString());
        assertFalse(output.contains("from the cache"), output);
    }

    private static void letEveryoneWrite(Path file) throws IOException {
        if (!IS_WINDOWS) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
            return;
        }
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        List<AclEntry> rules = new ArrayList<>(access.getAcl());
        rules.add(AclEntry.newBuilder().setType(AclEntryType.ALLOW).setPermissions(AclEntryPermission.values())
                .setPrincipal(file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("Everyone"))
                .build());
        access.setAcl(rules);
    }

    static final class Load {
        public static void main(String[] arguments) {
            assertTrue(NativeLibrary.isAvailable());
        }
    }

    @Test
    @EnabledOnOs(OS.WINDOWS)
    void aLaterProcessRemovesTheLibraryThatAnEarlierOneHadToLeave() throws IOException {
        ChildJvm child = new ChildJvm(Load.class).with("-Djava.io.tmpdir=" + folder);
        child.run();
        Path first = copies().get(0);
        child.run();
        assertEquals(2, copies().size(), "a young copy may be about to be loaded");
        Files.setLastModifiedTime(first, FileTime.fromMillis(System.currentTimeMillis() - 3_600_000));
        child.run();
        assertFalse(Files.exists(first));
    }

    private List<Path> copies() throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.toList();
        }
    }
}
