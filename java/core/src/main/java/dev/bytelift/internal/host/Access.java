package dev.bytelift.internal.host;

import dev.bytelift.internal.Loaders;
import dev.bytelift.internal.Members;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.host.KernelInterface.Input;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;

/** The last step of a host path, resolved against the JVM's classes. */
final class Access {
    private final HostPath.Kind kind;
    private final Access parent;
    private final int id;
    private final String name;
    private final Class<?> owner;
    /** At most one of these two is set. Neither is for a String's characters or a literal. */
    private final Field field;
    private final Method method;
    /** Null for a reference. */
    private final Primitive primitive;
    /** Null unless the step is to one element of an array. */
    private final Index index;

    /** The int at {@code input}, or 0 without one, times the scale, plus the offset. */
    record Index(Access input, int scale, int offset) {
    }

    /** Resolves the path that follows {@code earlier}. A static member's class is initialised. */
    Access(HostPath path, Access[] earlier, int id, ClassNames classes) throws Untranslatable {
        this.id = id;
        kind = path.kind();
        parent = path.parent() < 0 ? null : earlier[path.parent()];
        name = path.name();
        index = kind == HostPath.Kind.INDEXED ? parseIndex(name.split(" "), earlier) : null;
        boolean isMember = kind == HostPath.Kind.STATIC || kind == HostPath.Kind.FIELD
                || kind == HostPath.Kind.ANY_FIELD;
        owner = isMember ? classes.require(path.owner()) : null;
        boolean isLiteral = kind == HostPath.Kind.STATIC && (name.equals("class") || name.startsWith("\""));
        if (kind == HostPath.Kind.STATIC && !isLiteral) {
            Initialisers.run(owner);
        }
        boolean isCall = isMember && path.descriptor().startsWith("()");
        boolean isCharacters = owner == String.class && name.equals("chars");
        method = isCall ? staticMethod(owner, name) : null;
        field = isMember && !isCall && !isCharacters && !isLiteral ? field(owner, name) : null;
        if (field != null) {
            primitive = Primitive.of(field.getType());
        } else {
            primitive = method == null ? null : Primitive.of(method.getReturnType());
        }
    }

    private static Index parseIndex(String[] numbers, Access[] earlier) {
        int input = Integer.parseInt(numbers[0]);
        return new Index(input < 0 ? null : earlier[input], Integer.parseInt(numbers[1]), Integer.parseInt(numbers[2]));
    }

    static Field field(Class<?> owner, String name) throws Untranslatable {
        try {
            return Members.open(owner.getDeclaredField(name));
        } catch (NoSuchFieldException | LinkageError e) {
            throw new Untranslatable("error: the field " + owner.getName() + "." + name + " cannot be read: " + e);
        }
    }

    private static Method staticMethod(Class<?> owner, String name) throws Untranslatable {
        try {
            return Members.open(owner.getDeclaredMethod(name));
        } catch (NoSuchMethodException | LinkageError e) {
            throw new Untranslatable("error: the method " + owner.getName() + "." + name + " cannot be called: " + e);
        }
    }

    HostPath.Kind kind() {
        return kind;
    }

    int id() {
        return id;
    }

    Access parent() {
        return parent;
    }

    Field field() {
        return field;
    }

    Primitive primitive() {
        return primitive;
    }

    Index index() {
        return index;
    }

    boolean inHeap() {
        return kind.compareTo(HostPath.Kind.POOLED) >= 0 && index == null;
    }

    /** Whether the step leads to an array inside one of the JDK's objects, which the program cannot name. */
    boolean isHiddenArray() {
        return field != null && field.getType().isArray() && Loaders.isJdks(owner);
    }

    boolean isAtomicArray() {
        return owner == AtomicIntegerArray.class || owner == AtomicLongArray.class;
    }

    /** Whether each reading may give a new object. */
    boolean isComputed() {
        return owner != null && field == null;
    }

    boolean isFinal() {
        return field != null && Modifier.isFinal(field.getModifiers());
    }

    boolean isStaticFinal() {
        return kind == HostPath.Kind.STATIC && (field == null || Modifier.isFinal(field.getModifiers()));
    }

    boolean appliesTo(Object holder) {
        return kind == HostPath.Kind.STATIC || owner.isInstance(holder);
    }

    boolean names(Class<?> declaringClass, String member) {
        return owner == declaringClass && name.equals(member);
    }

    /** Reads the member of {@code holder}, which this step applies to. */
    Object object(Object holder) throws ReflectiveOperationException {
        if (field != null) {
            return field.get(holder);
        }
        if (method != null) {
            return method.invoke(null);
        }
        if (kind == HostPath.Kind.STATIC) {
            return name.equals("class") ? owner : name.substring(1).intern();
        }
        return ((String) holder).toCharArray();
    }

    long bits(Object holder) throws ReflectiveOperationException {
        return field == null ? Primitive.unbox(object(holder)) : primitive.read(field, holder);
    }

    /** Identifies the path across translations, which number their paths differently. */
    String key() {
        StringBuilder key = new StringBuilder(parent == null ? "" : parent.key()).append(';').append(kind.ordinal());
        if (index != null) {
            key.append(index.input() == null ? "" : index.input().key()).append('*').append(index.scale()).append('+')
                    .append(index.offset());
        }
        return owner == null ? key.toString() : key.append(owner.getName()).append('.').append(name).toString();
    }

    /** Identifies an input at this path across translations. */
    String key(Input input) {
        return new StringBuilder(key()).append(';').append(input.kind().ordinal()).append(input.dimension()).toString();
    }
}
