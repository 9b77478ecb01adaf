package dev.bytelift;

import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.internal.launch.Devices;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Somewhere to run kernels: an OpenCL device, or the JVM's own threads. Each has one instance. */
public final class Device {
    /** The kinds of device, the most preferred first. */
    @Mirrors(value = "DeviceType", except = "JVM")
    public enum Type {
        /** A graphics processor. */
        GPU,
        /** An OpenCL device that is neither a GPU nor a CPU. */
        ACCELERATOR,
        /** The host's processor, through an OpenCL driver. */
        CPU,
        /** JVM threads. */
        JVM
    }

    /** One thread's choice of its default device, until it is closed. */
    public static final class Selection implements AutoCloseable {
        private final Thread thread = Thread.currentThread();
        private final Device earlier;
        private boolean isClosed;

        private Selection(Device device) {
            earlier = Devices.selectForThread(device);
        }

        /**
         * Makes the earlier default the thread's default again. Closing again does nothing.
         *
         * @throws IllegalStateException on any other thread than the one that selected
         */
        @Override
        public void close() {
            if (Thread.currentThread() != thread) {
                throw new IllegalStateException("only the thread that selected a device can close the selection");
            }
            if (!isClosed) {
                isClosed = true;
                Devices.selectForThread(earlier);
            }
        }
    }

    private static final Device JVM_THREADS = new Device(DeviceFacts.ofJvm());

    private final DeviceFacts facts;

    private Device(DeviceFacts facts) {
        this.facts = facts;
    }

    /** {@return the OpenCL devices, in the order of their indices; none if there is no driver} */
    public static List<Device> all() {
        return OpenCl.DEVICES;
    }

    /**
     * {@return the most capable OpenCL device, preferring a GPU; {@link #jvm()} if there is none} A card that two
     * drivers show is taken under the one that can do more.
     */
    public static Device best() {
        return Devices.best();
    }

    /**
     * {@return the device that this thread has {@linkplain #select selected}, else the one that the property
     * {@code bytelift.device} selects; {@link #jvm()} if there is none}
     */
    public static Device getDefault() {
        Device selected = Devices.selectedByThread();
        return selected != null ? selected : Devices.selection().device();
    }

    /** {@return the JVM's own threads} */
    public static Device jvm() {
        return JVM_THREADS;
    }

    /**
     * Makes this the default device of the calling thread, for loops, algorithms and kernels that name none. Selections
     * may nest.
     *
     * @return what ends the selection, for try-with-resources
     */
    public Selection select() {
        return new Selection(this);
    }

    /** {@return the position in {@link #all()}, which {@code bytelift.device} accepts; -1 for JVM threads} */
    public int getIndex() {
        return facts.index();
    }

    /** {@return the name, which two devices may share} */
    public String getName() {
        return facts.name();
    }

    /** {@return the maker's name} */
    public String getVendor() {
        return facts.vendor();
    }

    /** {@return the kind of device} */
    public Type getType() {
        return facts.type();
    }

    /** {@return the number of cores or multiprocessors} */
    public int getMaxComputeUnits() {
        return facts.computeUnits();
    }

    /** {@return the most work items in a group; a kernel may allow fewer} */
    public int getMaxWorkGroupSize() {
        return facts.maxGroupSize();
    }

    /** {@return the largest size of a group along each of the three dimensions} */
    public int[] getMaxWorkItemSize() {
        return facts.maxItemSizes().clone();
    }

    /** {@return the bytes available to the {@link Local} arrays of one group} */
    public long getLocalMemSize() {
        return facts.localBytes();
    }

    /** {@return the bytes of {@link Constant} arrays beyond which they are kept in global memory} */
    public long getMaxConstantBufferSize() {
        return facts.constantBytes();
    }

    /** {@return the bytes of memory} */
    public long getGlobalMemSize() {
        return facts.globalBytes();
    }

    /** {@return the bytes of the largest array, counting all its rows} */
    public long getMaxMemAllocSize() {
        return facts.maxAllocationBytes();
    }

    /** {@return the bytes that this process has copied to and from the device} */
    public Transfers getTransfers() {
        return Devices.transfers(this);
    }

    /** {@return the bytes of device memory that Bytelift holds now} */
    public long getAllocatedBytes() {
        return Devices.allocatedBytes(this);
    }

    /**
     * Allocates host memory that this device copies directly, and locks its pages where that is known to give the full
     * speed of the bus. It is freed when the buffer and its views are collected, and works with other devices as an
     * ordinary direct buffer.
     *
     * @param bytes the capacity
     * @return a zeroed direct buffer in native byte order
     * @throws OutOfMemoryError if the driver cannot provide the memory
     */
    public ByteBuffer allocatePageLocked(int bytes) {
        return Devices.allocatePageLocked(this, bytes);
    }

    @Override
    public String toString() {
        return facts.name();
    }

    /** Keeps OpenCL unloaded until one of its devices is asked for. */
    private static final class OpenCl {
        static final List<Device> DEVICES = discover();

        private static List<Device> discover() {
            List<Device> devices = new ArrayList<>();
            for (DeviceFacts found : DeviceFacts.discover()) {
                devices.add(new Device(found));
            }
            return List.copyOf(devices);
        }
    }
}
