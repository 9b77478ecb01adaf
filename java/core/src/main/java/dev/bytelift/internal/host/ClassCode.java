package dev.bytelift.internal.host;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The methods of a class file that have code, and its bootstrap methods. A damaged file gives a RuntimeException. */
record ClassCode(ConstantPool pool, List<Body> methods, List<int[]> bootstrapArguments, String sourceFile) {
    /** The name and the descriptor are indices into the pool. */
    record Body(int name, int descriptor, boolean isStatic, byte[] code, ByteBuffer lineTable) {
        /** The source line of the instruction at {@code offset}, or 0 if the file does not say. */
        int lineAt(int offset) {
            int line = 0;
            int best = -1;
            for (int at = Short.BYTES; lineTable != null && at < lineTable.limit(); at += 2 * Short.BYTES) {
                if (lineTable.getChar(at) <= offset && lineTable.getChar(at) > best) {
                    best = lineTable.getChar(at);
                    line = lineTable.getChar(at + Short.BYTES);
                }
            }
            return line;
        }
    }

    static ClassCode parse(byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file).position(Long.BYTES);
        ClassCode parsed = new ClassCode(new ConstantPool(bytes), new ArrayList<>(), new ArrayList<>(), null);
        skip(bytes, 3 * Short.BYTES);
        skip(bytes, bytes.getChar() * Short.BYTES);
        parsed.readMembers(bytes);
        parsed.readMembers(bytes);
        ByteBuffer source = parsed.attribute(bytes.duplicate(), "SourceFile");
        ByteBuffer table = parsed.attribute(bytes, "BootstrapMethods");
        for (int left = table == null ? 0 : table.getChar(); left > 0; left--) {
            skip(table, Short.BYTES);
            int[] arguments = new int[table.getChar()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = table.getChar();
            }
            parsed.bootstrapArguments.add(arguments);
        }
        return new ClassCode(parsed.pool, parsed.methods, parsed.bootstrapArguments,
                source == null ? null : parsed.pool.text(source.getChar()));
    }

    private void readMembers(ByteBuffer bytes) {
        for (int left = bytes.getChar(); left > 0; left--) {
            boolean isStatic = Modifier.isStatic(bytes.getChar());
            int name = bytes.getChar();
            int descriptor = bytes.getChar();
            ByteBuffer attribute = attribute(bytes, "Code");
            if (attribute != null) {
                skip(attribute, 2 * Short.BYTES);
                byte[] code = new byte[attribute.getInt()];
                attribute.get(code);
                skip(attribute, attribute.getChar() * 4 * Short.BYTES);
                methods.add(new Body(name, descriptor, isStatic, code, attribute(attribute, "LineNumberTable")));
            }
        }
    }

    /** Reads a table of attributes, and returns the wanted one or null. */
    private ByteBuffer attribute(ByteBuffer bytes, String wanted) {
        ByteBuffer found = null;
        for (int left = bytes.getChar(); left > 0; left--) {
            boolean isWanted = pool.text(bytes.getChar()).equals(wanted);
            int length = bytes.getInt();
            found = isWanted ? bytes.slice(bytes.position(), length) : found;
            skip(bytes, length);
        }
        return found;
    }

    private static void skip(ByteBuffer bytes, int count) {
        bytes.position(bytes.position() + count);
    }
}
