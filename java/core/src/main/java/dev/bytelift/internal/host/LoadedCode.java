package dev.bytelift.internal.host;

import dev.bytelift.internal.Log;
import dev.bytelift.internal.Mirrors;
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

    @Mirrors("LoadedMethod")
    record Method(String name, String descriptor, byte[] code) {
    }

    private LoadedCode(byte[] poolBytes, List<Method> loaded) {
        this.poolBytes = poolBytes;
        for (Method method : loaded) {
            methods.put(method.name().concat(method.descriptor()), method.code());
        }
    }

    /** Returns null if the JVM will not tell. */
    static LoadedCode of(Class<?> type) {
        List<Method> loaded = NativeHost.loadedMethods(type);
        if (loaded == null) {
            link(type);
            loaded = NativeHost.loadedMethods(type);
        }
        byte[] pool = NativeHost.constantPool(type);
        return loaded == null || pool == null ? null : new LoadedCode(pool, loaded);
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
