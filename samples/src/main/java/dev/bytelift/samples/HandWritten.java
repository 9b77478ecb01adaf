package dev.bytelift.samples;

import dev.bytelift.DeviceScope;
import dev.bytelift.OpenCL;
import dev.bytelift.Parallel;
import java.util.Arrays;

/** OpenCL C behind a Java interface, sharing an array on the device with a kernel written in Java. */
public final class HandWritten {
    /** Each method is checked against the kernel of its name. */
    public interface Pixels {
        void brighten(int items, byte[] rgba, byte amount);
    }

    private static final String SOURCE = """
            kernel void brighten(global uchar* rgba, uchar amount) {
                size_t i = get_global_id(0);
                vstore4(add_sat(vload4(i, rgba), (uchar4)(amount, amount, amount, 0)), i, rgba);
            }""";

    private HandWritten() {
    }

    @SuppressWarnings("try") // The scope is never mentioned; it only has to be open.
    public static void main(String[] arguments) {
        Pixels pixels = OpenCL.bind(Pixels.class, SOURCE);
        byte[] rgba = new byte[8];
        int[] levels = new int[rgba.length];
        try (DeviceScope scope = DeviceScope.keep(rgba)) {
            Parallel.forEach(rgba.length, i -> rgba[i] = (byte) (30 * i));
            pixels.brighten(rgba.length / 4, rgba, (byte) 100);
            Parallel.forEach(rgba.length, i -> levels[i] = Byte.toUnsignedInt(rgba[i]));
        }
        System.out.println(Arrays.toString(levels));
    }
}
