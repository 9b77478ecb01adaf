package dev.bytelift.internal.profile;

import java.lang.StackWalker.StackFrame;

/**
 * Where the user's program asked for something.
 *
 * @param caller a file and a line
 */
record Origin(String thread, long threadId, String caller) {
    @SuppressWarnings("deprecation") // Thread.threadId came with Java 19.
    static Origin here() {
        String caller = StackWalker.getInstance().walk(frames -> frames.filter(Origin::isUsers).findFirst())
                .map(Origin::describe).orElse("Bytelift");
        return new Origin(Thread.currentThread().getName(), Thread.currentThread().getId(), caller);
    }

    private static boolean isUsers(StackFrame frame) {
        String name = frame.getClassName();
        boolean isApi = name.startsWith("dev.bytelift.") && name.lastIndexOf('.') == "dev.bytelift".length();
        return !isApi && !name.startsWith("dev.bytelift.internal.") && !name.startsWith("com.aparapi.")
                && !name.startsWith("java.");
    }

    private static String describe(StackFrame frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }
}
