package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.profile.Profiling;
import dev.bytelift.internal.profile.Watch;
import dev.bytelift.internal.threads.JvmLauncher;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The launch state of one kernel instance, and the choice between a device and JVM threads. It is thread-safe. */
public final class Engine {
    private static final Transfers NO_TRANSFERS = new Transfers(0, 0);
    private static final Set<String> REPORTED_PROBLEMS = ConcurrentHashMap.newKeySet();

    private record Source(NativeKernel kernel, Device device, int variant) {
        boolean is(NativeKernel otherKernel, Device otherDevice, int otherVariant) {
            return kernel == otherKernel && device == otherDevice && variant == otherVariant;
        }
    }

    private final Usage usage = new Usage();
    private volatile boolean explicit;
    private volatile Device device;
    private final AtomicInteger completedPasses = new AtomicInteger();
    private volatile int cancellations;
    private final AtomicReference<Workspace> spareWorkspace = new AtomicReference<>();
    private LaunchReport lastReport;
    private Request.Result lastResult;
    private Device lastDevice;
    private long lastTranslateNanos;
    private Source lastSource;
    private long uploadedBytes;
    private long downloadedBytes;

    /** Creates the state of a kernel in implicit mode, for the default device. */
    public Engine() {
    }

    /** Runs on the range's device, else this engine's, else the default one, and falls back if that refuses. */
    public void execute(Object receiver, String entry, Range range, int passes) {
        Request request = request(deviceFor(range), receiver, entry, range, passes, false);
        try {
            run(request);
        } catch (Refusal refusal) {
            fallBack(request, refusal);
        }
    }

    /** Runs on {@code target}, which may be the JVM's threads, and never falls back. */
    public void executeOn(Device target, Object receiver, String entry, Range range, int passes) throws Refusal {
        run(request(target, receiver, entry, range, passes, false));
    }

    /** Like {@link #executeOn}, but a group size that the kernel does not allow is replaced. */
    public void executePreferringGroup(Device target, Object receiver, String entry, Range range, int passes)
            throws Refusal {
        run(request(target, receiver, entry, range, passes, true));
    }

