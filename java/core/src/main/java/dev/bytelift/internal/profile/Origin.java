package dev.bytelift.internal.profile;

import java.lang.StackWalker.StackFrame;

/**
 * Where the user's program asked for something.
 *
 * @param caller a file and a line
 * @param callee the method that was called there, such as {@code Parallel.sum}; empty on Bytelift's own threads
 */
record Origin(String thread, long threadId, String caller, String callee) {
    @SuppressWarnings("deprecation") // Thread.threadId came with Java 19.
    static Origin here() {
        Thread thread = Thread.currentThread();
        return StackWalker.getInstance().walk(frames -> {
            StackFrame inner = null;
            for (StackFrame frame : (Iterable<StackFrame>) frames::iterator) {
                if (isUsers(frame)) {
                    return new Origin(thread.getName(), thread.getId(), describe(frame), methodOf(inner));
                }
                inner = frame;
            }
            return new Origin(thread.getName(), thread.getId(), "Bytelift", "");
        });
    }

    private static boolean isProxy(StackFrame frame) {
        return frame.getClassName().contains("$Proxy");
    }

    private static String methodOf(StackFrame frame) {
        String type = frame.getClassName();
        return (isProxy(frame) ? "" : type.substring(type.lastIndexOf('.') + 1) + ".") + frame.getMethodName();
    }

    private static boolean isUsers(StackFrame frame) {
        String name = frame.getClassName();
        boolean isApi = name.startsWith("dev.bytelift.") && name.lastIndexOf('.') == "dev.bytelift".length();
        return !isApi && !name.startsWith("dev.bytelift.internal.") && !name.startsWith("com.aparapi.")
                && !name.startsWith("java.") && !isProxy(frame);
    }

    private static String describe(StackFrame frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }
}
