package dev.bytelift.internal.host;

import dev.bytelift.internal.Members;
import dev.bytelift.internal.host.KernelInterface.Frame;
import dev.bytelift.internal.host.KernelInterface.Recipe;
import dev.bytelift.internal.host.KernelInterface.Site;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Evaluates recipes over the operands that a device recorded, so that exceptions and text are the JVM's own. */
final class Recipes {
    private static final String CONSTRUCTOR = "<init>";

    private final ClassNames names;
    private final Snapshot snapshot;
    private final long[] operands;
    /** Null except for what the kernel has stored in the host's arrays. */
    private final StoredObjects made;

    Recipes(ClassNames names, Snapshot snapshot, long[] operands) {
        this(names, snapshot, operands, null);
    }

    Recipes(ClassNames names, Snapshot snapshot, long[] operands, StoredObjects made) {
        this.made = made;
        this.names = names;
        this.snapshot = snapshot;
        this.operands = operands;
    }

    /** Returns what a called method threw; any other failure of reflection is a fault of ours. */
    static Throwable unwrap(ReflectiveOperationException failure) {
        return failure instanceof InvocationTargetException
                ? failure.getCause() : new IllegalStateException("the host could not finish a launch", failure);
    }

    /** Returns the site's exception. One that is raised while building it takes its place, as on the JVM. */
    Throwable exception(Site site) {
        Throwable exception;
        try {
            Recipe recipe = chosen(site.recipe());
            exception = (Throwable) evaluate(recipe);
            if (exception == null) {
                exception = new NullPointerException("Cannot throw exception because it is null");
            } else if (recipe.kind() == Recipe.Kind.HOST || recipe.kind() == Recipe.Kind.HEAP_OBJECT) {
                return exception;
            }
        } catch (ReflectiveOperationException e) {
            exception = unwrap(e);
        }
        if (exception.getClass() == NullPointerException.class && !site.stack().isEmpty()
                && isHidden(site.stack().get(0))) {
            // The JVM does not describe a null inside a lambda's generated class.
            exception = new NullPointerException();
        }
        exception.setStackTrace(stackTrace(site.stack()));
        return exception;
    }

    Object evaluate(Recipe recipe) throws ReflectiveOperationException {
        return switch (recipe.kind()) {
            case NULL -> null;
            case TEXT -> recipe.text();
            case OPERAND -> recipe.type().box(operands[recipe.index()]);
            case HOST -> snapshot.object(recipe.index());
            case HEAP_OBJECT -> snapshot.heap().object(selector(recipe));
            case CONCAT -> concatenate(recipe);
            case ARRAY -> array(recipe);
            case CALL -> call(recipe);
            case CHOICE -> evaluate(chosen(recipe));
            case BAD_CAST -> badCast(String.valueOf(evaluate(recipe.parts().get(0))), recipe.owner());
            case OBJECT -> made.objectFor(recipe, this);
        };
    }

    private Recipe chosen(Recipe recipe) throws ReflectiveOperationException {
        return recipe.kind() == Recipe.Kind.CHOICE ? chosen(recipe.parts().get(1 + selector(recipe))) : recipe;
    }

    private int selector(Recipe recipe) throws ReflectiveOperationException {
        return (int) Primitive.unbox(evaluate(recipe.parts().get(0)));
    }

    private Object[] parts(Recipe recipe) throws ReflectiveOperationException {
        Object[] values = new Object[recipe.parts().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = evaluate(recipe.parts().get(i));
        }
        return values;
    }

    private String concatenate(Recipe recipe) throws ReflectiveOperationException {
        StringBuilder text = new StringBuilder();
        for (Object part : parts(recipe)) {
            text.append(part);
        }
        return text.toString();
    }

    private Object array(Recipe recipe) throws ReflectiveOperationException {
        Class<?> elementType = load(recipe.owner()).componentType();
        Object[] values = parts(recipe);
        Object array = Array.newInstance(elementType, values.length);
        for (int i = 0; i < values.length; i++) {
            Array.set(array, i, narrow(values[i], elementType));
        }
        return array;
    }

