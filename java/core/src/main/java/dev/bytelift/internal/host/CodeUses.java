package dev.bytelift.internal.host;

import dev.bytelift.internal.Loaders;
import dev.bytelift.internal.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the methods of one name in one class use directly. The JDK's and Bytelift's own classes are left out, since
 * their code names nothing of the user's.
 */
final class CodeUses {
    /** Stands for all instance methods. */
    static final String ANY = "*";

    private static final PerClass<Analysed> CLASSES = new PerClass<>() {
        @Override
        protected Analysed compute(Class<?> type) {
            return new Analysed(ClassFiles.forAnalysis(type));
        }
    };
    private static final Set<String> LIBRARY = Set.of("dev.bytelift", "com.aparapi", "com.aparapi.device");

    final Set<Field> reads = new HashSet<>();
    final Set<Field> writes = new HashSet<>();
    final List<Call> calls = new ArrayList<>();
    /** The names of the methods that are chosen by the receiver's class. */
    final Set<String> virtualCalls = new HashSet<>();
    final Set<Class<?>> instantiated = new HashSet<>();
    boolean usesReflection;

    private final Class<?> owner;
    private final ClassCode code;

    record Call(Class<?> owner, String name) {
        /** A record's own would spend tens of milliseconds linking. */
        @Override
        public boolean equals(Object other) {
            return other instanceof Call call && owner == call.owner && name.equals(call.name);
        }

        @Override
        public int hashCode() {
            return owner.hashCode() ^ name.hashCode();
        }
    }

    private static final class Analysed {
        final byte[] file;
        final Map<String, CodeUses> byName = new ConcurrentHashMap<>();
        private ClassCode code;

        Analysed(byte[] file) {
            this.file = file;
        }

        synchronized ClassCode code() {
            code = code == null ? ClassCode.parse(file) : code;
            return code;
        }
    }

    private CodeUses(Class<?> owner, ClassCode code) {
        this.owner = owner;
        this.code = code;
    }

    static boolean isUsers(Class<?> type) {
        if (type == null || type.isArray() || Loaders.isJdks(type)) {
            return false;
        }
        String name = type.getPackageName();
        return !LIBRARY.contains(name) && !name.startsWith("dev.bytelift.internal")
                && !name.startsWith("com.aparapi.internal");
    }

    /** Returns null if the code cannot be read. It initialises no class. */
    static CodeUses of(Class<?> type, String name) {
        int lambdaMark = type.isHidden() ? type.getName().indexOf("$$Lambda") : -1;
        Class<?> owner = lambdaMark < 0 ? type
                : ClassNames.loadWith(type.getClassLoader(), type.getName().substring(0, lambdaMark));
        Analysed analysed = owner == null ? null : current(owner);
        if (analysed == null || analysed.file == null) {
            return null;
        }
        String key = lambdaMark < 0 ? name : type.getName();
        CodeUses uses = analysed.byName.get(key);
        try {
            if (uses == null) {
                uses = new CodeUses(owner, analysed.code());
                if (lambdaMark < 0) {
                    uses.scanMethods(name);
                } else if (!uses.scanLambdasLike(type)) {
                    return null;
                }
                analysed.byName.put(key, uses);
            }
            return uses;
        } catch (RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    private static Analysed current(Class<?> type) {
        if (CLASSES.get(type).file != ClassFiles.forAnalysis(type)) {
            CLASSES.remove(type);
        }
        return CLASSES.get(type);
    }

    private void scanMethods(String name) {
        for (ClassCode.Body body : code.methods()) {
            if (name.equals(ANY) ? !body.isStatic() : code.pool().text(body.name()).equals(name)) {
                for (Instructions each = new Instructions(body.code()); each.next();) {
                    scan(each.opcode(), each.poolIndex());
                }
            }
        }
    }

    /** A lambda's class has no file, so every place in its host that makes such a lambda stands for it. */
    private boolean scanLambdasLike(Class<?> lambda) {
        StringBuilder captures = new StringBuilder("(");
        for (Field field : lambda.getDeclaredFields()) {
            captures.append(Modifier.isStatic(field.getModifiers()) ? "" : field.getType().descriptorString());
        }
        String factory = captures.append(')').append(lambda.getInterfaces()[0].descriptorString()).toString();
        ConstantPool pool = code.pool();
        boolean isFound = false;
        for (int index = 1; index < pool.count(); index++) {
            if (pool.tag(index) == ConstantPool.INVOKE_DYNAMIC
                    && pool.text(pool.reference(pool.reference(index, 1), 1)).equals(factory)) {
                scan(Instructions.INVOKE_DYNAMIC, index);
                isFound = true;
            }
        }
        return isFound;
    }

    private void scan(int opcode, int index) {
        ConstantPool pool = code.pool();
        if (opcode == Instructions.INVOKE_DYNAMIC) {
            for (int argument : code.bootstrapArguments().get(pool.reference(index, 0))) {
                if (pool.tag(argument) == ConstantPool.METHOD_HANDLE) {
                    int member = pool.handleTarget(argument);
                    scan(pool.tag(member) == ConstantPool.FIELD ? Instructions.GET_FIELD : Instructions.INVOKE_VIRTUAL,
                            member);
                }
            }
        } else if (opcode >= Instructions.GET_STATIC && opcode <= Instructions.INVOKE_INTERFACE) {
            String className = pool.text(pool.reference(pool.reference(index, 0), 0));
            String name = pool.text(pool.reference(pool.reference(index, 1), 0));
            usesReflection |= className.startsWith("java/lang/reflect/") || className.startsWith("java/lang/invoke/");
            // A class that cannot be loaded has no code that can run.
            Class<?> target = className.startsWith("java/") ? null
                    : ClassNames.loadWith(owner.getClassLoader(), className);
            useMember(opcode, isUsers(target) ? target : null, name);
        }
    }

    private void useMember(int opcode, Class<?> target, String name) {
        if (opcode == Instructions.INVOKE_VIRTUAL || opcode == Instructions.INVOKE_INTERFACE) {
            virtualCalls.add(name);
        }
        if (target == null) {
            return;
        }
        calls.add(new Call(target, "<clinit>"));
        if (opcode >= Instructions.INVOKE_VIRTUAL) {
            calls.add(new Call(target, name));
            if (name.equals("<init>")) {
                instantiated.add(target);
            }
        } else {
            boolean isRead = opcode == Instructions.GET_STATIC || opcode == Instructions.GET_FIELD;
            addField(target, name, isRead ? reads : writes);
        }
    }

    private static void addField(Class<?> type, String name, Set<Field> fields) {
        if (!isUsers(type)) {
            return;
        }
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(name)) {
                fields.add(field);
                return;
            }
        }
        addField(type.getSuperclass(), name, fields);
        for (Class<?> parent : type.getInterfaces()) {
            addField(parent, name, fields);
        }
    }
}
