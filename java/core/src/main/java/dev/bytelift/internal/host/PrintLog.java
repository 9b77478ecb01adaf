package dev.bytelift.internal.host;

import dev.bytelift.internal.Log;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.host.KernelInterface.Site;
import java.util.Arrays;

/** The buffer that a kernel appends its print calls to. {@code kernel_interface.hpp} gives the layout. */
final class PrintLog {
    @Mirrors("PrintLog::kLength")
    private static final int LENGTH = 1 << 18;
    private static final int UNUSED = -1;

    private PrintLog() {
    }

    static int[] empty() {
        int[] log = new int[LENGTH];
        Arrays.fill(log, 1, LENGTH, UNUSED);
        return log;
    }

    static void print(int[] log, Program program, Snapshot snapshot) throws ReflectiveOperationException {
        int position = 1;
        while (position < LENGTH && log[position] != UNUSED) {
            Site site = program.kernel().printSites().get(log[position++]);
            long[] operands = new long[site.operandCount()];
            for (int i = 0; i < operands.length; i++) {
                operands[i] = Integer.toUnsignedLong(log[position]) | (long) log[position + 1] << Integer.SIZE;
                position += 2;
            }
            new Recipes(program.names(), snapshot, operands).evaluate(site.recipe());
        }
        if (log[0] != position - 1) {
            Log.warn(program.name() + " printed more than one launch can hold; the rest was dropped");
        }
    }
}
