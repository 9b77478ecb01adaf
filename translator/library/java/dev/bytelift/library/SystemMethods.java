package dev.bytelift.library;

/**
 * {@link System#arraycopy} for each kind of array. The direction of a copy follows from the positions alone, which
 * is right whether or not the two arrays are one.
 */
public final class SystemMethods {
    private SystemMethods() {
    }

    public static void arraycopy(boolean[] source, int from, boolean[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("boolean", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(byte[] source, int from, byte[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("byte", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(char[] source, int from, char[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("char", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(short[] source, int from, short[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("short", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(int[] source, int from, int[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("int", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(long[] source, int from, long[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("long", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(float[] source, int from, float[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("float", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(double[] source, int from, double[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("double", source.length, from, target.length, to, count);
        if (from >= to) {
            for (int i = 0; i < count; i++) {
                target[to + i] = source[from + i];
            }
        } else {
            for (int i = count - 1; i >= 0; i--) {
                target[to + i] = source[from + i];
            }
        }
    }

    public static void arraycopy(Object[] source, int from, Object[] target, int to, int count) {
        if (source == null || target == null) {
            throw new NullPointerException();
        }
        checkRanges("object array", source.length, from, target.length, to, count);
        for (int done = 0; done < count; done++) {
            int i = from >= to ? done : count - 1 - done;
            try {
                target[to + i] = source[from + i];
            } catch (ArrayStoreException e) {
                Untranslated.stop("an element of this System.arraycopy may not fit the target",
                        "Copy the elements in a loop.");
            }
        }
    }

    private static void checkRanges(String type, int sourceLength, int from, int targetLength, int to, int count) {
        if (from < 0) {
            throw new ArrayIndexOutOfBoundsException(
                    "arraycopy: source index " + from
                    + " out of bounds for " + type + "[" + sourceLength + "]");
        }
        if (to < 0) {
            throw new ArrayIndexOutOfBoundsException(
                    "arraycopy: destination index " + to
                    + " out of bounds for " + type + "[" + targetLength + "]");
        }
        if (count < 0) {
            throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
        }
        if ((long) from + count > sourceLength) {
            throw new ArrayIndexOutOfBoundsException(
                    "arraycopy: last source index " + ((long) from + count)
                    + " out of bounds for " + type + "[" + sourceLength + "]");
        }
        if ((long) to + count > targetLength) {
            throw new ArrayIndexOutOfBoundsException(
                    "arraycopy: last destination index " + ((long) to + count)
                    + " out of bounds for " + type + "[" + targetLength + "]");
        }
    }
}
