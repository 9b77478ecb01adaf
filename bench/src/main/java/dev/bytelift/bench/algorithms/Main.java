package dev.bytelift.bench.algorithms;

import dev.bytelift.Device;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times the built-in algorithms on resident data, beside the device's copy, Boost.Compute and CLBlast. */
public final class Main {
    private static final String USAGE = """
            Usage: ./dev bench algorithms [--bits N] [--no-peers] [NAME...]

              --bits N     2^N elements, for an even N from 10 to 28. The default is 26 on a GPU, else 22.
              --no-peers   Leave out the device's copy, Boost.Compute and CLBlast.
              NAME         Run only these of the rows.

            BYTELIFT_DEVICE picks the device, and may be "jvm".""";

    private Main() {
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Device device = Device.getDefault();
        int bits = device.getType() == Device.Type.GPU ? 26 : 22;
        boolean withPeers = device != Device.jvm();
        List<String> names = new ArrayList<>();
        for (int index = 0; index < arguments.length; index++) {
            if (arguments[index].equals("--bits") && index + 1 < arguments.length
                    && arguments[index + 1].matches("[12][02468]")) {
                bits = Integer.parseInt(arguments[++index]);
            } else if (arguments[index].equals("--no-peers")) {
                withPeers = false;
            } else if (Cases.ALL.containsKey(arguments[index])) {
                names.add(arguments[index]);
            } else {
                System.err.println(USAGE + "\nThe rows are " + String.join(", ", Cases.ALL.keySet()) + ".");
                System.exit(arguments[index].equals("--help") ? 0 : 2);
            }
        }
        System.setProperty("bytelift.fallback", "false");
        Cases cases = new Cases(bits, device);
        List<String> rows = names.isEmpty() ? List.copyOf(Cases.ALL.keySet()) : names;
        print(cases, rows, withPeers ? Peers.measure(device, cases, rows) : Map.of(), device);
    }

    private static void print(Cases cases, List<String> rows, Map<String, Double> peers, Device device) {
        double copyMillis = Math.min(peers.getOrDefault("copy-buffer", Double.NaN),
                peers.getOrDefault("copy-kernel", Double.NaN));
        double copyRate = 2.0 * Integer.BYTES * cases.size() / copyMillis / 1e6;
        System.out.printf(Locale.ROOT, "%s: %d elements, products of side %d, copy bandwidth %s GB/s%n%n", device,
                cases.size(), cases.productSide(), text("%.0f", copyRate));
        String layout = "%-16s%10s%8s%9s%10s%14s%n";
        System.out.printf(layout, "", "ms", "GB/s", "of copy", "peer ms", "against peer");
        for (String name : rows) {
            Cases.Case row = Cases.ALL.get(name);
            double millis = row.millis().apply(cases);
            double bytes = row.bytesPerElement() == 0 ? Double.NaN : (double) row.bytesPerElement() * cases.size();
            double rate = bytes / millis / 1e6;
            double peer = peers.getOrDefault(name, Double.NaN);
            System.out.printf(layout, name, text("%.3f", millis), text("%.0f", rate),
                    text("%.0f%%", 100 * rate / copyRate), text("%.3f", peer), text("%.2fx", peer / millis));
        }
    }

    private static String text(String format, double figure) {
        return Double.isNaN(figure) ? "-" : String.format(Locale.ROOT, format, figure);
    }
}
