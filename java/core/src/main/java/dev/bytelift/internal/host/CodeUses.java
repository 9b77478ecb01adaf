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
    /** The descriptors of the primitive arrays. */
    static final List<String> ARRAYS = List.of("[I", "[J", "[F", "[D", "[B", "[C", "[S", "[Z");

    private static final int STORE_INT = 79;
    /** What the eight instructions from that one on store into. */
    private static final List<List<String>> STORES = List.of(List.of("[I"), List.of("[J"), List.of("[F"),
            List.of("[D"), List.of(), List.of("[B", "[Z"), List.of("[C"), List.of("[S"));
    /** Classes whose methods may write an array that they take as an Object, or that they hold. */
    private static final List<String> UNTYPED_WRITERS =
            List.of("java/lang/System", "java/lang/foreign/", "java/nio/", "sun/", "jdk/");
    private static final List<String> LAUNCHERS = List.of("dev/bytelift/Parallel", "dev/bytelift/Matrices",
            "dev/bytelift/DeviceScope", "dev/bytelift/DeviceRandom");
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
    /** The descriptors of the arrays that it may write. */
    final Set<String> storedArrays = new HashSet<>();
    boolean usesReflection;
    boolean launches;
    boolean usesThreads;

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
        boolean isLambda = LambdaClass.isLambda(type);
        Class<?> owner = isLambda ? LambdaClass.hostOf(type) : type;
        Analysed analysed = owner == null ? null : current(owner);
        if (analysed == null || analysed.file == null) {
            return null;
        }
        String key = isLambda ? type.getName() : name;
        CodeUses uses = analysed.byName.get(key);
        try {
            if (uses == null) {
                uses = new CodeUses(owner, analysed.code());
                if (!isLambda) {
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

    /** Returns null if the class is null, or its code cannot be read. */
    static ClassCode codeOf(Class<?> type) {
        Analysed analysed = type == null ? null : current(type);
        return analysed == null || analysed.file == null ? null : analysed.code();
    }

    private static Analysed current(Class<?> type) {
        if (CLASSES.get(type).file != ClassFiles.forAnalysis(type)) {
            CLASSES.remove(type);
        }
        return CLASSES.get(type);
    }

    private void scanMethods(String name) {
        for (ClassCode.Body body : code.methods()) {
            if (code.pool().text(body.name()).equals(name)) {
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
            if (opcode >= Instructions.INVOKE_VIRTUAL) {
                noteCall(className, name, isUsers(target) ? "" : pool.member(index).get(2));
            }
        } else if (opcode >= STORE_INT && opcode < STORE_INT + STORES.size()) {
            storedArrays.addAll(STORES.get(opcode - STORE_INT));
        }
    }

    /** {@code descriptor} is empty for code that is scanned in turn. */
    private void noteCall(String className, String name, String descriptor) {
        boolean isLauncher = LAUNCHERS.contains(className) || name.equals("execute") || name.equals("executeAsync");
        launches |= isLauncher;
        usesThreads |= className.equals("java/lang/Thread") || name.startsWith("parallel")
                || className.startsWith("java/util/concurrent/") && !className.contains("/atomic/");
        boolean writesAny = isLauncher;
        for (String writer : UNTYPED_WRITERS) {
            writesAny |= className.startsWith(writer) && (descriptor.contains("Object;") || name.startsWith("put")
                    || name.startsWith("set") || name.startsWith("copy") || name.startsWith("fill"));
        }
        for (String array : ARRAYS) {
            if (writesAny || descriptor.contains(array)) {
                storedArrays.add(array);
            }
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
