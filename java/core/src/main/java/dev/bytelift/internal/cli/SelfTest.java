package dev.bytelift.internal.cli;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs a few kernels on one device, in a JVM of its own, since a broken driver may crash or hang. */
public final class SelfTest {
    private static final int TIMEOUT_SECONDS = 120;
    private static final int SIZE = 1024;
    private static final int MOST_LINES = 12;

    private final Device device;
    private final int[] values = IntStream.range(0, SIZE).map(i -> i * 0x9e3779b1).toArray();

    private SelfTest(Device device) {
        this.device = device;
    }

    static boolean passesOn(Device device, Findings findings) throws InterruptedException {
        String name = device.getIndex() + ": " + device + " (" + device.getType() + ")";
        try {
            Path log = Files.createTempFile("bytelift", ".log");
            log.toFile().deleteOnExit();
            Process child = new ProcessBuilder(command(device)).redirectErrorStream(true).redirectOutput(log.toFile())
                    .start();
            boolean ended = child.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
            int status = child.destroyForcibly().waitFor();
            String[] output = new String(Files.readAllBytes(log)).lines().filter(line -> !line.startsWith("Picked up "))
                    .limit(MOST_LINES).toArray(String[]::new);
            if (status == 0) {
                findings.ok(name + " passes the self-test");
                Arrays.stream(output).forEach(findings::note);
            } else {
                findings.problem(name + (!ended ? " hangs in" : status == 1 ? " fails" : " crashes in")
                        + " the self-test", output);
            }
            return status == 0;
        } catch (IOException | URISyntaxException e) {
            findings.problem(name + " could not be tested: " + e);
            return false;
        }
    }

    private static List<String> command(Device device) throws URISyntaxException {
        List<String> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java")
                .toString(), "--enable-native-access=ALL-UNNAMED", "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("bytelift.") || name.equals("java.io.tmpdir"))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        // A cached program would hide a broken compiler.
        command.addAll(List.of("-Dbytelift.cache=off", "-Dbytelift.fallback=false", "-Dbytelift.fastMath=false",
                "-Dbytelift.unchecked=false", "-Dbytelift.denormals=keep", "-Dbytelift.profile=", "-cp",
                Path.of(SelfTest.class.getProtectionDomain().getCodeSource().getLocation().toURI()).toString(),
                SelfTest.class.getName(), String.valueOf(device.getIndex())));
        return command;
    }

    /** Takes the index of the device. Prints remarks, or exits with 1 after printing what went wrong. */
    public static void main(String[] arguments) {
        try {
            SelfTest test = new SelfTest(Device.all().get(Integer.parseInt(arguments[0])));
            test.groupsMeetAtBarriers();
            test.aBadIndexThrows();
            test.arithmeticIsExact();
        } catch (RuntimeException e) {
            System.out.println(e.getMessage());
            System.exit(1);
        }
    }

    private void groupsMeetAtBarriers() {
        int group = Integer.highestOneBit(Math.min(device.getMaxWorkGroupSize(), 32));
        int[] mirrored = new int[SIZE];
        new Kernel() {
            @Local
            final int[] shared = new int[group];

            @Override
            public void run() {
                shared[getLocalId()] = values[getGlobalId()];
                localBarrier();
                mirrored[getGlobalId()] = shared[getLocalSize() - 1 - getLocalId()];
            }
        }.execute(Range.create(SIZE, group).on(device));
        require(IntStream.range(0, SIZE).allMatch(i -> mirrored[i] == values[i ^ group - 1]),
                "values were lost on their way through local memory");
    }

    private void aBadIndexThrows() {
        int[] copy = new int[SIZE];
        try {
            new Kernel() {
                @Override
                public void run() {
                    copy[getGlobalId()] = values[getGlobalId() + 1];
                }
            }.execute(Range.create(SIZE).on(device));
        } catch (ArrayIndexOutOfBoundsException expected) {
            return;
        }
        throw new IllegalStateException("a bad index went unnoticed");
    }

    private void arithmeticIsExact() {
        double[] results = new double[SIZE];
        try {
            new Kernel() {
                @Override
                public void run() {
                    results[getGlobalId()] = formula(values[getGlobalId()]);
                }
            }.execute(Range.create(SIZE).on(device));
        } catch (DeviceException e) {
            // Such kernels fall back, and the device still serves the others.
            System.out.println("some floating-point kernels will run on JVM threads: "
                    + e.getMessage().lines().findFirst().orElse(""));
            return;
        }
        require(IntStream.range(0, SIZE).allMatch(i -> results[i] == formula(values[i])),
                "its arithmetic differs from the JVM's");
    }

    private static double formula(int value) {
        float x = value * 0x1p-31f;
        return (x * x + 0.1f) / (float) Math.sqrt(2 + x) + Math.sqrt(1.0 + x) + value % 1000;
    }

    private static void require(boolean condition, String failure) {
        if (!condition) {
            throw new IllegalStateException(failure);
        }
    }
}
