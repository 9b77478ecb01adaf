package dev.bytelift.spark;

import dev.bytelift.Device;
import dev.bytelift.internal.launch.DeviceRanking;
import dev.bytelift.internal.launch.DeviceFacts;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the OpenCL device that one of Spark's GPU addresses means: an index, a UUID or a bus id. */
final class GpuAddresses {
    private static final Pattern INDEX = Pattern.compile("\\d{1,4}");
    /** nvidia-smi writes the domain with eight digits, and lspci leaves it out. */
    private static final Pattern BUS_ID =
            Pattern.compile("(?:0*(\\p{XDigit}{4,}):)?(\\p{XDigit}{2}:\\p{XDigit}{2}\\.\\d)");

    private final List<DeviceFacts> devices;
    /** Each once, under its best driver, in the order of the bus. */
    private final List<DeviceFacts> gpus;
    private final Supplier<List<NvidiaSmi.Gpu>> nvidiaSmi;

    GpuAddresses(List<DeviceFacts> devices, Supplier<List<NvidiaSmi.Gpu>> nvidiaSmi) {
        this.devices = devices;
        this.nvidiaSmi = nvidiaSmi;
        gpus = devices.stream().filter(device -> device.type() != Device.Type.CPU)
                .filter(device -> !DeviceRanking.hasBetterDriver(device, devices))
                .sorted(Comparator.comparing(DeviceFacts::busId)).toList();
    }

    /** Empty if OpenCL does not see it. */
    Optional<DeviceFacts> find(String address) {
        if (gpus.isEmpty()) {
            return Optional.empty();
        }
        if (!INDEX.matcher(address).matches()) {
            return withUuid(address).or(() -> withBusId(address));
        }
        List<NvidiaSmi.Gpu> listed = nvidiaSmi.get();
        if (listed.isEmpty()) {
            return counted(Integer.parseInt(address));
        }
        // A container sees only the GPU that it was given, whatever its address outside.
        return listed.stream().filter(gpu -> listed.size() == 1 || gpu.index().equals(address)).findFirst()
                .flatMap(gpu -> withUuid(gpu.uuid()).or(() -> withBusId(gpu.busId())));
    }

    /** Integrated GPUs count only where there is no card. */
    private Optional<DeviceFacts> counted(int index) {
        List<DeviceFacts> cards = gpus.stream().filter(gpu -> !gpu.sharesHostMemory()).toList();
        List<DeviceFacts> counted = cards.isEmpty() ? gpus : cards;
        return counted.stream().skip(counted.size() == 1 ? 0 : index).findFirst();
    }

    private Optional<DeviceFacts> withUuid(String address) {
        String uuid = address.toLowerCase(Locale.ROOT).replaceFirst("^(gpu|mig)-", "");
        return cardOf(device -> !uuid.isEmpty() && device.uuid().equals(uuid));
    }

    private Optional<DeviceFacts> withBusId(String address) {
        Matcher parts = BUS_ID.matcher(address.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String busId = (parts.group(1) == null ? "0000" : parts.group(1)) + ":" + parts.group(2);
        return cardOf(device -> device.busId().equals(busId));
    }

    /** The driver that knows the name need not be the card's best. */
    private Optional<DeviceFacts> cardOf(Predicate<DeviceFacts> isNamed) {
        return devices.stream().filter(isNamed)
                .flatMap(named -> gpus.stream().filter(gpu -> DeviceRanking.areOneCard(gpu, named))).findFirst();
    }
}
