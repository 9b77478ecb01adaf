package dev.bytelift.internal;

/**
 * Notices that a tool which shades jars has renamed Bytelift's classes. The native library knows them by name, both as
 * the owners of its methods and as what kernels call, so they must keep their names.
 *
 * <p>Such tools also rewrite each string that looks like a class's name. That shows what became of a class without
 * loading it, and it is why the original names are spelled so that no tool knows them.
 */
final class Relocation {
    private static final String CORE = original(" dev bytelift");
    private static final String DROP_IN = original(" com aparapi");

    private Relocation() {
    }

    /** Says what to exclude, or returns null if all is in its place. */
    static String problem() {
        String core = firstMoved("dev.bytelift.Kernel", " dev bytelift Kernel",
                "dev.bytelift.internal.NativeLibrary", " dev bytelift internal NativeLibrary",
                "dev.bytelift.internal.host.NativeHost", " dev bytelift internal host NativeHost",
                "dev.bytelift.internal.launch.NativeRuntime", " dev bytelift internal launch NativeRuntime");
        if (core == null && !Relocation.class.getPackageName().equals(CORE + ".internal")) {
            core = CORE + ".internal is now " + Relocation.class.getPackageName();
        }
        String dropIn = firstMoved("com.aparapi.Kernel", " com aparapi Kernel");
        // A program may relocate the real Aparapi, which has no such class.
        if (dropIn != null && !exists("com.aparapi.Runner")) {
            dropIn = null;
        }
        if (core == null && dropIn == null) {
            return null;
        }
        StringBuilder maven = new StringBuilder();
        StringBuilder gradle = new StringBuilder();
        for (String moved : new String[] {core == null ? null : CORE, dropIn == null ? null : DROP_IN}) {
            if (moved != null) {
                maven.append("<exclude>").append(moved).append(".**</exclude>");
                gradle.append(" exclude '").append(moved).append(".**';");
            }
        }
        return "this jar was shaded with relocation (" + (core != null ? core : dropIn)
                + "), and the native library needs the original names; leave those packages out of the relocation, with"
                + " <excludes>" + maven + "</excludes> in Maven's <relocation>, or {" + gradle
                + " } after Gradle's relocate";
    }

    /** Takes pairs of a name as a tool has left it, and the same name with a space before each part. */
    private static String firstMoved(String... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            if (!pairs[i].equals(original(pairs[i + 1]))) {
                return original(pairs[i + 1]) + " is now " + pairs[i];
            }
        }
        return null;
    }

    private static boolean exists(String className) {
        return Relocation.class.getResource("/" + className.replace('.', '/') + ".class") != null;
    }

    private static String original(String spaced) {
        return spaced.strip().replace(' ', '.');
    }
}
