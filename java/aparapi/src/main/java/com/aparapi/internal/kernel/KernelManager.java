package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Kernel;
import com.aparapi.device.Device;
import com.aparapi.device.JavaDevice;
import com.aparapi.device.OpenCLDevice;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.launch.DeviceRanking;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.internal.launch.Devices;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.WeakHashMap;

/** Keeps the preferred devices and the times of each kernel class. Subclasses change the order of devices. */
public class KernelManager {
    private static final ClassValue<Kernel> SHARED_KERNELS = new ClassValue<>() {
        @Override
        protected Kernel computeValue(Class<?> type) {
            try {
                Constructor<? extends Kernel> constructor = type.asSubclass(Kernel.class).getDeclaredConstructor();
                constructor.setAccessible(true);
                return constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type.getName() + " cannot be made without arguments", e);
            }
        }
    };
    private static volatile KernelManager current = new KernelManager();

    /** Both hold classes weakly, so that kernels can be unloaded. */
    private final Set<Class<?>> usedClasses =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final ClassValue<Usage> usages = new ClassValue<>() {
        @Override
        protected Usage computeValue(Class<?> type) {
            usedClasses.add(type);
            Class<? extends Kernel> kernelClass = type.asSubclass(Kernel.class);
            return new Usage(new KernelPreferences(KernelManager.this, kernelClass), new KernelProfile(kernelClass));
        }
    };
    private volatile KernelPreferences defaultPreferences;

    private record Usage(KernelPreferences preferences, KernelProfile profile) {
    }

    /** The static lookups of {@link Device}, under their other name. */
    public static class DeprecatedMethods {
        public DeprecatedMethods() {
        }

        public static Device firstDevice(Device.TYPE type) {
            return Device.first(type);
        }

        public static Device bestGPU() {
            return Device.bestGPU();
        }

        public static Device bestACC() {
            return Device.bestACC();
        }
    }

    static {
        if (Config.dumpProfilesOnExit) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                StringBuilder summary = new StringBuilder();
                instance().reportProfilingSummary(summary);
                System.out.println(summary);
            }));
        }
    }

    /** Calls {@link #setup}, before any subclass's constructor has run. */
    @SuppressWarnings("this-escape")
    protected KernelManager() {
        setup();
    }

    public static KernelManager instance() {
        return current;
    }

    public static void setKernelManager(KernelManager manager) {
        current = Objects.requireNonNull(manager, "manager");
    }

    public static <T extends Kernel> T sharedKernelInstance(Class<T> kernelClass) {
        return kernelClass.cast(SHARED_KERNELS.get(kernelClass));
    }

    /** Creates the default preferences. Their devices are looked for when first needed. */
    protected void setup() {
        defaultPreferences = createDefaultPreferences();
    }

    public KernelPreferences getPreferences(Kernel kernel) {
        return usages.get(kernel.getClass()).preferences();
    }

    public KernelProfile getProfile(Class<? extends Kernel> kernelClass) {
        return usages.get(kernelClass).profile();
    }

    public void setPreferredDevices(Kernel kernel, LinkedHashSet<Device> devices) {
        getPreferences(kernel).setDevices(devices);
    }

    public KernelPreferences getDefaultPreferences() {
        if (defaultPreferences == null) {
            defaultPreferences = createDefaultPreferences();
        }
        return defaultPreferences;
    }

    public void setDefaultPreferredDevices(LinkedHashSet<Device> devices) {
        getDefaultPreferences().setDevices(devices);
    }

    public Device bestDevice() {
        return getDefaultPreferences().getPreferredDevice(null);
    }

    /** Appends the device that each kernel class is using, those that failed, and optionally mean times. */
    public void reportDeviceUsage(StringBuilder report, boolean withProfilingInfo) {
        report.append("Device Usage by Kernel Subclass")
                .append(withProfilingInfo ? " (showing mean elapsed times in milliseconds)" : "").append("\n\n");
        for (Class<?> type : sortedClasses()) {
            KernelPreferences preferences = usages.get(type).preferences();
            KernelProfile profile = usages.get(type).profile();
            KernelDeviceProfile last = profile.getLastDeviceProfile();
            Device using = last == null ? preferences.getPreferredDevice(null) : last.device();
            report.append(type.getName()).append(":\n\tusing ")
                    .append(using == null ? "no device" : using.getShortDescription());
            StringJoiner failed = new StringJoiner(" | ", ", failed devices = ", "").setEmptyValue("");
            preferences.getFailedDevices().forEach(device -> failed.add(device.getShortDescription()));
            report.append(failed).append('\n');
            if (withProfilingInfo) {
                appendTimes(report, profile);
            }
            report.append('\n');
        }
    }

    public void reportProfilingSummary(StringBuilder report) {
        report.append("\nProfiles by Kernel Subclass (mean elapsed times in milliseconds)\n\n");
        for (Class<?> type : sortedClasses()) {
            report.append(type.getName()).append(":\n");
            appendTimes(report, usages.get(type).profile());
        }
    }

    protected KernelPreferences createDefaultPreferences() {
        return new KernelPreferences(this, null);
    }

    /** Orders devices by {@link #getPreferredDeviceTypes}. If {@code bytelift.device} names one, it is the only one. */
    protected LinkedHashSet<Device> createDefaultPreferredDevices() {
        LinkedHashSet<Device> devices = new LinkedHashSet<>();
        for (Device.TYPE type : getPreferredDeviceTypes()) {
            switch (type) {
                case JTP -> devices.add(JavaDevice.THREAD_POOL);
                case SEQ -> devices.add(JavaDevice.SEQUENTIAL);
                case ALT -> devices.add(JavaDevice.ALTERNATIVE_ALGORITHM);
                default -> devices.addAll(openClDevices(type));
            }
        }
        return devices;
    }

    protected List<Device.TYPE> getPreferredDeviceTypes() {
        return List.of(Device.TYPE.ACC, Device.TYPE.GPU, Device.TYPE.CPU, Device.TYPE.ALT, Device.TYPE.JTP);
    }

    protected Comparator<OpenCLDevice> getDefaultAcceleratorComparator() {
        return Comparator.comparingInt(OpenCLDevice::getMaxComputeUnits).reversed();
    }

    protected Comparator<OpenCLDevice> getDefaultGPUComparator() {
        return (one, other) -> Boolean.compare(selectLhs(other, one), selectLhs(one, other));
    }

    /** Whether the first GPU is the better one: a card before an integrated one, then by compute units. */
    protected static boolean selectLhs(OpenCLDevice one, OpenCLDevice other) {
        if (isIntegrated(one) != isIntegrated(other)) {
            return isIntegrated(other);
        }
        return one.getMaxComputeUnits() > other.getMaxComputeUnits();
    }

    /** Whether the first GPU is the better one, by measures that compare across makers: group size, then memory. */
    protected static boolean selectLhsIfCUDA(OpenCLDevice one, OpenCLDevice other) {
        if (one.getMaxWorkGroupSize() != other.getMaxWorkGroupSize()) {
            return one.getMaxWorkGroupSize() > other.getMaxWorkGroupSize();
        }
        return one.getGlobalMemSize() > other.getGlobalMemSize();
    }

    private static boolean isIntegrated(OpenCLDevice device) {
        List<dev.bytelift.Device> all = dev.bytelift.Device.all();
        long index = device.getDeviceId() - 1;
        return index >= 0 && index < all.size() && DeviceFacts.of(all.get((int) index)).sharesHostMemory();
    }

    private List<OpenCLDevice> openClDevices(Device.TYPE type) {
        boolean anyDevice = Settings.device().equalsIgnoreCase("best");
        int selected = anyDevice ? 0 : Devices.selection().device().getIndex();
        List<OpenCLDevice> devices = selected < 0 ? new ArrayList<>() : OpenCLDevice.listDevices(type);
        if (!anyDevice) {
            devices.removeIf(device -> device.getDeviceId() != selected + 1);
        }
        if (devices.size() > 1 && type != Device.TYPE.CPU) {
            devices.sort(type == Device.TYPE.GPU ? getDefaultGPUComparator() : getDefaultAcceleratorComparator());
            // The sort is stable, so this only moves a card's lesser drivers to the end.
            List<DeviceFacts> all = DeviceFacts.all();
            devices.sort(Comparator.comparing(
                    device -> DeviceRanking.hasBetterDriver(all.get((int) device.getDeviceId() - 1), all)));
        }
        return devices;
    }

    private List<Class<?>> sortedClasses() {
        List<Class<?>> classes = new ArrayList<>(usedClasses);
        classes.sort(Comparator.comparing(Class::getName));
        return classes;
    }

    private static void appendTimes(StringBuilder report, KernelProfile profile) {
        report.append(KernelDeviceProfile.getTableHeader()).append('\n');
        for (KernelDeviceProfile times : profile.getDeviceProfiles()) {
            report.append(times.getAverageAsTableRow()).append('\n');
        }
    }
}
