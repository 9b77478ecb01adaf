package com.aparapi;

import dev.bytelift.internal.host.ClassFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Tells whether a kernel class could notice the size of its groups. The methods that reveal it are protected, so a
 * class that uses them names them in its own class file or a superclass's.
 */
final class GroupUse {
    private static final List<String> SIGNS = List.of("getLocal", "getGroupId", "getNumGroups", "Barrier",
            "getKernelState", "$Local;", "/Local;", Kernel.LOCAL_SUFFIX);
    private static final ClassValue<Boolean> USES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type != Kernel.class && (hasSign(type) || get(type.getSuperclass()));
        }
    };

    private GroupUse() {
    }

    static boolean mayNotice(Kernel kernel) {
        return USES.get(kernel.getClass());
    }

    private static boolean hasSign(Class<?> type) {
        byte[] classFile = ClassFiles.forAnalysis(type);
        if (classFile == null || type.getPackageName().equals(Kernel.class.getPackageName())) {
            return true;
        }
        String text = new String(classFile, StandardCharsets.ISO_8859_1);
        for (String sign : SIGNS) {
            if (text.contains(sign)) {
                return true;
            }
        }
        return false;
    }
}
