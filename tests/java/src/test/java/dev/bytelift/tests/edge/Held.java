package dev.bytelift.tests.edge;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Keeps a launch between its start and its end, so that a test can act in between without racing. */
final class Held extends Kernel {
    private final int[] gate;

    private Held(int[] gate) {
        this.gate = gate;
    }

    @Override
    public void run() {
        gate[gate.length - 1]++;
    }

    /**
     * Starts the kernel behind an endless launch, runs {@code meanwhile}, and lets the kernel finish.
     *
     * @param gate an array of the kernel's, whose last element is spare
     */
    static void during(Kernel kernel, int size, int[] gate, Runnable meanwhile) {
        Held ahead = new Held(gate);
        CompletableFuture<Void> endless = ahead.executeAsync(1, Integer.MAX_VALUE);
        CompletableFuture<Void> launch;
        try {
            launch = kernel.executeAsync(size);
            meanwhile.run();
            assertFalse(launch.isDone(), "the launch did not wait");
        } finally {
            ahead.cancelPasses();
            endless.join();
        }
        try {
            launch.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        }
        assertNotSame(Device.jvm(), kernel.getLastDevice());
    }
}
