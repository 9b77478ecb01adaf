package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.Throwables;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One launch that goes down a list of devices until one takes it.
 *
 * @param <D> a device
 * @param <R> the result
 */
public abstract class Fallback<D, R> {
    private static final Set<String> REPORTED_PROBLEMS = ConcurrentHashMap.newKeySet();

    protected Fallback() {
    }

    /** {@code isSubstitute} unless the device is the first. JVM threads never refuse. */
    protected abstract R runOn(D device, boolean isSubstitute) throws Refusal;

    /** The devices to try after the first, ending with the JVM. Only called after a refusal. */
    protected abstract List<D> substitutesFor(D first);

    protected abstract boolean isOnJvm(D device);

    /** Tells the user why the launch moves on, or throws if it may not. */
    protected abstract void announce(Refusal refusal, D next);

    /** Called for a device that has refused, or was passed over because it would. */
    protected void failed(D device) {
    }

    public final R run(D first) {
        Refusal refusal;
        try {
            return runOn(first, false);
        } catch (Refusal firstRefusal) {
            refusal = firstRefusal;
            failed(first);
        }
        for (D device : substitutesFor(first)) {
            try {
                if (isOnJvm(device) || !refusal.holdsForAllDevices()) {
                    announce(refusal, device);
                    return runOn(device, true);
                }
            } catch (Refusal next) {
                refusal = next;
            } catch (NoClassDefFoundError e) {
                throw refusal.asIfFirst(e);
            }
            failed(device);
        }
        throw Throwables.rethrow(refusal.asFailure());
    }

    /** This thread's device, else the one that {@code bytelift.device} selects, else JVM threads after a warning. */
    public static Device defaultDevice() {
        Device selected = Devices.selectedByThread();
        if (selected != null) {
            return selected;
        }
        Devices.Selection selection = Devices.selection();
        String problem = selection.problem();
        if (problem != null) {
            fallBackTo(Device.jvm(), problem);
        }
        return selection.device();
    }

    /** For a device that is missing. Warns once for each problem, or throws if {@code bytelift.fallback} is off. */
    public static void fallBackTo(Device substitute, String problem) {
        allow(new Refusal(problem, () -> REPORTED_PROBLEMS.add(problem)), substitute);
    }

    /** Warns once, or throws if {@code bytelift.fallback} is off. */
    private static void allow(Refusal refusal, Device next) {
        if (!Settings.fallback()) {
            throw Throwables.rethrow(refusal.asFailure());
        }
        if (refusal.claimWarning()) {
            String reason = Log.withoutSeverity(refusal.getMessage()).stripTrailing();
            Log.warn(reason + "\nRunning on " + next.getName() + " instead.");
        }
    }

    /**
     * The usual list: the other OpenCL devices, the best first, and then JVM threads.
     *
     * @param <R> the result
     */
    public abstract static class OnDevices<R> extends Fallback<Device, R> {
        protected OnDevices() {
        }

        @Override
        protected final List<Device> substitutesFor(Device first) {
            return Devices.substitutesFor(first);
        }

        @Override
        protected final boolean isOnJvm(Device device) {
            return device == Device.jvm();
        }

        @Override
        protected final void announce(Refusal refusal, Device next) {
            allow(refusal, next);
        }
    }
}
