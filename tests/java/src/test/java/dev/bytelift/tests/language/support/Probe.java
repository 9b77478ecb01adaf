package dev.bytelift.tests.language.support;

import dev.bytelift.Kernel;

/** A kernel whose work items can also be called as plain Java. Each reports a sequence of values with out. */
public abstract class Probe extends Kernel {
    static final int SLOTS = 256;

    long[] results;
    int next;

    protected abstract void item(int i);

    @Override
    public final void run() {
        start(getGlobalId());
    }

    final void start(int i) {
        next = i * SLOTS;
        item(i);
    }

    protected final void out(long value) {
        results[next++] = value;
    }

    protected final void out(boolean value) {
        out(value ? 1 : 0);
    }

    protected final void out(int value) {
        out((long) value);
    }

    /** Compares by bits, so that -0.0 is not 0.0, with one pattern for every NaN. */
    protected final void out(float value) {
        out(value != value ? 0x7fc00000 : Float.floatToRawIntBits(value));
    }

    protected final void out(double value) {
        out(value != value ? 0x7ff8000000000000L : Double.doubleToRawLongBits(value));
    }
}
