package dev.bytelift.internal.source;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Implements an interface by one action for each abstract method. */
public final class Proxies {
    /** What a method does. */
    @FunctionalInterface
    public interface Action {
        Object run(Object proxy, Object[] arguments);
    }

    private Proxies() {
    }

    /** All actions are made before this returns, so a method that cannot have one is found at once. */
    public static <T> T implement(Class<T> type, Function<Method, Action> actionOf) {
        Map<Method, Action> actions = new HashMap<>();
        for (Method method : abstractMethods(type)) {
            actions.put(method, actionOf.apply(method));
        }
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.isDefault()) {
                return callDefault(proxy, method, arguments);
            }
            if (method.getDeclaringClass() != Object.class) {
                return actions.get(method).run(proxy, arguments);
            }
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                default -> type.getName() + " in OpenCL";
            };
        };
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** In a fixed order, so that the same fault is reported on every run. */
    public static List<Method> abstractMethods(Class<?> type) {
        if (!Objects.requireNonNull(type, "type").isInterface()) {
            throw new IllegalArgumentException(type.getName() + " is not an interface");
        }
        return Stream.of(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers()) && !isMethodOf(Object.class, method))
                .sorted(Comparator.comparing(Method::toString)).toList();
    }

    /** Whether {@code type} has a public method of the same name and parameters. */
    public static boolean isMethodOf(Class<?> type, Method method) {
        return Stream.of(type.getMethods()).anyMatch(own -> own.getName().equals(method.getName())
                && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    public static String nameOf(Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }

    private static Object callDefault(Object proxy, Method method, Object[] arguments) throws Throwable {
        Class<?> owner = method.getDeclaringClass();
        Module own = Proxies.class.getModule();
        own.addReads(owner.getModule());
        if (!owner.getModule().isOpen(owner.getPackageName(), own)) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        // This way also works for an interface that is not public.
        return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectSpecial(method, owner)
                .asFixedArity().bindTo(proxy).invokeWithArguments(arguments);
    }
}
