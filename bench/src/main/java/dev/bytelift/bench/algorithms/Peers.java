package dev.bytelift.bench.algorithms;

import dev.bytelift.Device;
import dev.bytelift.bench.opencl.ClBlast;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each peer runs in a process of its own, so that its crash costs only its figures. */
public final class Peers {
    private static final Path BUILD = Path.of(System.getProperty("bytelift.bench.build", "build"));
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    private Peers() {
    }

    /** Times CLBlast, given a device's name and the side of the matrices. */
    public static void main(String[] arguments) {
        System.out.println("multiply-fast " + ClBlast.sgemmMillis(arguments[0], Integer.parseInt(arguments[1])));
    }

    /** Milliseconds by the name of the row. */
    static Map<String, Double> measure(Device device, Cases cases, List<String> rows)
            throws IOException, InterruptedException {
        Map<String, Double> millis = new HashMap<>();
        collect(new ProcessBuilder(BUILD.resolve("cmake/bench/bytelift_algorithm_peers").toString(), device.getName(),
                String.valueOf(cases.size())), "Boost.Compute", millis);
        if (rows.contains("multiply-fast")) {
            ProcessBuilder jvm = new ProcessBuilder(JAVA_HOME.resolve("bin/java").toString(), "-Xss64m",
                    "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"),
                    Peers.class.getName(), device.getName(), String.valueOf(cases.productSide()));
            // Without it, the driver's compiler takes the JVM's signal handlers.
            jvm.environment().put("LD_PRELOAD", JAVA_HOME.resolve("lib/libjsig.so").toString());
            collect(jvm, "CLBlast", millis);
        }
        return millis;
    }

    private static void collect(ProcessBuilder builder, String peer, Map<String, Double> millis)
            throws IOException, InterruptedException {
        Process process = builder.redirectError(Redirect.INHERIT).start();
        process.inputReader().lines().filter(line -> line.matches("[a-z-]+ [0-9.eE+-]+")).map(line -> line.split(" "))
                .forEach(pair -> millis.put(pair[0], Double.valueOf(pair[1])));
        if (process.waitFor() != 0) {
            System.err.println(peer + " failed with status " + process.exitValue());
        }
    }
}
