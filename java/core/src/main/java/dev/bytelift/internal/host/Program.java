package dev.bytelift.internal.host;

/** One translation. */
public final class Program {
    private volatile Object attachment;

    Program() {
    }

    /** A native {@code bytelift::Translation*}, valid while this object is reachable. */
    public long handle() {
        return 0;
    }

    public String name() {
        return "";
    }

    public int bufferCount() {
        return 0;
    }

    public boolean mayRead(int buffer) {
        return true;
    }

    public boolean mayWrite(int buffer) {
        return true;
    }

    public boolean hasBarriers() {
        return false;
    }

    public boolean usesGroup() {
        return false;
    }

    /** The launch path's own state for this program, or null. */
    public Object attachment() {
        return attachment;
    }

    public void attach(Object state) {
        attachment = state;
    }
}
