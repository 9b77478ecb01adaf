package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.Opaque;
import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.profile.Profiling;
import dev.bytelift.internal.profile.Watch;
import dev.bytelift.internal.threads.JvmLauncher;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** The launch state of one kernel instance, and its way to devices and JVM threads. It is thread-safe. */
public final class Engine extends Opaque {
    /** For loops and algorithms. Nothing can be asked about their launches, so it has no state. */
    public static final Engine CALLS = new Engine(Owner.CALL);

    private static final Transfers NO_TRANSFERS = new Transfers(0, 0);
    /** Queued passes cannot be interrupted, and they count as one launch towards the queue's bound. */
    private static final int MOST_QUEUED_PASSES = 64;
    /** With more passes, a kernel's caller may want to watch or cancel them, so the launch waits. */
    private static final int MOST_UNWATCHED_PASSES = 2;

    /** Whose launches these are. That decides what callers can observe of them. */
    public enum Owner {
        /** A {@link dev.bytelift.Kernel}, which shows its passes and its last profile. */
        KERNEL,
        /** One call of a loop or an algorithm, which shows nothing. */
        CALL,
        /** The drop-in, or hand-written code. Its launches always wait, and ignore interrupts. */
        FOREIGN
    }

    private record Source(NativeKernel kernel, Device device, int variant) {
        boolean is(NativeKernel otherKernel, Device otherDevice, int otherVariant) {
            return kernel == otherKernel && device == otherDevice && variant == otherVariant;
        }
    }

    private final Owner owner;
    /** Null for a call, which is never explicit. */
    private final ExplicitArrays explicitArrays;
    private volatile boolean explicit;
    private volatile Device device;
    private volatile int completedPasses;
    private volatile int cancellations;
    private volatile boolean wasProfileRead;
    private volatile long timer;
    private LaunchReport lastReport;
    private Result lastResult;
    private Device lastDevice;
    private long lastTranslateNanos;
    private Source lastSource;
    private long uploadedBytes;
    private long downloadedBytes;

    /** Creates the state of a kernel in implicit mode, for the default device. */
    public Engine(Owner owner) {
        this.owner = owner;
        explicitArrays = owner == Owner.CALL ? null : new ExplicitArrays();
    }

    /** Runs on the range's device, else this engine's, else the default one, and falls back if that refuses. */
    public void execute(Object receiver, String entry, Range range, int passes) {
        new Attempt(receiver, entry, range, passes, false).run(deviceFor(range));
    }

