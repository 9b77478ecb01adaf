package dev.bytelift.internal.host;

/** Finds {@code synchronized (this)} in a class's code. */
public final class Monitors {
    private static final int LOAD_THIS = 42;
    private static final int GET_FIELD = 180;
    private static final int MONITOR_ENTER = 194;
    /** Compilers put up to this many bytes between loading a lock and taking it. */
    private static final int LONGEST_PREAMBLE = 5;

    private Monitors() {
    }

    /** True also if the code cannot be read. */
    public static boolean mayEnterOwn(Class<?> type) {
        try {
            byte[] file = ClassFiles.forAnalysis(type);
            if (file == null) {
                return true;
            }
            boolean enters = false;
            for (ClassCode.Body method : ClassCode.parse(file).methods()) {
                enters = enters || entersOwn(method.code());
            }
            return enters;
        } catch (RuntimeException damaged) {
            return true;
        }
    }

    private static boolean entersOwn(byte[] code) {
        int lastLoad = -LONGEST_PREAMBLE - 1;
        for (Instructions at = new Instructions(code); at.next();) {
            if (at.opcode() == LOAD_THIS && Byte.toUnsignedInt(code[at.start() + 1]) != GET_FIELD) {
                lastLoad = at.start();
            } else if (at.opcode() == MONITOR_ENTER && at.start() - lastLoad <= LONGEST_PREAMBLE) {
                return true;
            }
        }
        return false;
    }
}
