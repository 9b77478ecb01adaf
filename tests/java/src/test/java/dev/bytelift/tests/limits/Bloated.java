package dev.bytelift.tests.limits;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Files that would take far more memory or time than their size suggests, or are just too large. */
enum Bloated {
    LARGE_CLASS("Large.class", "too large for a class file") {
        @Override
        void write(Path file) throws IOException {
            writeHole(file, 65L << 20);
        }
    },
    LARGE_JAR("large.jar", "at most 2 GiB") {
        @Override
        void write(Path file) throws IOException {
            writeHole(file, 3L << 30);
        }
    },
    LARGE_MEMBER("member.jar", "too large for a class file") {
        @Override
        void write(Path file) throws IOException {
            writeJarThatClaims(file, 1, 1 << 30);
        }
    },
    MANY_LARGE_MEMBERS("members.jar", "unpack to more than 2 GiB") {
        @Override
        void write(Path file) throws IOException {
            writeJarThatClaims(file, 100, 60 << 20);
        }
    },
    /** Half a megabyte in which every field has the same long name: eight gigabytes, were they all copied. */
    SHARED_NAMES("Shared.class", "too large") {
        @Override
        void write(Path file) throws IOException {
            try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
                writeWords(out, 0xCAFE, 0xBABE, 0, 52, 3);
                out.write(1);
                out.writeUTF("n".repeat(65_535));
                out.write(7);
                writeWords(out, 1, 0x21, 2, 0, 0, 65_535);
                ByteBuffer fields = ByteBuffer.allocate(65_535 * 8 + 4);
                while (fields.remaining() > 4) {
                    fields.putLong(0x0000_0001_0001_0000L);
                }
                out.write(fields.array());
            }
        }
    };

    private static final int DIRECTORY_ENTRY = 0x02014b50;
    private static final int SIZE_IN_ENTRY = 24;

    final String fileName;
    final String reason;

    Bloated(String fileName, String reason) {
        this.fileName = fileName;
        this.reason = reason;
    }

    abstract void write(Path file) throws IOException;

    private static void writeWords(DataOutputStream out, int... words) throws IOException {
        for (int word : words) {
            out.writeShort(word);
        }
    }

    private static void writeHole(Path file, long length) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(length);
        }
    }

    private static void writeJarThatClaims(Path file, int members, int size) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (int member = 0; member < members; member++) {
                zip.putNextEntry(new ZipEntry("Member" + member + ".class"));
            }
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0; at + SIZE_IN_ENTRY + Integer.BYTES <= bytes.limit(); at++) {
            if (bytes.getInt(at) == DIRECTORY_ENTRY) {
                bytes.putInt(at + SIZE_IN_ENTRY, size);
            }
        }
        Files.write(file, bytes.array());
    }
}
