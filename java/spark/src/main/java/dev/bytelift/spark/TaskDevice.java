package dev.bytelift.spark;

import dev.bytelift.Device;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.internal.launch.Devices;
import dev.bytelift.internal.launch.Fallback;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** Finds the device that Spark has given to a task. */
final class TaskDevice {
    private static final Map<String, Optional<Device>> BY_ADDRESS = new ConcurrentHashMap<>();

    private TaskDevice() {
    }

    /** Null if it has given none. */
    static Device assigned() {
        TaskContext task = TaskContext.get();
        ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
        return gpus == null || gpus.addresses().length == 0 ? null : at(gpus.addresses()[0]);
    }

    static Device at(String address) {
        return BY_ADDRESS.computeIfAbsent(address, TaskDevice::find).orElseGet(() -> {
            // Any other GPU may be another job's.
            Device substitute = Devices.bestOf(Device.Type.CPU);
            Fallback.fallBackTo(substitute, "Spark assigned GPU " + address + ", which is not among the OpenCL devices "
                    + Device.all() + "; run \"java -jar bytelift.jar doctor\" where the executor runs");
            return substitute;
        });
    }

    private static Optional<Device> find(String address) {
        return new GpuAddresses(DeviceFacts.all(), NvidiaSmi::gpus).find(address)
                .map(facts -> Device.all().get(facts.index()));
    }
}
