package dev.bytelift.internal.host;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The classes of one translation. The translator knows classes by name alone, whereas the JVM also tells them apart by
 * loader, so this table must stay one to one.
 */
final class ClassNames {
    private static final int POOL_OFFSET = 8;

    private final Map<String, Class<?>> classes = new LinkedHashMap<>();
    private final Map<Class<?>, String> names = new HashMap<>();
    /** The loaders of the known classes, the receiver's first. */
    private final List<ClassLoader> loaders = new ArrayList<>();
    private final List<Redefinitions.Version> versionsRead = new ArrayList<>();
    private boolean hasCustomLoader;

    /** Returns the internal name that the translator knows {@code type} by. */
    synchronized String nameOf(Class<?> type) throws Untranslatable {
        String name = names.get(type);
        if (name != null) {
            return name;
        }
        name = type.getName().replace('.', '/');
        if (type.isHidden()) {
            LambdaClass lambda = LambdaClass.of(type);
            String base = lambda == null ? name : lambda.stableName();
            name = base;
            for (int copy = 2; classes.containsKey(name); copy++) {
                name = base + "$" + copy;
            }
        } else if (classes.containsKey(name)) {
            throw ambiguous(name);
        }
        enter(name, type);
        if (type.isArray() && !type.componentType().isPrimitive()) {
            nameOf(type.componentType());
        }
        return name;
    }

    /** Returns the class called {@code name} without initialising it, or null if there is none. */
    synchronized Class<?> find(String name) {
        Class<?> type = classes.get(name);
        if (type == null) {
            type = load(name);
            if (type != null) {
                enter(name, type);
            }
        }
        return type;
    }

    Class<?> require(String name) throws Untranslatable {
        Class<?> type = find(name);
        if (type == null) {
            throw new Untranslatable("error: class " + name.replace('/', '.') + " cannot be loaded");
        }
        return type;
    }

    Class<?>[] requireAll(List<String> wanted) throws Untranslatable {
        Class<?>[] types = new Class<?>[wanted.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = require(wanted.get(i));
        }
        return types;
    }

    /** Returns -1 if {@code type} is not among {@code types}. */
    static int indexOf(Class<?>[] types, Class<?> type) {
        int index = types.length - 1;
        while (index >= 0 && types[index] != type) {
            index--;
        }
        return index;
    }

    /** Returns the class file of {@code name}, or null if there is no such class. */
    byte[] classFile(String name) throws Untranslatable {
        Class<?> type = find(name);
        if (type == null || type.isArray()) {
            return null;
        }
        LambdaClass lambda = LambdaClass.of(type);
        ClassFiles.Loaded loaded = lambda == null ? ClassFiles.of(type) : null;
        if (loaded != null) {
            noteVersion(loaded.version());
        }
        byte[] bytes = lambda == null ? loaded.bytes() : lambda.classFile(name);
        if (bytes == null) {
            throw new Untranslatable("error: the JVM does not reveal the code of " + type.getName() + "\nhelp: "
                    + (type.isHidden() ? "give the kernel a lambda or an instance of an ordinary class in its place"
                            : "an agent has changed it, and does not repeat the change; exclude it from the agent"));
        }
        return bytes;
    }

    /** Redefining a class counts for its subclasses too, so each launch need only check the lowest. */
    private void noteVersion(Redefinitions.Version version) {
        for (int i = versionsRead.size() - 1; i >= 0; i--) {
            Class<?> known = versionsRead.get(i).type();
            if (isSuperclass(version.type(), known)) {
                return;
            } else if (isSuperclass(known, version.type()) && versionsRead.get(i).isCurrent()) {
                versionsRead.remove(i);
            }
        }
        versionsRead.add(version);
    }

    private static boolean isSuperclass(Class<?> above, Class<?> below) {
        return !above.isInterface() && !below.isInterface() && above.isAssignableFrom(below);
    }

    /** Stands for the classes whose code was handed out. */
    Redefinitions.Version[] versionsRead() {
        return versionsRead.toArray(new Redefinitions.Version[0]);
    }

    synchronized List<Class<?>> all() {
        return new ArrayList<>(classes.values());
    }

    /** Checks that every known class means the same class by each name as this table does. */
    synchronized void checkUnambiguous() throws Untranslatable {
        if (!hasCustomLoader) {
            return;
        }
        for (Class<?> user : classes.values()) {
            for (String name : namesUsedBy(user)) {
                Class<?> known = classes.get(name);
                Class<?> meant = known == null ? null : loadWith(user.getClassLoader(), name);
                if (meant != null && meant != known) {
                    throw ambiguous(name);
                }
            }
        }
    }

    private void enter(String name, Class<?> type) {
        classes.put(name, type);
        names.put(type, name);
        ClassLoader loader = type.getClassLoader();
        hasCustomLoader |= !ClassFiles.isBuiltIn(loader);
        if (loader != null && !loaders.contains(loader)) {
            loaders.add(loader);
        }
    }

    private Class<?> load(String name) {
        if (hasCustomLoader && loaders.size() > 1) {
            for (Class<?> user : classes.values()) {
                Class<?> type = namesUsedBy(user).contains(name) ? loadWith(user.getClassLoader(), name) : null;
                if (type != null) {
                    return type;
                }
            }
        }
        for (ClassLoader loader : loaders) {
            Class<?> type = loadWith(loader, name);
            if (type != null) {
                return type;
            }
        }
        return loadWith(null, name);
    }

    /** Returns null if the loader has no such class. */
    static Class<?> loadWith(ClassLoader loader, String name) {
        try {
            return Class.forName(name.replace('/', '.'), false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** The classes that the code of {@code user} names. The JDK's own classes name only each other. */
    private static List<String> namesUsedBy(Class<?> user) {
        List<String> used = new ArrayList<>();
        if (user.getClassLoader() == null) {
            return used;
        }
        byte[] bytes = user.isHidden() ? NativeHost.constantPool(user) : ClassFiles.of(user).bytes();
        if (bytes != null) {
            ConstantPool pool = new ConstantPool(ByteBuffer.wrap(bytes).position(user.isHidden() ? 0 : POOL_OFFSET));
            for (int index = 1; index < pool.count(); index++) {
                if (pool.tag(index) == ConstantPool.CLASS) {
                    used.add(pool.text(pool.reference(index, 0)));
                }
            }
        }
        return used;
    }

    private static Untranslatable ambiguous(String name) {
        return new Untranslatable("error: the kernel reaches two different classes named " + name.replace('/', '.')
                + "\nhelp: give it objects from only one of their class loaders");
    }
}
