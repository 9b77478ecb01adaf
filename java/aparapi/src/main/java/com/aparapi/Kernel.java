package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.exception.CompileFailedException;
import com.aparapi.exception.QueryFailedException;
import com.aparapi.internal.kernel.KernelDeviceProfile;
import com.aparapi.internal.kernel.KernelManager;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.kernel.KernelRunner;
import dev.bytelift.internal.launch.KernelLimits;
import dev.bytelift.internal.launch.Refusal;
import dev.bytelift.internal.threads.Position;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;

/** Aparapi's kernel, run by Bytelift. {@code docs/migration.md} lists what behaves differently. */
public abstract class Kernel extends KernelTransfers implements Cloneable {
    public static final String LOCAL_SUFFIX = "_$local$";
    public static final String CONSTANT_SUFFIX = "_$constant$";
    public static final String PRIVATE_SUFFIX = "_$private$";

    private static final String RUN = "run";

    private Runner runner;
    private KernelState state;
    private boolean autoCleanUpArrays;

    /** An array that each group has to itself. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Local {
    }

    /** An array that the kernel only reads. */
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Constant {
    }

    /** An array that each work item has to itself. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.FIELD)
    public @interface PrivateMemorySpace {
        int value();
    }

    /** A method without a result whose calls are left out on a device. Elsewhere it has no effect. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.FIELD})
    public @interface NoCL {
    }

    /** Has no effect: the method's Java body is translated. */
    @Retention(RetentionPolicy.RUNTIME)
    protected @interface OpenCLDelegate {
    }

    /** Has no effect: the method's Java body is translated. */
    @Retention(RetentionPolicy.RUNTIME)
    protected @interface OpenCLMapping {
        String mapTo() default "";

        boolean atomic32() default false;

        boolean atomic64() default false;
    }

    /** Where a kernel is asked to run. AUTO and NONE leave it to the range and the {@link KernelManager}. */
    public enum EXECUTION_MODE {
        AUTO, NONE, GPU, CPU, JTP, SEQ, ACC;

        public boolean isOpenCL() {
            return this == GPU || this == CPU || this == ACC;
        }
    }

    /** As in Aparapi, executing an entry runs the kernel's own {@code run()}. */
    public abstract class Entry {
        public Entry() {
        }

        public abstract void run();

        public Kernel execute(Range range) {
            return Kernel.this.execute(RUN, range, 1);
        }
    }

    /** The ids that a kernel sees when the program calls {@code run()} itself, as fallback algorithms do. */
    public final class KernelState extends ManualIds {
        protected KernelState() {
        }

        protected KernelState(KernelState other) {
            copyFrom(other);
        }
    }

    @SuppressWarnings("this-escape")
    public Kernel() {
        runner = new Runner(this, Modes.INITIAL);
        state = new KernelState();
    }

    /** Does nothing: there are no caches that can go stale. */
    public static void invalidateCaches() {
        // Translations are checked against their assumptions at every launch.
    }

    public abstract void run();

    protected final int getGlobalId() {
        return getGlobalId(0);
    }

    protected final int getGlobalId(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.getGlobalIds()[dimension] : item.globalId(dimension);
    }

    protected final int getGlobalSize() {
        return getGlobalSize(0);
    }

    protected final int getGlobalSize(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.requireRange().getGlobalSize(dimension) : item.globalSize(dimension);
    }

    protected final int getLocalId() {
        return getLocalId(0);
    }

    protected final int getLocalId(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.getLocalIds()[dimension] : item.localId(dimension);
    }

    protected final int getLocalSize() {
        return getLocalSize(0);
    }

    protected final int getLocalSize(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.requireRange().getLocalSize(dimension) : item.localSize(dimension);
    }

    protected final int getGroupId() {
        return getGroupId(0);
    }

    protected final int getGroupId(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.getGroupIds()[dimension] : item.groupId(dimension);
    }

    protected final int getNumGroups() {
        return getNumGroups(0);
    }

