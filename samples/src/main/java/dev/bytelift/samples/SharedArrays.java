package dev.bytelift.samples;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Parallel;
import dev.bytelift.Transfers;

/** Two kernels take turns on two arrays, which stay on the device in between: heat spreads along a rod. */
public final class SharedArrays {
    private static final int CELLS = 1 << 16;
    private static final int ROUNDS = 100;

    private SharedArrays() {
    }

    @SuppressWarnings("try") // The scope is never mentioned; it only has to be open.
    public static void main(String[] arguments) {
        float[] heat = new float[CELLS];
        float[] flow = new float[CELLS + 1];
        heat[CELLS / 2] = 1000;

        Transfers before = Device.getDefault().getTransfers();
        try (DeviceScope scope = DeviceScope.keep(heat, flow)) {
            for (int round = 0; round < ROUNDS; round++) {
                Parallel.forEach(CELLS - 1, i -> flow[i + 1] = (heat[i] - heat[i + 1]) / 4);
                Parallel.forEach(CELLS, i -> heat[i] += flow[i] - flow[i + 1]);
            }
        }
        Transfers moved = Device.getDefault().getTransfers().minus(before);

        System.out.println("The hottest cell is down to " + Math.round(heat[CELLS / 2]));
        System.out.println(2 * ROUNDS + " launches sent " + moved.uploadedBytes() / 1024 + " KiB to the device");
    }
}
