package com.aparapi;

import dev.bytelift.internal.host.ClassFiles;
import java.util.List;
import java.util.Set;

/**
 * Tells whether a kernel class could notice the size of its groups on JVM threads, where there is no translation to
 * ask. The methods that reveal it are protected, so a class that uses them names them in its own constant pool or a
 * superclass's.
 */
final class GroupUse {
    private static final Set<String> NAMES = Set.of("getLocalId", "getLocalSize", "getGroupId", "getNumGroups",
            "localBarrier", "globalBarrier", "localGlobalBarrier", "getKernelState",
            Kernel.Local.class.descriptorString(), dev.bytelift.Local.class.descriptorString());
    private static final ClassValue<Boolean> USES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type != Kernel.class && (namesItsGroup(type) || get(type.getSuperclass()));
        }
    };

    private GroupUse() {
    }

    static boolean mayNotice(Kernel kernel) {
        return USES.get(kernel.getClass());
    }

    private static boolean namesItsGroup(Class<?> type) {
        List<String> texts = ClassFiles.constantTexts(type);
        if (texts == null || type.getPackageName().equals(Kernel.class.getPackageName())) {
            return true;
        }
        for (String text : texts) {
            if (NAMES.contains(text) || text.contains(Kernel.LOCAL_SUFFIX)) {
                return true;
            }
        }
        return false;
    }
}