    protected final int getNumGroups(int dimension) {
        Position item = Position.currentOrNull();
        return item == null ? state.requireRange().getNumGroups(dimension) : item.numGroups(dimension);
    }

    protected final int getPassId() {
        Position item = Position.currentOrNull();
        return item == null ? state.getPassId() : item.pass();
    }

    protected final void localBarrier() {
        localGlobalBarrier();
    }

    protected final void globalBarrier() {
        localGlobalBarrier();
    }

    protected final void localGlobalBarrier() {
        state.awaitOnLocalBarrier();
    }

    /** Inside a work item, returns a copy that holds the item's ids. */
    public KernelState getKernelState() {
        Position item = Position.currentOrNull();
        if (item == null) {
            return state;
        }
        KernelState copy = new KernelState(state);
        copy.moveTo(item);
        return copy;
    }

    public Kernel execute(int size) {
        return execute(createRange(size), 1);
    }

    public Kernel execute(int size, int passes) {
        return execute(createRange(size), passes);
    }

    public Kernel execute(Range range) {
        return execute(range, 1);
    }

    public Kernel execute(Range range, int passes) {
        return execute(RUN, range, passes);
    }

    public Kernel execute(String entry, Range range) {
        return execute(entry, range, 1);
    }

    public Kernel execute(String entry, Range range, int passes) {
        state.setRange(Objects.requireNonNull(range, "range"));
        runner.execute(entry, range, passes);
        if (autoCleanUpArrays) {
            cleanUpArrays();
        }
        return this;
    }

    protected Range createRange(int size) {
        return Range.create(size);
    }

    public boolean hasFallbackAlgorithm() {
        return false;
    }

    /** Does one pass in plain Java. It replaces the thread pool if {@link #hasFallbackAlgorithm} is true. */
    public void executeFallbackAlgorithm(Range range, int passId) {
        // Kernels that have one override this.
    }

    public boolean isAllowDevice(Device device) {
        return true;
    }

    public final Device getTargetDevice() {
        return runner.targetDevice();
    }

    /** Whether the last launch ran on an OpenCL device; before any, whether the first will try one. */
    public boolean isRunningCL() {
        return runner.isRunningCL();
    }

    public void cancelMultiPass() {
        runner.cancel();
    }

    public int getCancelState() {
        return runner.isCancelled() ? KernelRunner.CANCEL_STATUS_TRUE : KernelRunner.CANCEL_STATUS_FALSE;
    }

    public int getCurrentPass() {
        return runner.currentPass();
    }

    public boolean isExecuting() {
        return runner.currentPass() != KernelRunner.PASS_ID_COMPLETED_EXECUTION;
    }

    public Kernel compile(Device device) throws CompileFailedException {
        return compile(RUN, device);
    }

    public Kernel compile(String entry, Device device) throws CompileFailedException {
        if (device == null) {
            throw new CompileFailedException("a kernel is compiled for one device, and the device is null");
        }
        try {
            runner.compile(entry, device);
        } catch (Refusal refusal) {
            throw new CompileFailedException(refusal.getMessage());
        }
        return this;
    }

    public int getKernelMaxWorkGroupSize(Device device) throws QueryFailedException {
        return limits(device).maxGroupSize();
    }

    public int getKernelPreferredWorkGroupSizeMultiple(Device device) throws QueryFailedException {
        return limits(device).preferredGroupMultiple();
    }

    public long getKernelLocalMemSizeInUse(Device device) throws QueryFailedException {
        return limits(device).localBytes();
    }

    public long getKernelMinimumPrivateMemSizeInUsePerWorkItem(Device device) throws QueryFailedException {
        return limits(device).privateBytes();
    }

    /** Returns zeros, as OpenCL does for a kernel that is not compiled for one group size. */
    public int[] getKernelCompileWorkGroupSize(Device device) throws QueryFailedException {
        limits(device);
        return new int[3];
    }

    /** The mode that was asked for, or after a launch that could not honour it, the one that was used. */
    public EXECUTION_MODE getExecutionMode() {
        return runner.executionMode();
    }

