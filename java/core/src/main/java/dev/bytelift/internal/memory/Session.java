package dev.bytelift.internal.memory;

import dev.bytelift.internal.PerClass;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.Buffer;

/**
 * A hold on the arena of off-heap memory, such as the JDK takes for its own I/O. The arena cannot be closed meanwhile.
 * The JDK has no public way to do this.
 */
public final class Session {
    private static final Field SEGMENT = Reflection.field(Buffer.class, "segment");

    private final Object session;
    private final Object[] ticket;

    private Session(Object session, Object[] ticket) {
        this.session = session;
        this.ticket = ticket;
    }

    /** Loaded for the first memory that has an arena. Their names differ in Java 17 and 18. */
    private static final class Methods {
        static final Method SESSION = Reflection.method(Buffer.class, "session", "scope");
        static final Method OWNER = Reflection.method(SESSION.getReturnType(), "ownerThread");
        static final Method ACQUIRE = Reflection.method(SESSION.getReturnType(), "acquire0", "acquire");
        static final Method RELEASE = Reflection.method(SESSION.getReturnType(), "release0", "release");
        static final PerClass<Method> IS_ALIVE = new PerClass<>() {
            @Override
            protected Method compute(Class<?> type) {
                return Reflection.method(type, "isAlive");
            }
        };
    }

    /**
     * Takes an {@link Extent#owner}, and returns null if that is no arena's.
     *
     * @throws RuntimeException what reading the memory would, if the arena is closed or another thread's
     */
    public static Session acquire(Object owner) {
        if (owner instanceof Buffer) {
            return null;
        }
        Object handle = Reflection.call(Methods.ACQUIRE, owner);
        return new Session(owner, Methods.RELEASE.getParameterCount() == 0 ? new Object[0] : new Object[] {handle});
    }

    public static boolean isClosed(Object owner) {
        return !(owner instanceof Buffer) && !(Boolean) Reflection.call(Methods.IS_ALIVE.get(owner.getClass()), owner);
    }

    /** Returns null for a buffer that has no arena. */
    static Object of(Buffer buffer) {
        return Reflection.read(SEGMENT, buffer) == null ? null : Reflection.call(Methods.SESSION, buffer);
    }

    public boolean isConfined() {
        return Reflection.call(Methods.OWNER, session) != null;
    }

    public void release() {
        Reflection.call(Methods.RELEASE, session, ticket);
    }
}