    /** Like {@link #execute}. JVM threads cannot capture the kernel's inputs, so they finish before this returns. */
    public CompletableFuture<Void> executeAsync(Object receiver, String entry, Range range, int passes) {
        Objects.requireNonNull(range, "range");
        try {
            Request request = request(deviceFor(range), receiver, entry, range, passes, false);
            return startOrFallBack(request);
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Like {@link #executeAsync}, but never falls back, and throws what keeps the launch from starting. */
    public CompletableFuture<Void> executeAsyncOn(Device target, Object receiver, String entry, Range range, int passes)
            throws Refusal {
        return start(request(target, receiver, entry, range, passes, false));
    }

    /** Runs host code that may use the receiver's arrays: results come down first, and device copies go stale. */
    public void runOnHost(Object receiver, Runnable work) {
        FieldWrites.beforeBinding();
        Object[] arrays = ReachableArrays.from(receiver);
        if (arrays.length == 0) {
            work.run();
            return;
        }
        count(0, Copies.getAccessible(Part.all(arrays)));
        Copies.discardClean(arrays);
        try {
            work.run();
        } finally {
            Copies.discardClean(arrays);
        }
    }

    /** Translates and builds without running anything. */
    public KernelLimits compile(Device target, Object receiver, String entry) throws Refusal {
        if (target == Device.jvm()) {
            return new KernelLimits(JvmLauncher.MAX_GROUP_SIZE, 1, 0, 0);
        }
        TranslatedCall call = TranslatedCall.of(receiver, entry);
        return call.translation().limits(target, call.inputs());
    }

    /** The source of the last launch on a device, or else the one with every check. */
    public String openClSource(Object receiver, String entry) {
        Source source;
        synchronized (this) {
            source = lastSource;
        }
        if (source != null) {
            return source.kernel().source(source.device(), source.variant());
        }
        if (!NativeLibrary.isAvailable()) {
            throw new DeviceException(NativeLibrary.problem());
        }
        try {
            return TranslatedCall.of(receiver, entry).translation().source(Device.jvm(), -1);
        } catch (Refusal refusal) {
            throw new DeviceException(refusal.getMessage());
        }
    }

    /** Null before the first launch. */
    public synchronized LaunchReport lastReport() {
        if (lastReport == null && lastResult != null) {
            lastReport = lastResult.report(lastDevice, lastTranslateNanos);
        }
        return lastReport;
    }

    public synchronized Transfers transfers() {
        return new Transfers(uploadedBytes, downloadedBytes);
    }

    public int completedPasses() {
        return completedPasses.get();
    }

    /** Stops the launches that have been started, after a whole pass. Later ones are not affected. */
    public synchronized void cancel() {
        cancellations++;
    }

    public void setExplicit(boolean explicit) {
        this.explicit = explicit;
    }

    public boolean isExplicit() {
        return explicit;
    }

    /** Null stands for the default device. */
    public void setDevice(Device device) {
        this.device = device;
    }

    public void put(Object array) {
        put(Part.of(array));
    }

    public void put(Object array, int offset, int length) {
        put(Part.of(array, offset, length));
    }

    /** A put that copies nothing yet: the array goes up when a launch needs it. */
    public void markChanged(Object array) {
        Copies.discard(Part.of(array));
    }

    public void get(Object array) {
        count(0, Copies.get(Part.of(array)));
    }

    public void get(Object array, int offset, int length) {
        count(0, Copies.get(Part.of(array, offset, length)));
    }

    /** Frees the device copies that only this kernel has used, unless they hold unfetched results. */
    public void release() {
        usage.release();
    }

    Usage usage() {
        return usage;
    }

    int cancellations() {
        return cancellations;
    }

    void setCompletedPasses(int passes) {
        completedPasses.setRelease(passes);
    }

    Workspace takeWorkspace() {
        Workspace spare = spareWorkspace.getAndSet(null);
        return spare == null ? new Workspace() : spare;
    }

    void keepWorkspace(Workspace workspace) {
        spareWorkspace.setRelease(workspace);
    }

    /** {@code kernel} is null for code that was not translated. The report is only made if somebody asks for it. */
    synchronized void record(Device ranOn, Request.Result result, long translateNanos, NativeKernel kernel) {
        if (lastResult == null) {
            lastResult = new Request.Result();
        }
        lastResult.copyFrom(result);
        lastDevice = ranOn;
        lastTranslateNanos = translateNanos;
        lastReport = null;
        if (kernel != null && (lastSource == null || !lastSource.is(kernel, ranOn, result.variant()))) {
            lastSource = new Source(kernel, ranOn, result.variant());
        }
        uploadedBytes += result.totalUploadedBytes();
        downloadedBytes += result.totalDownloadedBytes();
    }

    private synchronized void recordWithoutDevice(LaunchReport report) {
        lastReport = report;
    }

    private synchronized void count(long uploaded, long downloaded) {
        uploadedBytes += uploaded;
        downloadedBytes += downloaded;
    }

    private void put(Part part) {
        Device target = device;
        if (target == null) {
            LaunchReport last = lastReport();
            target = last != null ? last.device() : Device.getDefault();
        }
        if (target == Device.jvm()) {
            Copies.discard(part);
        } else {
            count(explicit ? Copies.put(part, target, usage) : Copies.putResidents(part, target), 0);
        }
    }

    private static Request request(Device target, Object receiver, String entry, Range range, int passes,
            boolean groupIsWish) {
        if (passes < 0) {
            throw new IllegalArgumentException("the number of passes must be 0 or more, not " + passes);
        }
        return new Request(receiver, entry, range, passes, target, groupIsWish);
    }

    private Device deviceFor(Range range) {
        Device named = Objects.requireNonNull(range, "range").getDevice();
        named = named != null ? named : device;
        return named != null ? named : defaultDevice();
    }

    /** The device that {@code bytelift.device} selects, or JVM threads after a warning if it selects none. */
    public static Device defaultDevice() {
        Devices.Selection selection = Devices.selection();
        String problem = selection.problem();
        if (problem != null) {
            allowFallback(new Refusal(problem, () -> REPORTED_PROBLEMS.add(problem)));
        }
        return selection.device();
    }

    /** Warns once, or throws if {@code bytelift.fallback} is off. */
    public static void allowFallback(Refusal refusal) {
        if (!Settings.fallback()) {
            throw Throwables.rethrow(refusal.asFailure());
        }
        if (refusal.claimWarning()) {
            Log.warn(refusal.getMessage().stripTrailing() + "\nRunning on JVM threads instead.");
        }
    }

    private void fallBack(Request request, Refusal refusal) {
        allowFallback(refusal);
        refusal.runInstead(() -> runOnJvm(request.on(Device.jvm())));
    }

    private CompletableFuture<Void> startOrFallBack(Request request) {
        try {
            return start(request);
        } catch (Refusal refusal) {
            fallBack(request, refusal);
            return CompletableFuture.completedFuture(null);
        }
    }

    private CompletableFuture<Void> start(Request request) throws Refusal {
        if (request.device() == Device.jvm() || request.isEmpty()) {
            return runNow(request);
        }
        setCompletedPasses(0);
        try {
            return AsyncLaunch.start(this, request);
        } catch (Refusal refusal) {
            // Inputs that the device has no room for cannot be captured, but they may pass through it in slices.
            // Memory that is confined to this thread must also be used here.
            return runNow(request);
        }
    }

    private CompletableFuture<Void> runNow(Request request) throws Refusal {
        try {
            run(request);
            return CompletableFuture.completedFuture(null);
        } catch (Refusal refusal) {
            throw refusal;
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    private void run(Request request) throws Refusal {
        setCompletedPasses(0);
        if (request.isEmpty()) {
            recordWithoutDevice(reportWithoutDevice(request, 0));
        } else if (request.device() == Device.jvm()) {
            runOnJvm(request);
        } else {
            new DeviceLaunch(this, request).run();
        }
    }

    private void runOnJvm(Request request) {
        Range range = request.range();
        int[] global = new int[range.getDims()];
        int[] local = new int[global.length];
        for (int dimension = 0; dimension < global.length; dimension++) {
            global[dimension] = range.getGlobalSize(dimension);
            local[dimension] = range.getLocalSize(dimension);
        }
        Progress progress = new Progress(this);
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long start = System.nanoTime();
        try {
            runOnHost(request.receiver(), () -> JvmLauncher.run(request.receiver(), request.entry(), global,
                    request.hasGroupSize() ? local : null, request.passes(), progress));
            setCompletedPasses(progress.begunPasses());
        } finally {
            LaunchReport report = reportWithoutDevice(request, System.nanoTime() - start);
            if (watch != null) {
                watch.launched(request.receiver(), range, progress.begunPasses(), report);
            }
            recordWithoutDevice(report);
        }
    }

    private static LaunchReport reportWithoutDevice(Request request, long kernelNanos) {
        Range range = request.range();
        return new LaunchReport(request.device(), range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2),
                0, 0, 0, kernelNanos, 0, NO_TRANSFERS, false);
    }
}
