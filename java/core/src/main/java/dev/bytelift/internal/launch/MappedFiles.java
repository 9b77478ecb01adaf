package dev.bytelift.internal.launch;

import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.host.Members;
import java.io.FileDescriptor;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells the buffers whose memory is a file's. Every direct ByteBuffer is a MappedByteBuffer, so its class does not. */
final class MappedFiles {
    /** A mapping's file descriptor, and the buffer that a view was made from. */
    private static final Set<String> NAMES = Set.of("fd", "att", "bb");
    private static final PerClass<Field[]> LINKS = new PerClass<>() {
        @Override
        protected Field[] compute(Class<?> type) {
            List<Field> links = new ArrayList<>();
            for (Class<?> level = type; level != Buffer.class; level = level.getSuperclass()) {
                for (Field field : level.getDeclaredFields()) {
                    if (NAMES.contains(field.getName())) {
                        links.add(Members.open(field));
                    }
                }
            }
            return links.toArray(new Field[0]);
        }
    };

    private MappedFiles() {
    }

    static boolean hold(Buffer buffer) {
        try {
            for (Field link : LINKS.get(buffer.getClass())) {
                Object target = link.get(buffer);
                if (target instanceof FileDescriptor || target instanceof Buffer origin && hold(origin)) {
                    return true;
                }
            }
            return false;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
