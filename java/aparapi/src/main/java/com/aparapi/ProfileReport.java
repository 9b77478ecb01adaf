package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.internal.kernel.KernelProfile;
import com.aparapi.internal.kernel.ProfilingEvent;
import java.util.List;

/** When one launch reached each {@link ProfilingEvent}. Elapsed times are in milliseconds. */
public final class ProfileReport {
    private static final List<String> STAGES = List.of(ProfilingEvent.getStagesNames());

    private final long threadId;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    private final long[] nanos = new long[STAGES.size()];
    private long reportId;

    public ProfileReport(long threadId, Class<? extends Kernel> kernelClass, Device device) {
        this.threadId = threadId;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    public synchronized void setProfileReport(long id, long[] stageNanos) {
        reportId = id;
        System.arraycopy(stageNanos, 0, nanos, 0, nanos.length);
    }

    public synchronized long getReportId() {
        return reportId;
    }

    public long getThreadId() {
        return threadId;
    }

    public Class<? extends Kernel> getKernelClass() {
        return kernelClass;
    }

    public Device getDevice() {
        return device;
    }

    public List<String> getStageNames() {
        return STAGES;
    }

    public int getNumberOfStages() {
        return STAGES.size();
    }

    public String getStageName(int stage) {
        return STAGES.get(stage);
    }

    public double getElapsedTime(int stage) {
        return stage == 0 ? 0 : getElapsedTime(stage - 1, stage);
    }

    public synchronized double getElapsedTime(int from, int to) {
        return (nanos[to] - nanos[from]) / KernelProfile.MILLION;
    }

    public double getExecutionTime() {
        return getElapsedTime(ProfilingEvent.START.ordinal(), ProfilingEvent.EXECUTED.ordinal());
    }

    public double getConversionTime() {
        return getElapsedTime(ProfilingEvent.START.ordinal(), ProfilingEvent.PREPARE_EXECUTE.ordinal());
    }

    @Override
    public synchronized ProfileReport clone() {
        ProfileReport copy = new ProfileReport(threadId, kernelClass, device);
        copy.setProfileReport(reportId, nanos);
        return copy;
    }
}