    private Object call(Recipe recipe) throws ReflectiveOperationException {
        Executable target = Members.open(findTarget(recipe));
        Object[] values = parts(recipe);
        Class<?>[] parameters = target.getParameterTypes();
        Object[] arguments = Arrays.copyOfRange(values, values.length - parameters.length, values.length);
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = narrow(arguments[i], parameters[i]);
        }
        if (target instanceof Constructor<?> constructor) {
            return constructor.newInstance(arguments);
        }
        boolean isStatic = Modifier.isStatic(target.getModifiers());
        if (!isStatic && values[0] == null) {
            throw new InvocationTargetException(new NullPointerException());
        }
        Method method = (Method) target;
        Object result = method.invoke(isStatic ? null : values[0], arguments);
        return !isStatic && method.getReturnType() == void.class ? values[0] : result;
    }

    /** Bytecode passes booleans, bytes, chars and shorts as ints. */
    private static Object narrow(Object value, Class<?> type) {
        return type.isPrimitive() ? Primitive.of(type).box(Primitive.unbox(value)) : value;
    }

    private Executable findTarget(Recipe recipe) throws ReflectiveOperationException {
        Class<?> owner = load(recipe.owner());
        List<Executable> candidates = new ArrayList<>();
        if (recipe.text().equals(CONSTRUCTOR)) {
            candidates.addAll(List.of(owner.getDeclaredConstructors()));
        } else {
            for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
                candidates.addAll(List.of(type.getDeclaredMethods()));
            }
            candidates.addAll(List.of(owner.getMethods()));
        }
        for (Executable candidate : candidates) {
            if (matches(candidate, recipe)) {
                return candidate;
            }
        }
        throw new NoSuchMethodException(recipe.owner() + "." + recipe.text() + recipe.descriptor());
    }

    private static boolean matches(Executable candidate, Recipe recipe) {
        Class<?> result = void.class;
        if (candidate instanceof Method method) {
            if (!method.getName().equals(recipe.text())) {
                return false;
            }
            result = method.getReturnType();
        }
        return MethodType.methodType(result, candidate.getParameterTypes()).descriptorString()
                .equals(recipe.descriptor());
    }

    private ClassCastException badCast(String from, String to) {
        Class<?> actual = names.find(from.replace('.', '/'));
        Class<?> wanted = names.find(to);
        if (actual == null || wanted == null) {
            return new ClassCastException(("class " + from + " cannot be cast to class " + to).replace('/', '.'));
        }
        return new ClassCastException(CastMessage.of(actual, wanted));
    }

    Class<?> load(String name) throws ClassNotFoundException {
        Class<?> type = names.find(name);
        if (type == null) {
            throw new ClassNotFoundException(name);
        }
        return type;
    }

    private boolean isHidden(Frame frame) {
        Class<?> type = names.find(frame.className().replace('.', '/'));
        return type != null && type.isHidden();
    }

    /** The kernel's frames on top of the launching code's, with neither Bytelift's internals nor hidden classes. */
    private StackTraceElement[] stackTrace(List<Frame> kernelFrames) {
        List<StackTraceElement> trace = new ArrayList<>();
        for (Frame frame : kernelFrames) {
            if (!isHidden(frame)) {
                String file = frame.file().isEmpty() ? null : frame.file();
                trace.add(new StackTraceElement(frame.className().replace('/', '.'), frame.method(), file,
                        frame.line()));
            }
        }
        boolean inCaller = false;
        for (StackTraceElement element : new Throwable().getStackTrace()) {
            inCaller |= !element.getClassName().startsWith("dev.bytelift.internal.");
            if (inCaller) {
                trace.add(element);
            }
        }
        return trace.toArray(new StackTraceElement[0]);
    }
}
