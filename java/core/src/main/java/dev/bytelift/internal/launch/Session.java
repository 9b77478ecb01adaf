package dev.bytelift.internal.launch;

import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.host.Members;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.Buffer;

/**
 * A hold on the arena of a direct buffer, such as the JDK takes for its own I/O. The arena cannot be closed meanwhile.
 * The JDK has no public way to do this.
 */
record Session(Object session, Object[] ticket) {
    private static final Field SEGMENT = segmentField();

    /** Loaded for the first buffer that has an arena. Their names differ in Java 17 and 18. */
    private static final class Methods {
        static final Method SESSION = find(Buffer.class, "session", "scope");
        static final Method OWNER = find(SESSION.getReturnType(), "ownerThread");
        static final Method ACQUIRE = find(SESSION.getReturnType(), "acquire0", "acquire");
        static final Method RELEASE = find(SESSION.getReturnType(), "release0", "release");
    }

    /**
     * Returns null for a buffer that has no arena.
     *
     * @throws RuntimeException what reading the buffer would, if the arena is closed or another thread's
     */
    static Session acquire(Buffer buffer) {
        Object session = segmentOf(buffer) == null ? null : call(Methods.SESSION, buffer);
        if (session == null) {
            return null;
        }
        Object handle = call(Methods.ACQUIRE, session);
        return new Session(session, Methods.RELEASE.getParameterCount() == 0 ? new Object[0] : new Object[] {handle});
    }

    boolean isConfined() {
        return call(Methods.OWNER, session) != null;
    }

    void release() {
        call(Methods.RELEASE, session, ticket);
    }

    private static Object segmentOf(Buffer buffer) {
        try {
            return SEGMENT.get(buffer);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            throw Throwables.rethrow(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field segmentField() {
        try {
            return Members.open(Buffer.class.getDeclaredField("segment"));
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("this JVM does not show the arena of a buffer", e);
        }
    }

    private static Method find(Class<?> owner, String... names) {
        for (String name : names) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    return Members.open(method);
                }
            }
        }
        throw new IllegalStateException("this JVM does not show the arena of a buffer: no method " + names[0]);
    }
}
