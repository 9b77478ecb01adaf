package dev.bytelift.samples.spark;

import dev.bytelift.Device;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** Finds the device that Spark has given to a task. */
public final class TaskDevice {
    private TaskDevice() {
    }

    /** The GPU that Spark assigned to the calling task, or else the default device. */
    public static Device current() {
        ResourceInformation gpus = TaskContext.get() == null ? null : TaskContext.get().resourcesJMap().get("gpu");
        return gpus == null || gpus.addresses().length == 0 ? Device.getDefault() : at(gpus.addresses()[0]);
    }

    /** An address counts the machine's GPUs, or all its OpenCL devices if none is a GPU. */
    static Device at(String address) {
        List<Device> gpus = Device.all().stream().filter(device -> device.getType() == Device.Type.GPU).toList();
        if (gpus.size() == 1) {
            // A container sees only the GPU that it was given, whatever its address outside.
            return gpus.get(0);
        }
        List<Device> devices = gpus.isEmpty() ? Device.all() : gpus;
        if (!address.matches("\\d{1,4}") || Integer.parseInt(address) >= devices.size()) {
            throw new IllegalStateException("Spark assigned GPU " + address + ", but OpenCL sees " + devices
                    + ". Run \"java -jar bytelift.jar doctor\" on this machine.");
        }
        return devices.get(Integer.parseInt(address));
    }
}
