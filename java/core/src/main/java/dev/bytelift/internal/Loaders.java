package dev.bytelift.internal;

/** Which class loaders keep which alive. Null is the boot loader. */
public final class Loaders {
    private static final ClassLoader OURS = Loaders.class.getClassLoader();

    private Loaders() {
    }

    public static boolean isJdks(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    /** Whether the class stays when the library's own loader is dropped. */
    static boolean outlivesLibrary(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader != OURS && isOrDescends(OURS, loader);
    }

    /** Whether {@code kept} lives at least as long as both the library and {@code keeper} do, by its loader's rank. */
    public static boolean keepsAlive(Class<?> keeper, Class<?> kept) {
        ClassLoader loader = kept.getClassLoader();
        return isOrDescends(keeper.getClassLoader(), loader) || isOrDescends(OURS, loader)
                || isOrDescends(ClassLoader.getSystemClassLoader(), loader);
    }

    private static boolean isOrDescends(ClassLoader loader, ClassLoader ancestor) {
        ClassLoader level = loader;
        while (level != ancestor && level != null) {
            level = level.getParent();
        }
        return level == ancestor;
    }
}
