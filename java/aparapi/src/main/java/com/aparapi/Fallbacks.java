package com.aparapi;

import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import dev.bytelift.DeviceException;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.launch.Refusal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user, once for each kernel class and cause, that a launch is not running as asked. */
final class Fallbacks {
    private static final ClassValue<Set<String>> REPORTED = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return ConcurrentHashMap.newKeySet();
        }
    };

    private Fallbacks() {
    }

    /**
     * Announces that {@code kernel} moves on to {@code next}.
     *
     * @param refusal what gave the reason, or null
     * @throws DeviceException if that is the JVM and {@code bytelift.fallback} is false
     */
    static void announce(Kernel kernel, String reason, Refusal refusal, Device next) {
        if (next instanceof JavaDevice && !Settings.fallback()) {
            throw Throwables.rethrow(refusal == null ? new DeviceException(reason) : refusal.asFailure());
        }
        if (isNew(kernel, reason)) {
            Log.warn(kernel.getClass().getName() + " runs on " + next.getShortDescription() + " instead:\n"
                    + Log.withoutSeverity(reason));
        }
    }

    /** Returns whether this is the first time that {@code text} is said about the kernel's class. */
    static boolean isNew(Kernel kernel, String text) {
        return REPORTED.get(kernel.getClass()).add(text);
    }
}
