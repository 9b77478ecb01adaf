package dev.bytelift.internal.threads;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.host.Members;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Makes instances without running a constructor, if possible without the native library. */
final class Blank {
    /** Null in a runtime without the module jdk.unsupported. */
    private static final Allocator ALLOCATOR = findAllocator();

    private record Allocator(Object unsafe, Method allocateInstance) {
    }

    private Blank() {
    }

    static boolean isAvailable() {
        return ALLOCATOR != null || NativeLibrary.isAvailable();
    }

    static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        return ALLOCATOR == null
                ? Members.allocate(type) : ALLOCATOR.allocateInstance().invoke(ALLOCATOR.unsafe(), type);
    }

    private static Allocator findAllocator() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return new Allocator(instance.get(null), unsafe.getMethod("allocateInstance", Class.class));
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }
}
