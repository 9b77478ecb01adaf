package dev.bytelift.internal.launch;

import dev.bytelift.DeviceException;
import dev.bytelift.Range;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.threads.JvmLauncher;
import dev.bytelift.internal.threads.PassControl;

/** The rest of a launch whose device has left items to the JVM: those items, and then the remaining passes. */
final class HandOver implements PassControl {
    /** With more than this share of the items, the copies cost more than the device saves. */
    private static final int MANY_ONE_IN = 4;
    /** A tiny launch says little about later ones. */
    private static final int FEWEST_OF_MANY = 64;

    private final Engine engine;
    private final Request request;
    private final Progress progress;
    private final int[] global;
    private int[] local;
    private long handedOver;

    HandOver(Engine engine, Request request, Progress progress) {
        this.engine = engine;
        this.request = request;
        this.progress = progress;
        global = new int[request.range().getDims()];
        for (int dimension = 0; dimension < global.length; dimension++) {
            global[dimension] = request.range().getGlobalSize(dimension);
        }
    }

    /** {@code first} is the launch that has just ended. */
    void finish(DeviceLaunch first) {
        try {
            for (DeviceLaunch launch = first; launch != null && launch.handedOver() != null;) {
                launch = resumeAt(runItems(launch) + 1);
            }
        } finally {
            engine.recordHandedOver(handedOver);
        }
    }

    /** Items of a pass that has begun run even if the launch is cancelled. */
    @Override
    public boolean beginPass(int pass) {
        return true;
    }

    @Override
    public boolean mustStop() {
        return progress.mustStop();
    }

    /** Returns their pass. */
    private int runItems(DeviceLaunch launch) {
        HandOverLog log = launch.handedOver();
        long marked = log.markedItems();
        handedOver += marked;
        local = groupOf(launch);
        progress.startAt(0);
        progress.passesDone(log.pass());
        engine.runOnHost(request, () -> JvmLauncher.runMarked(request.receiver(), request.entry(), global, local,
                log.pass(), log.marks(), this));
        progress.throwIfInterrupted();
        if (!Settings.fallback()) {
            throw new DeviceException(log.reason());
        }
        if (Log.isEnabled(Log.Level.INFO)) {
            Log.info(marked + " of " + log.items() + " work items were handed over to JVM threads: "
                    + Log.withoutSeverity(log.reason()));
        }
        if (marked >= FEWEST_OF_MANY && marked > log.items() / MANY_ONE_IN) {
            log.program().retire(log.reason() + "\n" + marked + " of " + log.items() + " work items got there.");
        }
        return log.pass();
    }

    /** Null if the sizes are left open. */
    private int[] groupOf(DeviceLaunch launch) {
        Range range = request.range();
        boolean usesGroup = launch.handedOver().program().usesGroup();
        int[] sizes = new int[global.length];
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            sizes[dimension] = usesGroup ? launch.localSize(dimension) : range.getLocalSize(dimension);
            if (sizes[dimension] == 0 || global[dimension] % sizes[dimension] != 0) {
                return null;
            }
        }
        return sizes;
    }

    /** Returns null if no device has run anything. */
    private DeviceLaunch resumeAt(int pass) {
        if (!progress.passesDone(pass) || pass == request.passes()) {
            if (pass < request.passes()) {
                progress.throwIfInterrupted();
            }
            return null;
        }
        progress.startAt(pass);
        DeviceLaunch launch = new DeviceLaunch(engine, new Request(request.receiver(), request.entry(), request.range(),
                request.passes() - pass, request.device(), request.options()));
        try {
            launch.run(progress);
            return launch;
        } catch (Refusal refusal) {
            // Earlier passes have run, so the launch cannot fall back as a whole.
            if (refusal.claimWarning()) {
                Log.warn(Log.withoutSeverity(refusal.getMessage()) + "\nRunning the remaining passes on JVM threads.");
            }
            progress.startAt(0);
            engine.runOnHost(request, () -> JvmLauncher.runFrom(request.receiver(), request.entry(), global, local,
                    pass, request.passes(), progress));
            progress.throwIfInterrupted();
            engine.setCompletedPasses(progress.begunPasses());
            return null;
        }
    }
}
