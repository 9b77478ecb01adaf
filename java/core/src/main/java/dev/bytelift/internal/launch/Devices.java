package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.Transfers;
import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.OperatingSystem;
import dev.bytelift.internal.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses among devices, and does what {@link Device} needs the native library for. */
public final class Devices {
    /** What a value of {@code bytelift.device} selects. With a problem, the device is the JVM's threads. */
    public record Selection(String setting, Device device, String problem) {
    }

    private static final Set<Device> SEPARATE_MEMORY = ConcurrentHashMap.newKeySet();
    private static final ThreadLocal<Device> BY_THREAD = new ThreadLocal<>();
    private static volatile Selection lastSelection;

    private Devices() {
    }

    public static Device best() {
        return bestOf(null);
    }

    public static Selection selection() {
        String setting = Settings.device();
        Selection selection = lastSelection;
        if (selection == null || !selection.setting().equals(setting)) {
            selection = select(setting);
            lastSelection = selection;
        }
        return selection;
    }

    /** Null if this thread has selected none. */
    public static Device selectedByThread() {
        return BY_THREAD.get();
    }

    /** Returns the device that it replaces. Either may be null. */
    public static Device selectForThread(Device device) {
        Device earlier = BY_THREAD.get();
        BY_THREAD.set(device);
        return earlier;
    }

    /** The other devices, the best first, and then JVM threads. */
    static List<Device> substitutesFor(Device refusing) {
        List<Device> devices = new ArrayList<>();
        for (DeviceFacts facts : Ranked.DEVICES) {
            if (facts.index() != refusing.getIndex() && !DeviceRanking.isSimulator(facts)) {
                devices.add(Device.all().get(facts.index()));
            }
        }
        devices.add(Device.jvm());
        return devices;
    }

    /** Turns {@code bytelift.zeroCopy} off for one device, or leaves it to the property again. */
    public static void setZeroCopy(Device device, boolean allowed) {
        if (allowed) {
            SEPARATE_MEMORY.remove(device);
        } else {
            SEPARATE_MEMORY.add(device);
        }
    }

    public static boolean zeroCopy(Device device) {
        return Settings.zeroCopy() && (SEPARATE_MEMORY.isEmpty() || !SEPARATE_MEMORY.contains(device));
    }

    public static Transfers transfers(Device device) {
        if (device.getIndex() < 0) {
            return new Transfers(0, 0);
        }
        DeviceCounters counters = NativeRuntime.deviceCounters(device.getIndex());
        return new Transfers(counters.uploadedBytes(), counters.downloadedBytes());
    }

    public static long allocatedBytes(Device device) {
        return device.getIndex() < 0 ? 0 : NativeRuntime.deviceCounters(device.getIndex()).allocatedBytes();
    }

    /** The bytes that were copied straight to or from page-locked arrays and buffers. */
    public static long pageLockedTransferBytes(Device device) {
        return device.getIndex() < 0 ? 0 : NativeRuntime.deviceCounters(device.getIndex()).pageLockedTransferBytes();
    }

    public static ByteBuffer allocatePageLocked(Device device, int bytes) {
        if (device.getIndex() < 0 || bytes <= 0) {
            return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
        }
        return PageLockedBuffers.allocate(device, bytes);
    }

    private static Selection select(String setting) {
        String wanted = setting.strip().toLowerCase(Locale.ROOT);
        if (wanted.equals("jvm")) {
            return new Selection(setting, Device.jvm(), null);
        }
        Device device = switch (wanted) {
            case "best" -> best();
            case "gpu" -> bestOf(Device.Type.GPU);
            case "cpu" -> bestOf(Device.Type.CPU);
            default -> named(wanted);
        };
        return new Selection(setting, device, device == Device.jvm() ? whyNone(setting) : null);
    }

    private static Device named(String wanted) {
        boolean isIndex = wanted.matches("\\d{1,2}");
        for (Device device : Device.all()) {
            if (isIndex ? device.getIndex() == Integer.parseInt(wanted)
                    : device.getName().toLowerCase(Locale.ROOT).contains(wanted)) {
                return device;
            }
        }
        return Device.jvm();
    }

    /** The best device of a type, or of any for null; JVM threads if there is none. */
    public static Device bestOf(Device.Type type) {
        for (DeviceFacts facts : Ranked.DEVICES) {
            if (type == null || facts.type() == type) {
                return Device.all().get(facts.index());
            }
        }
        return Device.jvm();
    }

    private static String whyNone(String setting) {
        if (!NativeLibrary.isAvailable()) {
            return NativeLibrary.problem();
        }
        if (Device.all().isEmpty()) {
            return "no OpenCL device was found; " + OperatingSystem.CURRENT.driverAdvice()
                    + "; see \"java -jar bytelift.jar doctor\"";
        }
        StringJoiner devices = new StringJoiner(", ");
        for (Device device : Device.all()) {
            devices.add("[" + device.getIndex() + "] " + device.getName() + " (" + device.getType() + ")");
        }
        return "bytelift.device=" + setting + " matches no device. The OpenCL devices are " + devices;
    }

    /** Keeps OpenCL unloaded until one of its devices is asked for. */
    private static final class Ranked {
        static final List<DeviceFacts> DEVICES = DeviceRanking.ranked(DeviceFacts.all());
    }
}
