package dev.bytelift.internal;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Loads a library from a stream. Each copy gets a private folder, safe from other users and class loaders. */
final class LibraryCopy {
    private static final String PREFIX = "bytelift-library";
    /** A younger copy may be one that another JVM is about to load. */
    private static final long SETTLED_MILLIS = 60_000;

    private LibraryCopy() {
    }

    static void load(InputStream packed, String file) throws IOException {
        Path folder = Files.createTempDirectory(PREFIX).toAbsolutePath();
        try {
            Files.copy(packed, folder.resolve(file));
            System.load(folder.resolve(file).toString());
        } finally {
            remove(folder.toFile(), file);
        }
        if (OperatingSystem.CURRENT == OperatingSystem.WINDOWS) {
            removeEarlierCopies(folder.getParent().toFile(), file);
        }
    }

    /** Windows refuses to delete a library that is loaded, so a later process does. Those still in use stay. */
    private static void removeEarlierCopies(File parent, String file) {
        String[] names = parent.list();
        for (String name : names == null ? new String[0] : names) {
            File folder = new File(parent, name);
            if (name.startsWith(PREFIX) && System.currentTimeMillis() - folder.lastModified() > SETTLED_MILLIS
                    && isPlainFolder(folder.toPath())) {
                remove(folder, file);
            }
        }
    }

    /** Neither a link nor a junction, which could lead to someone's own copy. */
    private static boolean isPlainFolder(Path folder) {
        try {
            BasicFileAttributes kind =
                    Files.readAttributes(folder, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            return kind.isDirectory() && !kind.isOther();
        } catch (IOException gone) {
            return false;
        }
    }

    private static void remove(File folder, String file) {
        new File(folder, file).delete();
        folder.delete();
    }
}
