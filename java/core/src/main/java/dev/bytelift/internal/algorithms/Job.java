package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.launch.Refusal;
import java.util.concurrent.CompletableFuture;

/**
 * One call of an algorithm, with valid arguments.
 *
 * <p>Each is a single launch, whose passes are the algorithm's phases. So it is ordered, captured, stopped by a
 * failure and moved to JVM threads as a whole, like any kernel.
 *
 * @param <R> the result
 */
public abstract class Job<R> {
    Job() {
    }

    /** The form for CPU devices and JVM threads, which has no barriers. */
    abstract Launch serially(Device device);

    /** The form for GPUs, which must give the same bits; null if there is only one form. */
    Launch inGroups(Device device) {
        return null;
    }

    /** Called once the launch is over. */
    R result() {
        return null;
    }

    public final R run() {
        launch(false);
        return result();
    }

    public final CompletableFuture<R> start() {
        CompletableFuture<Void> launch;
        try {
            launch = launch(true);
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
        CompletableFuture<R> future = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterruptIfRunning) {
                launch.cancel(mayInterruptIfRunning);
                return super.cancel(mayInterruptIfRunning);
            }
        };
        launch.thenRun(() -> future.complete(result())).exceptionally(failure -> {
            future.completeExceptionally(failure.getCause());
            return null;
        });
        return future;
    }

    private CompletableFuture<Void> launch(boolean isAsync) {
        Device device = Engine.defaultDevice();
        try {
            if (device != Device.jvm()) {
                return launchOn(device, isAsync);
            }
            launchOnJvm();
        } catch (Refusal refusal) {
            Engine.allowFallback(refusal);
            refusal.runInstead(this::launchOnJvm);
        }
        return CompletableFuture.completedFuture(null);
    }

    private void launchOnJvm() {
        Launch launch = serially(Device.jvm());
        new Engine().execute(KernelCopies.of(launch.kernel()), Launch.ENTRY, launch.range().on(Device.jvm()),
                launch.passes());
    }

    private CompletableFuture<Void> launchOn(Device device, boolean isAsync) throws Refusal {
        boolean wantsGroups = device.getType() != Device.Type.CPU || Settings.tiling() == Settings.Tiling.AS_ON_GPU;
        Launch inGroups = wantsGroups ? inGroups(device) : null;
        if (inGroups != null) {
            Engine engine = new Engine();
            try {
                return launchOn(device, engine, inGroups, isAsync);
            } catch (IllegalArgumentException e) {
                // Unless the user's code threw this, the groups are too large for the device, and nothing has run.
                if (engine.lastReport() != null) {
                    throw e;
                }
            }
        }
        return launchOn(device, new Engine(), serially(device), isAsync);
    }

    private static CompletableFuture<Void> launchOn(Device device, Engine engine, Launch launch, boolean isAsync)
            throws Refusal {
        if (isAsync) {
            return engine.executeAsyncOn(device, launch.kernel(), Launch.ENTRY, launch.range(), launch.passes());
        }
        engine.executeOn(device, launch.kernel(), Launch.ENTRY, launch.range(), launch.passes());
        return CompletableFuture.completedFuture(null);
    }
}
