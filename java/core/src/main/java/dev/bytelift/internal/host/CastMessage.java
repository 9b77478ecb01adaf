package dev.bytelift.internal.host;

import java.lang.module.ModuleDescriptor;

/** The JVM's wording for a failed {@code checkcast}. {@code Class.cast} has another, so it cannot be borrowed. */
final class CastMessage {
    private CastMessage() {
    }

    static String of(Class<?> actual, Class<?> wanted) {
        String from = actual.getName();
        String to = wanted.getName();
        String homes = actual.getModule() == wanted.getModule()
                ? from + " and " + to + " are in " + placeOf(wanted)
                : from + " is in " + placeOf(actual) + "; " + to + " is in " + placeOf(wanted);
        return "class " + from + " cannot be cast to class " + to + " (" + homes + ")";
    }

    private static String placeOf(Class<?> type) {
        return module(type.getModule()) + " of loader " + loader(type.getClassLoader());
    }

    private static String module(Module module) {
        if (!module.isNamed()) {
            return "unnamed module";
        }
        ModuleDescriptor descriptor = module.getDescriptor();
        boolean ofJdk = module.getClassLoader() == null
                || module.getClassLoader() == ClassLoader.getPlatformClassLoader();
        return "module " + (ofJdk ? descriptor.name() : descriptor.toNameAndVersion());
    }

    private static String loader(ClassLoader loader) {
        if (loader == null) {
            return "'bootstrap'";
        }
        String name = loader.getName() == null ? loader.getClass().getName() : "'" + loader.getName() + "'";
        return ClassFiles.isBuiltIn(loader) ? name : name + " @" + Integer.toHexString(System.identityHashCode(loader));
    }
}
