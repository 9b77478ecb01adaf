package com.aparapi;

import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.internal.kernel.KernelDeviceProfile;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelPreferences;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.kernel.KernelRunner;
import dev.bytelift.Profile;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.launch.Devices;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.launch.Fallback;
import dev.bytelift.internal.launch.KernelLimits;
import dev.bytelift.internal.launch.LaunchOptions;
import dev.bytelift.internal.launch.Refusal;
import dev.bytelift.internal.threads.JvmLauncher;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Launches one kernel instance on Bytelift's engine, one launch at a time. It does not lock the kernel, whose work
 * items may need that lock on other threads.
 */
final class Runner {
    /** While a device runs, the engine knows the pass. */
    private static final int PASS_ON_DEVICE = -3;

    private final Kernel kernel;
    private final Engine engine = new Engine(Engine.Owner.FOREIGN);
    /** Not a monitor, which would tie a waiting virtual thread to its carrier. */
    private final Lock lock = new ReentrantLock();
    /** Entries, each with a device. Guarded by the lock. */
    private final Set<List<Object>> built = new HashSet<>();
    private volatile Modes modes;
    /** Where the last launch ran; null before any. */
    private volatile Device lastDevice;
    /** Where the last launch ran, unless the mode has been set since. */
    private volatile Device modeOutcome;
    private volatile int pass = KernelRunner.PASS_ID_COMPLETED_EXECUTION;
    private volatile int passCount;
    private volatile boolean cancelled;
    private volatile List<ProfileInfo> profileInfo;

    /** The range in the groups that it reports. The engine asks only for a kernel that can notice them. */
    private static final class ReportedGroups implements Supplier<dev.bytelift.Range> {
        private final Range range;
        private boolean wasUsed;

        ReportedGroups(Range range) {
            this.range = range;
        }

        @Override
        public dev.bytelift.Range get() {
            wasUsed = true;
            return engineRange(range.globalSizes(), range.localSizes(true));
        }
    }

    Runner(Kernel kernel, Modes modes) {
        this.kernel = kernel;
        this.modes = modes;
    }

    Engine engine() {
        return engine;
    }

    Modes modes() {
        return modes;
    }

    void setModes(Modes changed) {
        modes = changed;
        modeOutcome = null;
    }

    EXECUTION_MODE executionMode() {
        Device outcome = modeOutcome;
        EXECUTION_MODE requested = modes.requested();
        return outcome == null || Modes.typeOf(requested) == null ? requested : Modes.of(outcome.getType());
    }

    Device targetDevice() {
        KernelPreferences preferences = KernelManager.instance().getPreferences(kernel);
        for (Device device : new Route(kernel, modes, null, preferences).devices()) {
            if (!preferences.getFailedDevices().contains(device)) {
                return device;
            }
        }
        return JavaDevice.THREAD_POOL;
    }

    boolean isRunningCL() {
        Device last = lastDevice;
        return (last == null ? targetDevice() : last) instanceof OpenCLDevice;
    }

    int currentPass() {
        int known = pass;
        return known == PASS_ON_DEVICE ? Math.min(engine.completedPasses(), passCount - 1) : known;
    }

    boolean isCancelled() {
        return cancelled;
    }

    void cancel() {
        cancelled = true;
        engine.cancel();
    }

    List<ProfileInfo> profileInfo() {
        return profileInfo;
    }

    void execute(String entry, Range range, int passes) {
        if (passes < 0) {
            throw new IllegalArgumentException("the number of passes must not be negative, but is " + passes);
        }
        lock.lock();
        try {
            long start = System.nanoTime();
            cancelled = false;
            passCount = passes;
            pass = KernelRunner.PASS_ID_PREPARING_EXECUTION;
            try {
                followRoute(entry, range, passes);
            } finally {
                pass = KernelRunner.PASS_ID_COMPLETED_EXECUTION;
            }
            report(entry, start, System.nanoTime());
        } finally {
            lock.unlock();
        }
    }