    public void setExecutionMode(EXECUTION_MODE mode) {
        runner.setModes(new Modes(Objects.requireNonNull(mode, "mode"), runner.modes().later()));
    }

    /** Also forgets the modes from {@link #addExecutionModes}. As in Aparapi, the JVM remains the last resort. */
    public void setExecutionModeWithoutFallback(EXECUTION_MODE mode) {
        runner.setModes(new Modes(Objects.requireNonNull(mode, "mode"), List.of()));
    }

    public void setFallbackExecutionMode() {
        setExecutionMode(EXECUTION_MODE.JTP);
    }

    public void addExecutionModes(EXECUTION_MODE... modes) {
        runner.setModes(runner.modes().adding(modes));
    }

    public boolean hasNextExecutionMode() {
        return !runner.modes().later().isEmpty();
    }

    public void tryNextExecutionMode() {
        runner.setModes(runner.modes().next());
    }

    public void setExplicit(boolean explicit) {
        runner.engine().setExplicit(explicit);
    }

    public boolean isExplicit() {
        return runner.engine().isExplicit();
    }

    public boolean isAutoCleanUpArrays() {
        return autoCleanUpArrays;
    }

    public void setAutoCleanUpArrays(boolean automatic) {
        autoCleanUpArrays = automatic;
    }

    /** Frees the kernel's device memory. Its fields keep their arrays. */
    public void cleanUpArrays() {
        runner.engine().release();
    }

    /** Frees the kernel's device memory. It can run again. */
    public void dispose() {
        runner.engine().release();
    }

    /** Like all times, the observer belongs to the class and not to the instance. */
    public void registerProfileReportObserver(IProfileReportObserver observer) {
        profile().setReportObserver(observer);
    }

    public WeakReference<ProfileReport> getProfileReportLastThread(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? null : times.getReportLastThread();
    }

    public WeakReference<ProfileReport> getProfileReportCurrentThread(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? null : times.getReportCurrentThread();
    }

    public double getExecutionTime() {
        return profile().getLastExecutionTime();
    }

    public double getConversionTime() {
        return profile().getLastConversionTime();
    }

    public double getAccumulatedExecutionTime() {
        return profile().getAccumulatedTotalTime();
    }

    public double getAccumulatedExecutionTimeCurrentThread(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? Double.NaN : times.getCumulativeElapsedTimeAllCurrentThread();
    }

    public double getAccumulatedExecutionTimeAllThreads(Device device) {
        KernelDeviceProfile times = profile().getDeviceProfile(device);
        return times == null ? Double.NaN : times.getCumulativeElapsedTimeAllGlobal();
    }

    /** Returns null unless {@code com.aparapi.enableProfiling} is set and the last launch ran on OpenCL. */
    public List<ProfileInfo> getProfileInfo() {
        return runner.profileInfo();
    }

    @Override
    public Kernel clone() {
        try {
            Kernel copy = (Kernel) super.clone();
            copy.runner = new Runner(copy, runner.modes());
            copy.runner.engine().setExplicit(isExplicit());
            copy.state = copy.new KernelState(state);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        String name = getClass().getName();
        return name.substring(name.lastIndexOf('.') + 1) + ", mode=" + runner.executionMode();
    }

    @Override
    final Kernel putArray(Object array) {
        if (array != null) {
            runner.engine().markChanged(array);
        }
        return this;
    }

    @Override
    final Kernel getArray(Object array) {
        if (array != null) {
            runner.engine().get(array);
        }
        return this;
    }

    /** JVM threads call this by reflection. Nothing else may copy a final field from Java 26 on. */
    private Object copyForThread() throws CloneNotSupportedException {
        return super.clone();
    }

    private KernelProfile profile() {
        return KernelManager.instance().getProfile(getClass());
    }

    private KernelLimits limits(Device device) throws QueryFailedException {
        if (device == null) {
            throw new QueryFailedException("a kernel has its limits on one device, and the device is null");
        }
        try {
            return runner.compile(RUN, device);
        } catch (Refusal refusal) {
            throw new QueryFailedException(refusal.getMessage());
        }
    }
}
