package dev.bytelift.internal.threads;

import dev.bytelift.Local;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.regex.Pattern;

/** The annotations and name suffixes that put an array in local or private memory. The drop-in's go by name. */
final class Markers {
    private static final Pattern PRIVATE_SUFFIX = Pattern.compile("_\\$private\\$\\d+$");

    private Markers() {
    }

    static boolean isLocal(Field field) {
        return field.getType().isArray() && (field.getName().endsWith("_$local$")
                || field.isAnnotationPresent(Local.class) || has(field, "com.aparapi.Kernel$Local"));
    }

    static boolean isPrivateMemory(Field field) {
        return field.getType().isArray() && (PRIVATE_SUFFIX.matcher(field.getName()).find()
                || has(field, "com.aparapi.Kernel$PrivateMemorySpace"));
    }

    private static boolean has(Field field, String annotationName) {
        for (Annotation annotation : field.getDeclaredAnnotations()) {
            if (annotation.annotationType().getName().equals(annotationName)) {
                return true;
            }
        }
        return false;
    }
}