    /** Builds the kernel. On the JVM there is nothing to build, and Aparapi reports no limits. */
    KernelLimits compile(String entry, Device device) throws Refusal {
        if (device instanceof JavaDevice) {
            return new KernelLimits(0, 1, 0, 0);
        }
        lock.lock();
        try {
            long start = System.nanoTime();
            KernelLimits limits = engine.compile(engineDevice(device), kernel, entry);
            // As in Aparapi, only an instance's first build counts as a run.
            if (!device.equals(lastDevice) && built.add(List.of(entry, device))) {
                long nanos = System.nanoTime() - start;
                KernelManager.instance().getProfile(kernel.getClass()).addLaunch(device, 0, nanos, nanos);
            }
            showSource(entry);
            return limits;
        } finally {
            lock.unlock();
        }
    }

    private void followRoute(String entry, Range range, int passes) {
        KernelPreferences preferences = KernelManager.instance().getPreferences(kernel);
        Route route = new Route(kernel, modes, range.getDevice(), preferences);
        List<Device> devices = route.devices();
        String reason = whyNotAsAsked(route, range);
        if (reason != null) {
            Fallbacks.announce(kernel, reason, null, devices.get(0));
        }
        Device before = lastDevice;
        modeOutcome = new Fallback<Device, Device>() {
            @Override
            protected Device runOn(Device device, boolean isSubstitute) throws Refusal {
                // Set first, because a kernel that throws has also run here.
                lastDevice = device;
                if (device instanceof JavaDevice) {
                    runOnHost(device, entry, range, passes);
                } else {
                    runOnDevice(device, entry, range, passes);
                }
                preferences.setFailed(device, false);
                return device;
            }

            @Override
            protected List<Device> substitutesFor(Device first) {
                return devices.subList(1, devices.size());
            }

            @Override
            protected boolean isOnJvm(Device device) {
                return device instanceof JavaDevice;
            }

            @Override
            protected void announce(Refusal refusal, Device next) {
                Fallbacks.announce(kernel, refusal.getMessage(), refusal, next);
            }

            @Override
            protected void failed(Device device) {
                lastDevice = before;
                preferences.setFailed(device, true);
            }
        }.run(devices.get(0));
    }

    /** Returns null if the route starts where the program expects. */
    private String whyNotAsAsked(Route route, Range range) {
        if (route.missingMode() != null) {
            return "the execution mode is " + route.missingMode() + ", but there is no such OpenCL device";
        }
        boolean leftOpen = range.getDevice() == null && Modes.typeOf(modes.requested()) == null
                && KernelManager.instance().getClass() == KernelManager.class;
        return leftOpen && route.devices().get(0) instanceof JavaDevice ? Devices.selection().problem() : null;
    }

    private void runOnHost(Device device, String entry, Range range, int passes) {
        engine.runOnHost(kernel, device == JavaDevice.ALTERNATIVE_ALGORITHM ? "executeFallbackAlgorithm" : entry,
                () -> runInJava(device, entry, range, passes));
    }

    private void runOnDevice(Device device, String entry, Range range, int passes) throws Refusal {
        dev.bytelift.Device target = engineDevice(device);
        dev.bytelift.Range items = engineRange(range.globalSizes(), range.localSizes(isRestricted(device, target)));
        ReportedGroups reported = new ReportedGroups(range);
        pass = PASS_ON_DEVICE;
        engine.executeOn(target, kernel, entry, items, passes,
                range.isLocalIsDerived() ? LaunchOptions.preferring(reported) : LaunchOptions.ofUserCode(false));
        if (passes > 0 && items.getGlobalSize(0) > 0 && items.getGlobalSize(1) > 0 && items.getGlobalSize(2) > 0) {
            if (reported.wasUsed) {
                settleGroups(range, engine.lastReport());
            }
            showSource(entry);
        }
    }

    private void runInJava(Device device, String entry, Range range, int passes) {
        if (device == JavaDevice.ALTERNATIVE_ALGORITHM) {
            for (int id = 0; id < passes && beginPass(id); id++) {
                kernel.executeFallbackAlgorithm(range, id);
            }
            return;
        }
        int[] local = range.localSizes(GroupUse.mayNotice(kernel));
        if (device == JavaDevice.SEQUENTIAL) {
            JvmLauncher.runInOrder(kernel, entry, range.globalSizes(), local, passes, this::beginPass);
        } else {
            JvmLauncher.run(kernel, entry, range.globalSizes(), local, passes, this::beginPass);
        }
    }

