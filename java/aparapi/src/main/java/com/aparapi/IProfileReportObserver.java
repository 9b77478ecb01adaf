package com.aparapi;

import com.aparapi.device.Device;
import java.lang.ref.WeakReference;

/** Hears of each finished launch of a kernel class, on the thread that launched it. */
public interface IProfileReportObserver {
    /** The report is reused by the thread's next launch, so clone it to keep it. */
    void receiveReport(Class<? extends Kernel> kernelClass, Device device, WeakReference<ProfileReport> profileInfo);
}