    /** Like {@link #execute}. JVM threads cannot capture the kernel's inputs, so they finish before this returns. */
    public CompletableFuture<Void> executeAsync(Object receiver, String entry, Range range, int passes) {
        Objects.requireNonNull(range, "range");
        try {
            return new Attempt(receiver, entry, range, passes, true).run(deviceFor(range));
        } catch (Throwable failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Runs on {@code target}, which may be the JVM's threads, and never falls back. */
    public void executeOn(Device target, Object receiver, String entry, Range range, int passes,
            LaunchOptions options) throws Refusal {
        run(request(target, receiver, entry, range, passes, options));
    }

    /** Like {@link #executeAsync}, but never falls back, and throws what keeps the launch from starting. */
    public CompletableFuture<Void> executeAsyncOn(Device target, Object receiver, String entry, Range range, int passes,
            LaunchOptions options) throws Refusal {
        return start(request(target, receiver, entry, range, passes, options));
    }

    /** Runs {@code work}, which calls the receiver's method {@code entry} on JVM threads, in its turn. */
    public void runOnHost(Object receiver, String entry, Runnable work) {
        runOnHost(new HostLaunch(receiver, entry, false), work);
    }

    void runOnHost(Request request, Runnable work) {
        runOnHost(new HostLaunch(request.receiver(), request.entry(), request.options().builtIn != null), work);
    }

    private void runOnHost(HostLaunch launch, Runnable work) {
        try {
            launch.run(work);
        } finally {
            count(0, launch.downloadedBytes());
        }
    }

    /** Translates and builds without running anything. */
    public KernelLimits compile(Device target, Object receiver, String entry) throws Refusal {
        if (target == Device.jvm()) {
            return new KernelLimits(JvmLauncher.MAX_GROUP_SIZE, 1, 0, 0);
        }
        TranslatedCall call = TranslatedCall.of(receiver, entry, false);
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
            return TranslatedCall.of(receiver, entry, false).translation().source(Device.jvm(), -1);
        } catch (Refusal refusal) {
            throw new DeviceException(refusal.getMessage());
        }
    }

    /** Null before the first launch. It waits for a queued one. */
    public LaunchReport lastReport() {
        wasProfileRead = true;
        LaunchReport report;
        long handle;
        synchronized (this) {
            if (lastReport != null || lastResult == null) {
                return lastReport;
            }
            report = lastResult.report(lastDevice, lastTranslateNanos);
            handle = lastResult.isQueued() ? timer : 0;
        }
        return handle == 0 ? report
                : report.withKernelNanos(LaunchThreads.blocking(() -> NativeRuntime.awaitKernelNanos(handle)));
    }

    /** Null before the first launch. */
    public synchronized Device lastDevice() {
        return lastDevice;
    }

    public synchronized Transfers transfers() {
        return new Transfers(uploadedBytes, downloadedBytes);
    }

    public int completedPasses() {
        return completedPasses;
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
        put(ArrayPart.of(array, true));
    }

    public void put(Object array, int offset, int length) {
        put(ArrayPart.of(array, offset, length));
    }

    /** A put that copies nothing yet: the array goes up when a launch needs it. */
    public void markChanged(Object array) {
        Copies.discard(ArrayPart.of(array, true));
    }

    public void get(Object array) {
        count(0, Copies.get(ArrayPart.of(array, true)));
    }

    public void get(Object array, int offset, int length) {
        count(0, Copies.get(ArrayPart.of(array, offset, length)));
    }

    /** Frees the device copies that only this kernel has used, unless they hold unfetched results. */
    public void release() {
        explicitArrays.release();
    }

    ExplicitArrays explicitArrays() {
        return explicitArrays;
    }

    int cancellations() {
        return cancellations;
    }

    void setCompletedPasses(int passes) {
        if (owner != Owner.CALL) {
            completedPasses = passes;
        }
    }

    /** For a launch that this thread waits for. */
    Progress newProgress() {
        return new Progress(this, owner == Owner.FOREIGN ? null : Thread.currentThread());
    }

    boolean mayQueue(int passes) {
        return owner != Owner.FOREIGN && !explicit
                && passes <= (owner == Owner.CALL ? MOST_QUEUED_PASSES : MOST_UNWATCHED_PASSES);
    }

    /** Timing a queued launch slows it down, so brief ones are all timed only once somebody has asked. */
    Request.TimeWanted timeWanted() {
        if (owner == Owner.CALL) {
            return Request.TimeWanted.NO;
        }
        return wasProfileRead ? Request.TimeWanted.EXACTLY : Request.TimeWanted.ROUGHLY;
    }

    /** Where a queued launch leaves its time; 0 if nobody can ask for that. */
    long timer() {
        if (timer == 0 && owner != Owner.CALL) {
            createTimer();
        }
        return timer;
    }

    private synchronized void createTimer() {
        if (timer == 0) {
            timer = NativeRuntime.createTimer();
            Reclaimer.freeWith(this, timer);
        }
    }

    /** {@code kernel} is null for code that was not translated. The report is only made if somebody asks for it. */
    void record(Device ranOn, Result result, long translateNanos, NativeKernel kernel) {
        if (owner != Owner.CALL) {
            keep(ranOn, result, translateNanos, kernel);
        }
    }

    private synchronized void keep(Device ranOn, Result result, long translateNanos, NativeKernel kernel) {
        lastResult = lastResult == null ? new Result() : lastResult;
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

    synchronized void recordHandedOver(long items) {
        if (owner != Owner.CALL) {
            lastReport = lastResult.report(lastDevice, lastTranslateNanos).withHandedOver(items);
        }
    }

    private synchronized void recordWithoutDevice(LaunchReport report) {
        if (owner != Owner.CALL) {
            lastReport = report;
            lastDevice = report.device();
        }
    }

    private synchronized void count(long uploaded, long downloaded) {
        uploadedBytes += uploaded;
        downloadedBytes += downloaded;
    }

    private void put(ArrayPart part) {
        Device target = device;
        target = target == null ? lastDevice() : target;
        target = target == null ? Device.getDefault() : target;
        if (target == Device.jvm()) {
            Copies.discard(part);
        } else {
            count(Copies.put(part, target, explicit ? explicitArrays : null), 0);
        }
    }

    private static Request request(Device target, Object receiver, String entry, Range range, int passes,
            LaunchOptions options) {
        if (passes < 0) {
            throw new IllegalArgumentException("the number of passes must be 0 or more, not " + passes);
        }
        return new Request(receiver, entry, range, passes, target, options);
    }

    private Device deviceFor(Range range) {
        Device named = Objects.requireNonNull(range, "range").getDevice();
        named = named != null ? named : device;
        return named != null ? named : Fallback.defaultDevice();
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
            // Memory that is confined to this thread must also be used here, as must a kernel that may need the JVM.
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
            Progress progress = newProgress();
            DeviceLaunch launch = new DeviceLaunch(this, request);
            launch.run(progress);
            if (launch.handedOver() != null) {
                new HandOver(this, launch.request(), progress).finish(launch);
            }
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
        Progress progress = newProgress();
        Watch watch = Profiling.isOn() ? new Watch() : null;
        long start = System.nanoTime();
        try {
            runOnHost(request, () -> JvmLauncher.run(request.receiver(), request.entry(),
                    global, request.hasGroupSize() ? local : null, request.passes(), progress));
            progress.throwIfInterrupted();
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
                0, 0, 0, kernelNanos, 0, NO_TRANSFERS, false, 0);
    }

    /** Its result is null unless it is asynchronous. */
    private final class Attempt extends Fallback.OnDevices<CompletableFuture<Void>> {
        private final Object receiver;
        private final String entry;
        private final Range range;
        private final int passes;
        private final boolean isAsync;

        Attempt(Object receiver, String entry, Range range, int passes, boolean isAsync) {
            this.receiver = receiver;
            this.entry = entry;
            this.range = range;
            this.passes = passes;
            this.isAsync = isAsync;
        }

        @Override
        protected CompletableFuture<Void> runOn(Device target, boolean isSubstitute) throws Refusal {
            Request request = request(target, receiver, entry, range, passes, LaunchOptions.ofUserCode(isSubstitute));
            if (isAsync && target != Device.jvm()) {
                return start(request);
            }
            Engine.this.run(request);
            return isAsync ? CompletableFuture.completedFuture(null) : null;
        }
    }
}
