package dev.bytelift.internal.host;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the static reference fields that the instance methods of a class may read, through any chain of calls. It errs
 * towards too many: methods are told apart by name alone, and every byte of code is taken for an opcode.
 */
public final class StaticReads {
    private static final int MOST_METHODS = 20_000;
    private static final int FIELD = 9;
    private static final int METHOD_HANDLE = 15;
    private static final int GET_STATIC = 0xb2;
    private static final int INVOKE_VIRTUAL = 0xb6;
    private static final int INVOKE_INTERFACE = 0xb9;
    private static final int INVOKE_DYNAMIC = 0xba;
    private static final int NEW = 0xbb;
    /** Stands for all instance methods, since the JDK may call any of them back. */
    private static final String ANY = "*";
    private static final ClassValue<Optional<List<Field>>> READS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            return new StaticReads().search(type);
        }
    };

    private record Methods(Class<?> owner, String name) {
    }

    private final Set<Methods> seen = new HashSet<>();
    private final Deque<Methods> pending = new ArrayDeque<>();
    private final Set<Field> fields = new HashSet<>();

    private StaticReads() {
    }

    /** Empty if some of the code cannot be read, or there is too much of it. It initialises no class. */
    public static Optional<List<Field>> of(Class<?> type) {
        return READS.get(type);
    }

    private Optional<List<Field>> search(Class<?> type) {
        add(type, ANY);
        while (!pending.isEmpty()) {
            if (seen.size() > MOST_METHODS || !scan(pending.pop())) {
                return Optional.empty();
            }
        }
        return Optional.of(List.copyOf(fields));
    }

    /** Neither the JDK's static fields nor Bytelift's own are a way to the user's arrays. */
    private static boolean isUsers(Class<?> type) {
        return type != null && !type.isArray() && type.getClassLoader() != null
                && type.getClassLoader() != ClassLoader.getPlatformClassLoader()
                && !type.getPackageName().equals("dev.bytelift")
                && !type.getPackageName().startsWith("dev.bytelift.internal");
    }

    private void add(Class<?> owner, String name) {
        if (isUsers(owner) && seen.add(new Methods(owner, name))) {
            pending.push(new Methods(owner, name));
            add(owner.getSuperclass(), name);
            for (Class<?> parent : owner.getInterfaces()) {
                add(parent, name);
            }
        }
    }

    private boolean scan(Methods methods) {
        Class<?> owner = methods.owner();
        byte[] file = owner.isHidden() ? NativeHost.constantPool(owner) : ClassFiles.of(owner);
        if (file == null) {
            return false;
        }
        ByteBuffer bytes = ByteBuffer.wrap(file).position(owner.isHidden() ? 0 : Long.BYTES);
        ConstantPool pool = new ConstantPool(bytes);
        if (owner.isHidden()) {
            // A lambda's class mentions little besides its body.
            for (int index = 1; index < pool.count(); index++) {
                follow(owner, pool, index);
            }
            return true;
        }
        skip(bytes, 3 * Short.BYTES);
        skip(bytes, bytes.getChar() * Short.BYTES);
        scanMembers(owner, pool, bytes, "");
        scanMembers(owner, pool, bytes, methods.name());
        return true;
    }

    /** Reads a table of fields or methods, and scans the code of those with the wanted name. */
    private void scanMembers(Class<?> owner, ConstantPool pool, ByteBuffer bytes, String wanted) {
        for (int members = bytes.getChar(); members > 0; members--) {
            boolean isStatic = Modifier.isStatic(bytes.getChar());
            boolean isWanted = pool.text(bytes.getChar()).equals(wanted) || wanted.equals(ANY) && !isStatic;
            skip(bytes, Short.BYTES);
            for (int attributes = bytes.getChar(); attributes > 0; attributes--) {
                boolean isCode = pool.text(bytes.getChar()).equals("Code");
                int length = bytes.getInt();
                if (isWanted && isCode) {
                    int lengthAt = bytes.position() + 2 * Short.BYTES;
                    scanCode(owner, pool, bytes.slice(lengthAt + Integer.BYTES, bytes.getInt(lengthAt)));
                }
                skip(bytes, length);
            }
        }
    }

    private void scanCode(Class<?> owner, ConstantPool pool, ByteBuffer code) {
        for (int at = 0; at + Short.BYTES < code.limit(); at++) {
            int opcode = Byte.toUnsignedInt(code.get(at));
            int index = code.getChar(at + 1);
            if (index >= pool.count()) {
                continue;
            }
            if (opcode == GET_STATIC || opcode >= INVOKE_VIRTUAL && opcode <= INVOKE_INTERFACE) {
                follow(owner, pool, index);
            } else if (opcode == NEW && pool.tag(index) == ConstantPool.CLASS) {
                add(load(owner, pool, index), ANY);
            } else if (opcode == INVOKE_DYNAMIC) {
                followHandles(owner, pool);
            }
        }
    }

    private void followHandles(Class<?> owner, ConstantPool pool) {
        for (int index = 1; index < pool.count(); index++) {
            if (pool.tag(index) == METHOD_HANDLE) {
                follow(owner, pool, pool.handleTarget(index));
            }
        }
    }

    /** Does nothing unless the entry names a field or a method. */
    private void follow(Class<?> owner, ConstantPool pool, int index) {
        int tag = pool.tag(index);
        if (tag != FIELD && tag != ConstantPool.METHOD && tag != ConstantPool.INTERFACE_METHOD) {
            return;
        }
        Class<?> target = load(owner, pool, pool.reference(index, 0));
        String name = pool.text(pool.reference(pool.reference(index, 1), 0));
        add(target, "<clinit>");
        if (tag == FIELD) {
            addField(target, name);
        } else {
            add(target, name.equals("<init>") ? ANY : name);
        }
    }

    private void addField(Class<?> owner, String name) {
        if (!isUsers(owner)) {
            return;
        }
        for (Field field : owner.getDeclaredFields()) {
            if (field.getName().equals(name) && Modifier.isStatic(field.getModifiers())
                    && !field.getType().isPrimitive()) {
                NativeHost.open(field);
                fields.add(field);
            }
        }
        addField(owner.getSuperclass(), name);
        for (Class<?> parent : owner.getInterfaces()) {
            addField(parent, name);
        }
    }

    /** Null for a class that cannot be loaded, whose code therefore cannot run. */
    private static Class<?> load(Class<?> user, ConstantPool pool, int index) {
        try {
            return Class.forName(pool.text(pool.reference(index, 0)).replace('/', '.'), false, user.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    private static void skip(ByteBuffer bytes, int count) {
        bytes.position(bytes.position() + count);
    }
}
