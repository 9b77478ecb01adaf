package dev.bytelift.internal.host;

import dev.bytelift.internal.Members;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;

/** Notices when a class gets new code in place, as jshell and debuggers give it. */
final class Redefinitions {
    /** Null on a JVM that does not keep the count, or does not show it. */
    private static final Field COUNT = findCount();

    /** A class as it was at one time. */
    record Version(Class<?> type, int count) {
        boolean isCurrent() {
            return countOf(type) == count;
        }
    }

    private Redefinitions() {
    }

    static Version versionOf(Class<?> type) {
        return new Version(type, countOf(type));
    }

    private static int countOf(Class<?> type) {
        try {
            return COUNT == null ? 0 : COUNT.getInt(type);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field findCount() {
        try {
            return Members.open(Class.class.getDeclaredField("classRedefinedCount"));
        } catch (NoSuchFieldException | InaccessibleObjectException e) {
            return null;
        }
    }
}
