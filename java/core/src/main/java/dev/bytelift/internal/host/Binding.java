package dev.bytelift.internal.host;

/** A program with the values of one launch. */
public final class Binding {
    Binding() {
    }

    public Program program() {
        return new Program();
    }

    public long[] inputs() {
        return new long[0];
    }

    public Object[] buffers() {
        return new Object[0];
    }

    public boolean isTransient(int buffer) {
        return false;
    }

    /** The time that binding spent translating; 0 when an earlier translation served. */
    public long translationNanos() {
        return 0;
    }

    public void finish() {
        throw new UnsupportedOperationException();
    }

    public Throwable failure(int site, int[] globalId, int pass, long[] operands) {
        throw new UnsupportedOperationException();
    }
}
