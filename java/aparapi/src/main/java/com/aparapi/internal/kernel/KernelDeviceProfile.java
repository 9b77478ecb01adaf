package com.aparapi.internal.kernel;

import com.aparapi.IProfileReportObserver;
import com.aparapi.Kernel;
import com.aparapi.ProfileReport;
import com.aparapi.device.Device;
import java.lang.ref.WeakReference;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;

/** The times of one kernel class on one device, in milliseconds. They are NaN where there has been no launch. */
public class KernelDeviceProfile {
    private static final ProfilingEvent[] STAGES = ProfilingEvent.values();
    private static final int LAST_STAGE = STAGES.length - 1;
    private static final String ROW_START = "%-27s%8s";
    private static final String CELL = "%19s";

    private final KernelProfile parent;
    private final Class<? extends Kernel> kernelClass;
    private final Device device;
    /** A thread-local would keep the kernel's class loader alive for as long as the thread. */
    private final Map<Thread, ThreadTimes> threads = new WeakHashMap<>();
    /** By stage, the nanoseconds from the start of a launch to that stage, summed over launches. */
    private final long[] totals = new long[STAGES.length];
    private long launches;
    private ThreadTimes latest;

    private static final class ThreadTimes {
        private final ProfileReport report;
        private final WeakReference<ProfileReport> reference;
        private final long[] totals = new long[STAGES.length];

        ThreadTimes(ProfileReport report) {
            this.report = report;
            reference = new WeakReference<>(report);
        }
    }

    public KernelDeviceProfile(KernelProfile parent, Class<? extends Kernel> kernelClass, Device device) {
        this.parent = parent;
        this.kernelClass = kernelClass;
        this.device = device;
    }

    public static String getTableHeader() {
        StringBuilder header = new StringBuilder(String.format(ROW_START, "Device", "Count"));
        for (int stage = 1; stage < STAGES.length; stage++) {
            header.append(String.format(CELL, STAGES[stage]));
        }
        return header.append(String.format(CELL, "Total")).toString();
    }

    public synchronized WeakReference<ProfileReport> getReportCurrentThread() {
        ThreadTimes times = threads.get(Thread.currentThread());
        return times == null ? null : times.reference;
    }

    public synchronized WeakReference<ProfileReport> getReportLastThread() {
        return latest == null ? null : latest.reference;
    }

    public double getElapsedTimeCurrentThread(int stage) {
        return getElapsedTimeCurrentThread(Math.max(0, stage - 1), stage);
    }

    public synchronized double getElapsedTimeCurrentThread(int from, int to) {
        ThreadTimes times = threads.get(Thread.currentThread());
        return times == null ? Double.NaN : times.report.getElapsedTime(from, to);
    }

    public double getElapsedTimeLastThread(int stage) {
        return getElapsedTimeLastThread(Math.max(0, stage - 1), stage);
    }

    public synchronized double getElapsedTimeLastThread(int from, int to) {
        return latest == null ? Double.NaN : latest.report.getElapsedTime(from, to);
    }

    /** The name is spelt as in Aparapi. */
    public synchronized double getCumulativeElapsedTimeCurrrentThread(ProfilingEvent stage) {
        ThreadTimes times = threads.get(Thread.currentThread());
        return times == null ? Double.NaN : spentIn(stage, times.totals);
    }

    public synchronized double getCumulativeElapsedTimeAllCurrentThread() {
        ThreadTimes times = threads.get(Thread.currentThread());
        return times == null ? Double.NaN : times.totals[LAST_STAGE] / KernelProfile.MILLION;
    }

    public synchronized double getCumulativeElapsedTimeGlobal(ProfilingEvent stage) {
        return spentIn(stage, totals);
    }

    public synchronized double getCumulativeElapsedTimeAllGlobal() {
        return totals[LAST_STAGE] / KernelProfile.MILLION;
    }

    public synchronized String getLastAsTableRow() {
        double[] times = new double[STAGES.length];
        for (int stage = 1; stage < times.length; stage++) {
            times[stage] = getElapsedTimeLastThread(stage);
        }
        return row(times);
    }

    public synchronized String getCumulativeAsTableRow() {
        return row(totalsOver(1));
    }

    public synchronized String getAverageAsTableRow() {
        return row(totalsOver(launches));
    }

    @Override
    public String toString() {
        return "KernelDeviceProfile{" + kernelClass.getName() + ", " + device.getShortDescription() + "}";
    }

    Device device() {
        return device;
    }

    /** Adds a launch that reached each stage so many nanoseconds after its start, and tells the observer. */
    void add(long[] stageNanos) {
        WeakReference<ProfileReport> report = store(stageNanos);
        IProfileReportObserver observer = parent.getReportObserver();
        if (observer != null) {
            observer.receiveReport(kernelClass, device, report);
        }
    }

    @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
    private synchronized WeakReference<ProfileReport> store(long[] stageNanos) {
        Thread thread = Thread.currentThread();
        latest = threads.get(thread);
        if (latest == null) {
            latest = new ThreadTimes(new ProfileReport(thread.getId(), kernelClass, device));
            threads.put(thread, latest);
        }
        latest.report.setProfileReport(++launches, stageNanos);
        for (int stage = 0; stage < totals.length; stage++) {
            totals[stage] += stageNanos[stage];
            latest.totals[stage] += stageNanos[stage];
        }
        return latest.reference;
    }

    private static double spentIn(ProfilingEvent stage, long[] sums) {
        return (sums[stage.ordinal()] - sums[Math.max(0, stage.ordinal() - 1)]) / KernelProfile.MILLION;
    }

    private double[] totalsOver(long count) {
        double[] times = new double[STAGES.length];
        for (ProfilingEvent stage : STAGES) {
            times[stage.ordinal()] = spentIn(stage, totals) / count;
        }
        return times;
    }

    private String row(double[] times) {
        StringBuilder row = new StringBuilder(String.format(ROW_START, device.getShortDescription(), launches));
        double total = 0;
        for (int stage = 1; stage < times.length; stage++) {
            row.append(cell(times[stage]));
            total += times[stage];
        }
        return row.append(cell(total)).toString();
    }

    private static String cell(double millis) {
        return String.format(CELL, String.format(Locale.ROOT, "%.3f", millis));
    }
}
