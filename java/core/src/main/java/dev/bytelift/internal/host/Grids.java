package dev.bytelift.internal.host;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Arrays of arrays of primitives. */
final class Grids {
    private Grids() {
    }

    /** Returns the innermost rows in index order, or null if any row is null, shared, empty or uneven. */
    static Object[] regularRows(Object candidate) {
        if (!isNested(candidate)) {
            return null;
        }
        Object[] level = {candidate};
        while (level[0] instanceof Object[]) {
            level = descend(level);
            if (level == null) {
                return null;
            }
        }
        IdentityIndex seen = new IdentityIndex();
        seen.reserve(level.length);
        int length = lengthOf(level[0]);
        for (Object row : level) {
            if (length == 0 || lengthOf(row) != length || !seen.addNew(row)) {
                return null;
            }
        }
        return level;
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

    private static boolean isNested(Object candidate) {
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