    private boolean beginPass(int id) {
        pass = id;
        return !cancelled;
    }

    private void settleGroups(Range range, Profile launch) {
        int[] used = {launch.localSize(0), launch.localSize(1), launch.localSize(2)};
        for (int dimension = 0; dimension < used.length; dimension++) {
            if (range.getGlobalSize(dimension) % used[dimension] != 0) {
                // The range was padded, which happens only when the kernel turns out not to look at its group.
                return;
            }
        }
        if (!range.adopt(used[0], used[1], used[2]) && Fallbacks.isNew(kernel, "group size")) {
            Log.warn(kernel.getClass().getName() + " cannot run in the groups that its range reported (" + range
                    + "), and ran in groups of " + Arrays.toString(used)
                    + "; if that matters, give the range a size within getKernelMaxWorkGroupSize");
        }
    }

    private void report(String entry, long start, long end) {
        Device device = lastDevice;
        Profile launch = device instanceof OpenCLDevice ? engine.lastReport() : null;
        if (Config.enableProfiling) {
            profileInfo = launch == null ? null : steps(entry, launch, end);
        }
        if (Config.enableExecutionModeReporting) {
            System.out.println("execution complete: " + kernel.getClass().getName() + " on "
                    + device.getShortDescription());
        }
        KernelProfile profile = KernelManager.instance().getProfile(kernel.getClass());
        profile.addLaunch(device, launch == null ? 0 : launch.translateNanos(),
                launch == null ? 0 : launch.buildNanos(), end - start);
        if (Config.dumpProfileOnExecution) {
            System.out.println(KernelDeviceProfile.getTableHeader());
            System.out.println(profile.getDeviceProfile(device).getLastAsTableRow());
        }
    }

    private void showSource(String entry) {
        if (Config.enableShowGeneratedOpenCL) {
            String source = engine.openClSource(kernel, entry);
            if (Fallbacks.isNew(kernel, source)) {
                System.out.println(source);
            }
        }
    }

    private static List<ProfileInfo> steps(String entry, Profile launch, long end) {
        long download = end - launch.downloadNanos();
        long run = download - launch.kernelNanos();
        long upload = run - launch.uploadNanos();
        return List.of(step("upload", ProfileInfo.TYPE.W, upload, run), step(entry, ProfileInfo.TYPE.X, run, download),
                step("download", ProfileInfo.TYPE.R, download, end));
    }

    private static ProfileInfo step(String label, ProfileInfo.TYPE type, long start, long end) {
        return new ProfileInfo(label, type.ordinal(), start, end, start, start);
    }

    /** Whether the program has lowered the device's limits, which the engine's own choice would ignore. */
    private static boolean isRestricted(Device device, dev.bytelift.Device real) {
        return device.getMaxWorkGroupSize() < real.getMaxWorkGroupSize()
                || Arrays.compare(device.getMaxWorkItemSize(), real.getMaxWorkItemSize()) < 0;
    }

    private static dev.bytelift.Device engineDevice(Device device) {
        List<dev.bytelift.Device> all = dev.bytelift.Device.all();
        long index = device.getDeviceId() - 1;
        if (!(device instanceof OpenCLDevice) || index < 0 || index >= all.size()) {
            throw new IllegalArgumentException("device " + device.getDeviceId()
                    + " is none of those that OpenCLDevice.listDevices gives");
        }
        return all.get((int) index);
    }

    private static dev.bytelift.Range engineRange(int[] global, int[] local) {
        return switch (global.length) {
            case 1 -> local == null
                    ? dev.bytelift.Range.create(global[0]) : dev.bytelift.Range.create(global[0], local[0]);
            case 2 -> local == null ? dev.bytelift.Range.create2D(global[0], global[1])
                    : dev.bytelift.Range.create2D(global[0], global[1], local[0], local[1]);
            default -> local == null ? dev.bytelift.Range.create3D(global[0], global[1], global[2])
                    : dev.bytelift.Range.create3D(global[0], global[1], global[2], local[0], local[1], local[2]);
        };
    }
}
