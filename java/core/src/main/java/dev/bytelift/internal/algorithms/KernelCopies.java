package dev.bytelift.internal.algorithms;

import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.host.ClassFiles;
import dev.bytelift.internal.host.Delegating;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives each lambda a copy of the kernel's classes on JVM threads. The JIT compiler inlines only where a call has met
 * one or two classes, and in shared code the calls for every element would have met all of the program's lambdas.
 */
final class KernelCopies {
    private static final PerClass<Map<Class<?>, Constructor<?>>> BY_LAMBDA = new PerClass<>() {
        @Override
        protected Map<Class<?>, Constructor<?>> compute(Class<?> lambda) {
            return new ConcurrentHashMap<>();
        }
    };
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    private KernelCopies() {
    }

    static Delegating of(Delegating kernel) {
        try {
            return (Delegating) copy(kernel, BY_LAMBDA.get(kernel.delegateClass()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot copy " + kernel.getClass().getName(), e);
        }
    }

    private static Object copy(Object value, Map<Class<?>, Constructor<?>> copies)
            throws ReflectiveOperationException {
        if (!(value instanceof Record) || value.getClass().getPackage() != KernelCopies.class.getPackage()) {
            return value;
        }
        RecordComponent[] components = COMPONENTS.get(value.getClass());
        Object[] arguments = new Object[components.length];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = copy(components[index].getAccessor().invoke(value), copies);
        }
        if (!copies.containsKey(value.getClass())) {
            copies.putIfAbsent(value.getClass(), define(value.getClass()).getDeclaredConstructors()[0]);
        }
        return copies.get(value.getClass()).newInstance(arguments);
    }

    private static Class<?> define(Class<?> type) throws IllegalAccessException {
        byte[] bytes = ClassFiles.resourceOf(type);
        if (bytes == null) {
            return type;
        }
        // A record's equals, hashCode and toString name its class in descriptors, where a copy would not verify.
        // Nothing calls them, so any supertype will do.
        String classFile = new String(bytes, StandardCharsets.ISO_8859_1);
        for (String rest : List.of("Ljava/lang/Object;)Z", ")I", ")Ljava/lang/String;")) {
            classFile = classFile.replace(constant("(" + type.descriptorString() + rest),
                    constant("(" + Record.class.descriptorString() + rest));
        }
        return MethodHandles.lookup().defineHiddenClass(classFile.getBytes(StandardCharsets.ISO_8859_1), true)
                .lookupClass();
    }

    /** Short ASCII text as the constant pool holds it. */
    private static String constant(String text) {
        return "\1\0" + (char) text.length() + text;
    }
}
