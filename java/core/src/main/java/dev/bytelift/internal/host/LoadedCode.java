package dev.bytelift.internal.host;

import dev.bytelift.internal.Log;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The bytecodes and constants that the JVM holds for a class. They lack too much to translate, but are never wrong. */
final class LoadedCode {
    private final byte[] poolBytes;
    /** By name and descriptor. */
    private final Map<String, byte[]> methods = new HashMap<>();
    private ConstantPool pool;

    private LoadedCode(byte[] poolBytes, byte[] listing) throws IOException {
        this.poolBytes = poolBytes;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(listing));
        while (in.available() > 0) {
            methods.put(in.readUTF().concat(in.readUTF()), in.readNBytes(in.readUnsignedShort()));
        }
    }

    /** Returns null if the JVM will not tell. */
    static LoadedCode of(Class<?> type) {
        byte[] listing = NativeHost.loadedMethods(type);
        if (listing == null) {
            link(type);
            listing = NativeHost.loadedMethods(type);
        }
        byte[] pool = NativeHost.constantPool(type);
        try {
            return listing == null || pool == null ? null : new LoadedCode(pool, listing);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the class file has just these methods, and each does the same. */
    boolean isIn(byte[] file) {
        try {
            return isIn(file, ClassCode.parse(file));
        } catch (RuntimeException damaged) {
            return false;
        }
    }

    private boolean isIn(byte[] file, ClassCode parsed) {
        boolean hasSamePool = file.length >= Long.BYTES + poolBytes.length
                && Arrays.equals(poolBytes, 0, poolBytes.length, file, Long.BYTES, Long.BYTES + poolBytes.length);
        for (ClassCode.Body body : parsed.methods()) {
            byte[] loaded = methods.get(parsed.pool().text(body.name()).concat(parsed.pool().text(body.descriptor())));
            if (loaded == null || !(hasSamePool && Arrays.equals(loaded, body.code()))
                    && !meaning(loaded, pool()).equals(meaning(body.code(), parsed.pool()))) {
                return false;
            }
        }
        return parsed.methods().size() == methods.size();
    }

    private ConstantPool pool() {
        if (pool == null) {
            pool = new ConstantPool(ByteBuffer.wrap(poolBytes));
        }
        return pool;
    }

    /** Redefining a class renumbers its constants, which can widen instructions and so move the others. */
    private static List<Object> meaning(byte[] code, ConstantPool constants) {
        int[] numbers = new int[code.length];
        int count = 0;
        for (Instructions each = new Instructions(code); each.next();) {
            numbers[each.start()] = count++;
        }
        List<Object> meaning = new ArrayList<>();
        for (Instructions each = new Instructions(code); each.next();) {
            meaning.add(each.opcode() == Instructions.LDC_W ? Instructions.LDC : each.opcode());
            meaning.add(each.poolIndex() == 0 ? List.of() : constants.meaning(each.poolIndex()));
            meaning.add(each.numbers());
            for (int target : each.targets()) {
                meaning.add(numbers[target]);
            }
        }
        return meaning;
    }

    /** Asking for fields links a class without initialising it. */
    private static void link(Class<?> type) {
        try {
            type.getFields();
        } catch (LinkageError e) {
            Log.debug("while linking " + type.getName() + ": " + e);
        }
    }
}
