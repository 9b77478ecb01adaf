package dev.bytelift.internal.cli;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The jars of one check, numbered as they are opened. {@code java_zips.cpp} calls these methods. */
final class Jars implements Closeable {
    private final List<Opened> opened = new ArrayList<>();

    private record Opened(ZipFile zip, List<? extends ZipEntry> entries) {
    }

    /** Returns the jar's number. */
    int openFile(byte[] path) throws IOException {
        try {
            return add(new ZipFile(new File(new String(path, StandardCharsets.UTF_8))));
        } catch (InvalidPathException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    int openBytes(byte[] jar) throws IOException {
        Path copy = Files.createTempFile("bytelift", ".jar");
        try {
            return add(new ZipFile(Files.write(copy, jar).toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE));
        } catch (IOException e) {
            Files.deleteIfExists(copy);
            throw e;
        }
    }

    /** Each is UTF-8. */
    byte[][] names(int jar) {
        return opened.get(jar).entries().stream().map(entry -> entry.getName().getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
    }

    long[] sizes(int jar) {
        return opened.get(jar).entries().stream().mapToLong(ZipEntry::getSize).toArray();
    }

    byte[] read(int jar, int index) throws IOException {
        ZipEntry entry = opened.get(jar).entries().get(index);
        try (InputStream in = opened.get(jar).zip().getInputStream(entry)) {
            byte[] bytes = in.readNBytes(Math.toIntExact(entry.getSize()));
            CRC32 checksum = new CRC32();
            checksum.update(bytes);
            if (checksum.getValue() != entry.getCrc()) {
                throw new IOException("CRC error");
            }
            return bytes;
        }
    }

    @Override
    public void close() throws IOException {
        for (Opened jar : opened) {
            jar.zip().close();
        }
    }

    private int add(ZipFile zip) throws IOException {
        List<? extends ZipEntry> entries;
        try {
            entries = zip.stream().toList();
        } catch (IllegalArgumentException e) {
            zip.close();
            throw new IOException("the name or comment of an entry is not UTF-8", e);
        }
        opened.add(new Opened(zip, entries));
        return opened.size() - 1;
    }
}
