package dev.bytelift.internal.host;

import dev.bytelift.internal.PerClass;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** What the source says about the bodies that are given to loops and algorithms: their place, and their annotations. */
public final class Lambdas {
    private static final int MOST_NAMED = 4;
    private static final int DEEPEST = 6;
    private static final PerClass<String> LOCATIONS = new PerClass<>() {
        @Override
        protected String compute(Class<?> lambda) {
            List<LambdaSite> sites = LambdaSite.of(lambda);
            String location = sites.isEmpty() ? null : sites.get(0).location();
            return location == null ? "" : location;
        }
    };
    private static final PerClass<Boolean> STRAIGHT = new PerClass<>() {
        @Override
        protected Boolean compute(Class<?> type) {
            List<LambdaSite> sites = LambdaClass.isLambda(type) ? LambdaSite.of(type) : List.of();
            return !sites.isEmpty() && sites.get(0).isStraight();
        }
    };

    private Lambdas() {
    }

    /**
     * Names a loop's or an algorithm's lambda, and those that it has captured, as in "Blur lambda at Blur.java:12 with
     * Main.java:40". Null for any other receiver.
     */
    public static String describe(Object receiver) {
        Class<?> own = receiver instanceof Delegating loop ? loop.delegateClass() : Object.class;
        if (!LambdaClass.isLambda(own) || !CodeUses.isUsers(own)) {
            return null;
        }
        List<Class<?>> lambdas = new ArrayList<>(List.of(own));
        collect(receiver, DEEPEST, lambdas);
        String host = own.getName().substring(0, own.getName().indexOf("$$"));
        StringBuilder text = new StringBuilder(host.substring(host.lastIndexOf('.') + 1)).append(" lambda");
        List<String> locations = new ArrayList<>();
        for (Class<?> lambda : lambdas) {
            String location = LOCATIONS.get(lambda);
            if (!location.isEmpty() && !locations.contains(location)) {
                text.append(locations.isEmpty() ? " at " : locations.size() == 1 ? " with " : ", ").append(location);
                locations.add(location);
            }
        }
        return text.toString();
    }

    /** Whether it is a lambda that is seen to be a few instructions, with no loop and no call. */
    public static boolean isCheap(Class<?> body) {
        return STRAIGHT.get(body);
    }

    /** Whether the class of a body is annotated, or is written in a method or class that is and is not a kernel's. */
    static boolean isUnder(Class<?> body, Class<? extends Annotation> annotation) {
        if (!CodeUses.isUsers(body)) {
            return false;
        }
        try {
            if (!LambdaClass.isLambda(body)) {
                return isInAnnotated(body, annotation);
            }
            Class<?> host = LambdaClass.hostOf(body);
            return host != null && (isInAnnotated(host, annotation) || hasAnnotatedMethod(host, annotation)
                    && areAnnotated(LambdaSite.of(body), host, annotation));
        } catch (LinkageError missingClass) {
            // Exact and checked code is always right.
            return false;
        }
    }

    private static boolean isInAnnotated(Class<?> type, Class<? extends Annotation> annotation) {
        for (Class<?> level = type; level != null; level = level.getEnclosingClass()) {
            Method maker = level.getEnclosingMethod();
            if (level.isAnnotationPresent(annotation) && !isKernel(level)
                    || maker != null && maker.isAnnotationPresent(annotation) && !isKernel(maker.getDeclaringClass())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isKernel(Class<?> type) {
        return type != null && (Kernels.isBase(type) || isKernel(type.getSuperclass()));
    }

    private static boolean hasAnnotatedMethod(Class<?> host, Class<? extends Annotation> annotation) {
        for (Method method : isKernel(host) ? new Method[0] : host.getDeclaredMethods()) {
            if (method.isAnnotationPresent(annotation)) {
                return true;
            }
        }
        return false;
    }

    /** A lambda in a lambda is made by a method of the compiler's, which has a site in turn. */
    private static boolean areAnnotated(List<LambdaSite> sites, Class<?> host, Class<? extends Annotation> annotation) {
        boolean areAll = !sites.isEmpty();
        for (LambdaSite site : sites) {
            Method maker = makerOf(site, host);
            List<String> member = List.of(host.getName().replace('.', '/'), site.methodName(), site.methodDescriptor());
            areAll &= maker != null && (maker.isAnnotationPresent(annotation)
                    || site.methodName().contains("lambda$") && !member.equals(site.target())
                    && areAnnotated(LambdaSite.calling(site.code(), List.of(member)), host, annotation));
        }
        return areAll;
    }

    private static Method makerOf(LambdaSite site, Class<?> host) {
        for (Method method : host.getDeclaredMethods()) {
            if (method.getName().equals(site.methodName()) && site.methodDescriptor().equals(
                    MethodType.methodType(method.getReturnType(), method.getParameterTypes()).descriptorString())) {
                return method;
            }
        }
        return null;
    }

    /** Looks through the library's own records and through lambdas, which is how helpers pass bodies on. */
    private static void collect(Object value, int depth, List<Class<?>> lambdas) {
        Class<?> type = value == null ? Object.class : value.getClass();
        boolean isLambda = LambdaClass.isLambda(type);
        if (depth == 0 || !isLambda && !(value instanceof Record && !CodeUses.isUsers(type))) {
            return;
        }
        if (isLambda && CodeUses.isUsers(type) && !lambdas.contains(type) && lambdas.size() < MOST_NAMED) {
            lambdas.add(type);
        }
        for (Field field : type.getDeclaredFields()) {
            try {
                if (field.getType().isInterface() && !Modifier.isStatic(field.getModifiers())
                        && field.trySetAccessible()) {
                    collect(field.get(value), depth - 1, lambdas);
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
