package dev.bytelift.internal.host;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;

/** An index over a constant pool that the JVM has already accepted. */
final class ConstantPool {
    static final int UTF8 = 1;
    static final int CLASS = 7;
    static final int FIELD = 9;
    static final int METHOD = 10;
    static final int INTERFACE_METHOD = 11;
    static final int METHOD_HANDLE = 15;
    static final int INVOKE_DYNAMIC = 18;

    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int DYNAMIC = 17;
    /** By tag, the bytes that follow it. Text has more. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private final ByteBuffer bytes;
    private final int[] offsets;
    private final String[] texts;

    /** Reads the pool at the position of {@code bytes}, which it leaves behind the pool. */
    ConstantPool(ByteBuffer bytes) {
        this.bytes = bytes;
        offsets = new int[bytes.getChar()];
        texts = new String[offsets.length];
        int index = 1;
        while (index < offsets.length) {
            offsets[index] = bytes.position();
            int tag = bytes.get();
            int textLength = tag == UTF8 ? bytes.getChar(bytes.position()) : 0;
            bytes.position(bytes.position() + SIZES[tag] + textLength);
            index += tag == LONG || tag == DOUBLE ? 2 : 1;
        }
    }

    /** Returns the text entry at {@code index}. */
    String text(int index) {
        String text = texts[index];
        if (text == null) {
            text = decode(index);
            texts[index] = text;
        }
        return text;
    }

    /** The entry with its indices resolved, to compare with one of another pool. Bootstrap methods are left out. */
    List<Object> meaning(int index) {
        int tag = tag(index);
        int start = offsets[index] + 1;
        if (tag == UTF8) {
            return List.of(text(index));
        } else if (tag <= DOUBLE) {
            return List.of(tag, tag < LONG ? bytes.getInt(start) : bytes.getLong(start));
        } else if (tag == METHOD_HANDLE) {
            return List.of(tag, bytes.get(start), meaning(handleTarget(index)));
        } else if (tag == DYNAMIC || tag == INVOKE_DYNAMIC) {
            return List.of(tag, meaning(reference(index, 1)));
        }
        List<Object> first = meaning(reference(index, 0));
        return SIZES[tag] == Short.BYTES ? List.of(tag, first) : List.of(tag, first, meaning(reference(index, 1)));
    }

    private String decode(int index) {
        int start = offsets[index] + 1;
        try {
            return new DataInputStream(new ByteArrayInputStream(bytes.array(), start, bytes.limit() - start)).readUTF();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int count() {
        return offsets.length;
    }

    /** Returns 0 for an index that holds no entry. */
    int tag(int index) {
        return offsets[index] == 0 ? 0 : bytes.get(offsets[index]);
    }

    /** Returns the index in the entry's first or second 16-bit field. */
    int reference(int index, int field) {
        return bytes.getChar(offsets[index] + 1 + 2 * field);
    }

    /** Returns the index of the member that a method handle entry names. */
    int handleTarget(int index) {
        return bytes.getChar(offsets[index] + 2);
    }

    /** The class, the name and the descriptor of a member. */
    List<String> member(int index) {
        int nameAndType = reference(index, 1);
        return List.of(text(reference(reference(index, 0), 0)), text(reference(nameAndType, 0)),
                text(reference(nameAndType, 1)));
    }

    void renameClass(int index, int textIndex) {
        bytes.putChar(offsets[index] + 1, (char) textIndex);
    }
}
