package dev.bytelift.internal.host;

import dev.bytelift.internal.memory.ObjectSet;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Arrays of arrays of primitives. */
public final class Grids {
    /** By outermost array, whose hash is its identity. A scope keeps its own sets alive. */
    private static final Map<Object, Reference<ObjectSet>> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    private Grids() {
    }

    /** Returns the innermost rows in index order, or null if any row is null, shared, empty or uneven. */
    public static ObjectSet regularRows(Object candidate) {
        if (!isNested(candidate)) {
            return null;
        }
        Reference<ObjectSet> reference = KNOWN.get(candidate);
        ObjectSet known = reference == null ? null : reference.get();
        if (known != null && match((Object[]) candidate, known.members(), 0) == known.size()) {
            return known;
        }
        ObjectSet rows = findRegularRows(candidate);
        if (rows != null && rows.size() > ObjectSet.FEW) {
            KNOWN.put(candidate, new WeakReference<>(rows));
        }
        return rows;
    }

    /** Returns the end of the rows from {@code first} on that the array holds evenly and in that order, or -1. */
    private static int match(Object[] array, Object[] rows, int first) {
        if (!array.getClass().componentType().componentType().isArray()) {
            int differences = array.length > rows.length - first ? 1 : 0;
            for (int i = 0; differences == 0 && i < array.length; i++) {
                differences = array[i] == rows[first + i] ? 0 : 1;
            }
            return differences == 0 ? first + array.length : -1;
        }
        int next = first;
        for (int i = 0; next >= 0 && i < array.length; i++) {
            boolean isEven = array[i] != null && startAlike(array[i], array[0]);
            next = isEven ? match((Object[]) array[i], rows, next) : -1;
        }
        return next;
    }

    /** Whether two arrays of one type agree in {@code length}, {@code [0].length} and so on. */
    private static boolean startAlike(Object one, Object other) {
        return lengthOf(one) == lengthOf(other)
                && (!(one instanceof Object[] rows) || rows.length == 0 || startAlike(rows[0], ((Object[]) other)[0]));
    }

    private static ObjectSet findRegularRows(Object candidate) {
        Object[] level = {candidate};
        while (level[0] instanceof Object[]) {
            level = descend(level);
            if (level == null) {
                return null;
            }
        }
        int length = lengthOf(level[0]);
        for (Object row : level) {
            if (length == 0 || lengthOf(row) != length) {
                return null;
            }
        }
        return ObjectSet.ifDistinct(level);
    }

    /** Returns the innermost rows that are not null; none unless {@code candidate} is an array of this kind. */
    static List<Object> allRows(Object candidate) {
        List<Object> rows = new ArrayList<>();
        if (isNested(candidate)) {
            collectRows((Object[]) candidate, rows);
        }
        return rows;
    }

    /** Returns {@code array.length}, {@code array[0].length} and so on, or 0 where there is no such array. */
    static int length(Object array, int dimension) {
        Object row = array;
        for (int level = 0; level < dimension; level++) {
            row = row instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
        }
        return lengthOf(row);
    }

    private static int lengthOf(Object array) {
        return array != null && array.getClass().isArray() ? Array.getLength(array) : 0;
    }

    public static boolean isNested(Object candidate) {
        if (!(candidate instanceof Object[])) {
            return false;
        }
        Class<?> type = candidate.getClass();
        while (type.isArray()) {
            type = type.componentType();
        }
        return type.isPrimitive();
    }

    /** Returns the elements of all the arrays, or null unless they have one length and it is not 0. */
    private static Object[] descend(Object[] arrays) {
        int length = lengthOf(arrays[0]);
        if (length == 0 || (long) length * arrays.length > Integer.MAX_VALUE) {
            return null;
        }
        Object[] next = new Object[length * arrays.length];
        for (int i = 0; i < arrays.length; i++) {
            if (lengthOf(arrays[i]) != length) {
                return null;
            }
            System.arraycopy(arrays[i], 0, next, i * length, length);
        }
        return next;
    }

    private static void collectRows(Object[] array, List<Object> rows) {
        for (Object element : array) {
            if (element instanceof Object[] nested) {
                collectRows(nested, rows);
            } else if (element != null) {
                rows.add(element);
            }
        }
    }
}
