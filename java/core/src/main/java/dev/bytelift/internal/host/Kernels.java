package dev.bytelift.internal.host;

import dev.bytelift.Kernel;

/** Knows the two classes that kernels extend. The drop-in's goes by name. */
public final class Kernels {
    private static final String DROP_IN = "com.aparapi.Kernel";

    private Kernels() {
    }

    public static boolean isBase(Class<?> type) {
        return type == Kernel.class || isDropInBase(type);
    }

    public static boolean isDropInBase(Class<?> type) {
        return type.getName().equals(DROP_IN);
    }
}
