package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import java.util.concurrent.CompletableFuture;

/** The launch state of one kernel instance. */
public final class Engine {
    public void execute(Object receiver, String entry, Range range, int passes) {
        throw new UnsupportedOperationException();
    }

    public void executeOn(Device target, Object receiver, String entry, Range range, int passes) throws Refusal {
        throw new UnsupportedOperationException();
    }

    public void executePreferringGroup(Device target, Object receiver, String entry, Range range, int passes)
            throws Refusal {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> executeAsync(Object receiver, String entry, Range range, int passes) {
        throw new UnsupportedOperationException();
    }

    public KernelLimits compile(Device target, Object receiver, String entry) throws Refusal {
        throw new UnsupportedOperationException();
    }

    public String openClSource(Object receiver, String entry) {
        throw new UnsupportedOperationException();
    }

    public LaunchReport lastReport() {
        throw new UnsupportedOperationException();
    }

    public Transfers transfers() {
        throw new UnsupportedOperationException();
    }

    public int completedPasses() {
        throw new UnsupportedOperationException();
    }

    public void cancel() {
        throw new UnsupportedOperationException();
    }

    public void setExplicit(boolean explicit) {
        throw new UnsupportedOperationException();
    }

    public boolean isExplicit() {
        throw new UnsupportedOperationException();
    }

    public void setDevice(Device device) {
        throw new UnsupportedOperationException();
    }

    public void put(Object array) {
        throw new UnsupportedOperationException();
    }

    public void put(Object array, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    public void markChanged(Object array) {
        throw new UnsupportedOperationException();
    }

    public void get(Object array) {
        throw new UnsupportedOperationException();
    }

    public void get(Object array, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    public void release() {
        throw new UnsupportedOperationException();
    }
}
