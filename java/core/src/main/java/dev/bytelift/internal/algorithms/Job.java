package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.launch.Fallback;
import dev.bytelift.internal.launch.Refusal;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * One call of an algorithm, with valid arguments.
 *
 * <p>Each is a single launch, whose passes are the algorithm's phases. So it is ordered, captured, stopped by a
 * failure and moved to JVM threads as a whole, like any kernel. Only clearing its output may come before.
 *
 * @param <R> the result
 */
public abstract class Job<R> {
    Job() {
    }

    /** The form for CPU devices and JVM threads, which has no barriers. */
    abstract Launch serially(Device device);

    /**
     * The form for GPUs, which must give the same bits; null if there is only one form. It fits 32 KiB of local memory,
     * the least that OpenCL promises. A device that refuses its groups gets the serial form.
     */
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
        // A timeout completes the future from outside.
        future.whenComplete((value, failure) -> launch.completeExceptionally(new CancellationException()));
        launch.thenRun(() -> future.complete(result())).exceptionally(failure -> {
            future.completeExceptionally(failure.getCause());
            return null;
        });
        return future;
    }

    /** The result is null unless {@code isAsync}. */
    private CompletableFuture<Void> launch(boolean isAsync) {
        return new Fallback.OnDevices<CompletableFuture<Void>>() {
            @Override
            protected CompletableFuture<Void> runOn(Device device, boolean isSubstitute) throws Refusal {
                return launchOn(device, isAsync);
            }
        }.run(Fallback.defaultDevice());
    }

    private CompletableFuture<Void> launchOn(Device device, boolean isAsync) throws Refusal {
        if (device == Device.jvm()) {
            Launch launch = serially(device);
            launchOn(device, launch.withKernel(KernelCopies.of(launch.kernel())), false);
            return CompletableFuture.completedFuture(null);
        }
        boolean wantsGroups = device.getType() != Device.Type.CPU || Settings.tiling() == Settings.Tiling.AS_ON_GPU;
        Launch inGroups = wantsGroups ? inGroups(device) : null;
        try {
            return launchOn(device, inGroups == null ? serially(device) : inGroups, isAsync);
        } catch (Refusal refusal) {
            if (inGroups == null || !refusal.isAboutGroupSize()) {
                throw refusal;
            }
            return launchOn(device, serially(device), isAsync);
        }
    }

    private static CompletableFuture<Void> launchOn(Device device, Launch launch, boolean isAsync) throws Refusal {
        CompletableFuture<Void> before = launch.before() == null ? null : launchOn(device, launch.before(), isAsync);
        if (isAsync) {
            CompletableFuture<Void> done = Engine.CALLS.executeAsyncOn(device, launch.kernel(), Launch.ENTRY,
                    launch.range(), launch.passes(), launch.options());
            if (before != null) {
                before.exceptionally(failure -> {
                    done.completeExceptionally(failure);
                    return null;
                });
            }
            return done;
        }
        Engine.CALLS.executeOn(device, launch.kernel(), Launch.ENTRY, launch.range(), launch.passes(),
                launch.options());
        return null;
    }
}
