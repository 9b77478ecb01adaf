package dev.bytelift.internal.cli;

import dev.bytelift.Device;
import dev.bytelift.internal.launch.DeviceFacts;
import dev.bytelift.internal.launch.Devices;
import dev.bytelift.internal.profile.Sizes;

/** The command {@code devices}. */
final class DeviceList {
    private DeviceList() {
    }

    static String text() {
        StringBuilder text = new StringBuilder();
        Devices.Selection selection = Devices.selection();
        for (Device device : Device.all()) {
            DeviceFacts facts = DeviceFacts.of(device);
            int[] sizes = facts.maxItemSizes();
            text.append(String.format("%d: %s%s%n", device.getIndex(), device, mark(device, selection)));
            line(text, "type", facts.type() + " by " + facts.vendor());
            line(text, "driver", facts.platformName() + " " + facts.driverVersion());
            if (!facts.busId().isEmpty()) {
                line(text, "bus id", facts.busId());
            }
            if (!facts.uuid().isEmpty()) {
                line(text, "UUID", facts.uuid());
            }
            line(text, "compute units", facts.computeUnits() + " at " + facts.clockMegahertz() + " MHz");
            line(text, "memory", Sizes.of(facts.globalBytes()) + (facts.sharesHostMemory() ? ", the host's" : ""));
            line(text, "largest array", Sizes.of(facts.maxAllocationBytes()));
            line(text, "local memory", Sizes.of(facts.localBytes()));
            line(text, "constant memory", Sizes.of(facts.constantBytes()));
            line(text, "work group", facts.maxGroupSize() + " items, within " + sizes[0] + " x " + sizes[1] + " x "
                    + sizes[2]);
        }
        text.append(String.format("jvm: %d JVM threads%s%n", Device.jvm().getMaxComputeUnits(),
                mark(Device.jvm(), selection)));
        if (selection.problem() != null) {
            text.append(String.format("%nKernels run on JVM threads: %s%n", selection.problem()));
        }
        return text.toString();
    }

    private static String mark(Device device, Devices.Selection selection) {
        return device == selection.device() ? " (default)" : "";
    }

    private static void line(StringBuilder text, String name, String value) {
        text.append(String.format("   %-16s %s%n", name, value));
    }
}
