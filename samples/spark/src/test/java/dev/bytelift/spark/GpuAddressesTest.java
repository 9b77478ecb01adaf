package dev.bytelift.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Device;
import dev.bytelift.internal.launch.DeviceFacts;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Addresses on made-up machines. */
class GpuAddressesTest {
    private static final String NONE = "none";
    private static final String SMI = """
            0, GPU-aaaa, 00000000:3B:00.0
            1, GPU-bbbb, 00000000:AF:00.0
            2, GPU-cccc, 00010000:01:00.0
            """;
    private static final DeviceFacts CPU = device(0, "CPU", 0, "", "");
    private static final DeviceFacts INTEGRATED = device(1, "integrated", 1, "0000:00:02.0", "");
    private static final DeviceFacts A = device(4, "A", 2, "0000:3b:00.0", "aaaa");
    private static final DeviceFacts B = device(3, "B", 2, "0000:af:00.0", "");
    private static final DeviceFacts C = device(2, "C", 2, "10000:01:00.0", "");

    /** Platform 3 is a driver that can do less than the others. */
    private static DeviceFacts device(int index, String name, int platform, String busId, String uuid) {
        return new DeviceFacts(index, platform == 0 ? Device.Type.CPU : Device.Type.GPU, name, "", "", platform, "", "",
                "", 8, 1000, 256, new int[3], 0, 0, 0, 0, platform < 2, platform != 3, true, true, true, busId, uuid);
    }

    private static String find(String address, String smi, DeviceFacts... devices) {
        return new GpuAddresses(List.of(devices), () -> NvidiaSmi.parse(smi)).find(address).map(DeviceFacts::name)
                .orElse(NONE);
    }

    @Test
    void anIndexIsNvidiaSmis() {
        assertEquals("A", find("0", SMI, CPU, INTEGRATED, C, B, A));
        assertEquals("B", find("1", SMI, CPU, INTEGRATED, C, B, A));
        assertEquals("C", find("2", SMI, CPU, INTEGRATED, C, B, A));
    }

    @Test
    void noOtherGpuStandsInForOneThatIsMissing() {
        assertEquals(NONE, find("0", SMI, CPU, INTEGRATED, B));
        assertEquals(NONE, find("3", SMI, A, B, C));
        assertEquals(NONE, find("2", "", INTEGRATED, A, B));
        assertEquals(NONE, find("0", SMI));
        for (String address : List.of("", "GPU-", "GPU-dddd", "-1", "99999999999", "0000:77:00.0")) {
            assertEquals(NONE, find(address, SMI, CPU, A, B));
        }
    }

    @Test
    void aContainersOnlyGpuHasAnyIndex() {
        assertEquals("A", find("5", SMI.lines().findFirst().orElseThrow(), CPU, A));
        assertEquals("A", find("5", "", CPU, A));
    }

    @Test
    void withoutNvidiaSmiCardsCountOnceInTheOrderOfTheBus() {
        DeviceFacts[] devices = {CPU, INTEGRATED, B, A, device(5, "A again", 3, A.busId(), "eeee")};
        assertEquals("A", find("0", "", devices));
        assertEquals("B", find("1", "", devices));
        assertEquals("A", find("eeee", "", devices));
        assertEquals("integrated", find("0", "", CPU, INTEGRATED));
    }

    @Test
    void anAddressMayBeAUuidOrABusId() {
        for (String address : List.of("GPU-aaaa", "AAAA", "00000000:3B:00.0", "0000:3b:00.0", "3b:00.0")) {
            assertEquals("A", find(address, "", CPU, B, A));
        }
        assertEquals("part", find("MIG-ffff", "", A, device(5, "part", 2, A.busId(), "ffff")));
    }
}
