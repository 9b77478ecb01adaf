package dev.bytelift.tests.language.support;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Everything that a probe's fields reach, as bits by access path. References count by the order of discovery. */
final class Snapshot {
    private final Map<String, long[]> values = new LinkedHashMap<>();
    private final Map<Object, Integer> identities = new IdentityHashMap<>();

    static Snapshot of(Probe probe) {
        Snapshot snapshot = new Snapshot();
        snapshot.values.put("results", probe.results.clone());
        snapshot.add("this", probe);
        return snapshot;
    }

    /** Describes a value that is in neither of two snapshots of the same shape. Empty if there is none. */
    String firstDifference(Snapshot expected, Snapshot alternative) {
        for (Map.Entry<String, long[]> entry : values.entrySet()) {
            long[] actual = entry.getValue();
            long[] first = expected.values.get(entry.getKey());
            long[] second = alternative.values.getOrDefault(entry.getKey(), first);
            if (first == null || first.length != actual.length) {
                return entry.getKey() + " has another shape";
            }
            for (int i = 0; i < actual.length; i++) {
                if (actual[i] != first[i] && actual[i] != second[i]) {
                    return entry.getKey() + " at " + i + " is " + actual[i] + ", not " + first[i];
                }
            }
        }
        return "";
    }

    private void add(String path, Object object) {
        boolean isNew = object != null && identities.putIfAbsent(object, identities.size()) == null;
        values.put(path + " identity", new long[] {identities.getOrDefault(object, -1)});
        if (!isNew) {
            return;
        }
        if (object instanceof Object[] array) {
            for (int i = 0; i < array.length; i++) {
                add(path + "[" + i + "]", array[i]);
            }
        } else if (object.getClass().isArray()) {
            long[] elements = new long[Array.getLength(object)];
            Arrays.setAll(elements, i -> bits(Array.get(object, i)));
            values.put(path, elements);
        } else if (object instanceof ByteBuffer buffer) {
            long[] bytes = new long[buffer.capacity()];
            Arrays.setAll(bytes, buffer.duplicate().clear()::get);
            values.put(path, bytes);
        } else if (object instanceof Number) {
            values.put(path, new long[] {bits(object)});
        } else {
            addFields(path, object);
        }
    }

    private void addFields(String path, Object object) {
        for (Class<?> type = object.getClass(); isFixture(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())) {
                    continue;
                }
                String name = path + "." + (type == object.getClass() ? "" : type.getSimpleName() + "#")
                        + field.getName();
                if (field.getType().isPrimitive()) {
                    values.put(name, new long[] {bits(read(field, object))});
                } else {
                    add(name, read(field, object));
                }
            }
        }
    }

    private static boolean isFixture(Class<?> type) {
        return type != Probe.class && !type.getModule().isNamed();
    }

    private static Object read(Field field, Object object) {
        field.setAccessible(true);
        try {
            return field.get(object);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static long bits(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        } else if (value instanceof Character character) {
            return character;
        } else if (value instanceof Float real) {
            return Float.floatToIntBits(real);
        } else if (value instanceof Double real) {
            return Double.doubleToLongBits(real);
        }
        return ((Number) value).longValue();
    }
}
