package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Code with no translation gets a diagnostic before anything runs, and then the JVM's threads. */
class RefusalsTest {
    private static final int ITEMS = 8;

    private abstract static class Refused extends Kernel {
        final int[] values = sample(ITEMS);
        final int[] results = new int[ITEMS];
        final Object[] objects = new Object[ITEMS];
        final String cause;

        Refused(String cause) {
            this.cause = cause;
        }

        abstract int offending(int i);

        int middle(int i) {
            return offending(i);
        }

        @Override
        public void run() {
            // After an effect, no item can be handed over.
            results[getGlobalId()]++;
            int result = middle(getGlobalId());
            results[getGlobalId()] += result;
        }
    }

    private static final class Link {
        final Link next;

        Link(Link next) {
            this.next = next;
        }
    }

    private static int[] filled(int n) {
        int[] own = {n};
        return n < 1 || filled(n - 1)[0] < 0 ? own : filled(n - 2);
    }

    private static List<Refused> refused() {
        return Arrays.asList(new Refused("synchronized") {
            @Override
            int offending(int i) {
                synchronized (values) {
                    return values[i];
                }
            }
        }, new Refused("synchronized") {
            @Override
            synchronized int offending(int i) {
                return values[i];
            }
        }, new Refused("synchronized") {
            @Override
            int offending(int i) {
                Object cached = i & 1;
                synchronized (cached) {
                    return values[i];
                }
            }
        }, new Refused("handler") {
            @Override
            int offending(int i) {
                try {
                    if (values[i] == -77) {
                        throw new IllegalStateException(String.valueOf(objects));
                    }
                    return i;
                } finally {
                    values[i] |= 0;
                }
            }
        }, new Refused("room for .* int\\[]") {
            @Override
            int offending(int i) {
                return filled(3 + values[i] % 4)[0];
            }
        }, new Refused("length") {
            @Override
            int offending(int i) {
                int[] scratch = new int[values[i] + 1];
                scratch[values[i] / 2] = i;
                return scratch[values[i] / 3];
            }
        }, new Refused("room for .*Link") {
            @Override
            int offending(int i) {
                Link list = null;
                for (int k = 0; k < values[i]; k++) {
                    list = new Link(list);
                }
                int length = 0;
                for (; list != null; list = list.next) {
                    length++;
                }
                return length;
            }
        }, new Refused("stored") {
            @Override
            int offending(int i) {
                objects[i] = new int[1];
                return i;
            }
        }, new Refused("nanoTime|native") {
            @Override
            int offending(int i) {
                return System.nanoTime() == 1 ? 1 : 0;
            }
        }, new Refused("random") {
            @Override
            int offending(int i) {
                return (int) Math.random();
            }
        }, new Refused("StrictMath") {
            @Override
            int offending(int i) {
                return (int) (1000 * StrictMath.sin(values[i]));
            }
        }, new Refused("bytes") {
            @Override
            int offending(int i) {
                long[] scratch = new long[40_000];
                scratch[values[i]] = i;
                return (int) scratch[values[0]];
            }
        }, new Refused("room for 1024") {
            @Override
            int offending(int i) {
                int[][] rows = new int[25_700][2];
                rows[values[i] % 257][1] = 1;
                return rows[i][1];
            }
        }, new Refused("(?i)string") {
            @Override
            int offending(int i) {
                return ("item " + values[i]).length();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> theDiagnosticGivesTheCauseAndTheCallChain() {
        return refused().stream().map(kernel -> dynamicTest(kernel.cause, () -> {
            String message = assertThrows(DeviceException.class, () -> kernel.execute(ITEMS)).getMessage();
            assertTrue(Pattern.compile("error: .*(" + kernel.cause + ")").matcher(message).find(), message);
            assertTrue(message.matches("(?s).*offending.*middle.*run.*"), message);
            assertArrayEquals(new int[ITEMS], kernel.results);
        }));
    }

    @Test
    void theDiagnosticGivesTheLine() {
        Refused kernel = new Refused("") {
            @Override
            int offending(int i) {
                return Thread.currentThread().getStackTrace()[1].getLineNumber();
            }
        };
        int line = kernel.offending(0);
        String message = assertThrows(DeviceException.class, () -> kernel.execute(ITEMS)).getMessage();
        assertEquals(line > 0, message.contains("RefusalsTest.java:" + line), message);
    }

    @Test
    void eachIsWarnedAboutOnceAndRunsOnJvmThreads() throws IOException, InterruptedException {
        String java = System.getProperty("java.home") + "/bin/java";
        Process process = new ProcessBuilder(java, "--enable-native-access=ALL-UNNAMED", "-cp",
                System.getProperty("java.class.path"), getClass().getName()).redirectErrorStream(true).start();
        String output;
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(process.getInputStream()))) {
            output = reader.lines().collect(Collectors.joining("\n"));
        }
        assertEquals(0, process.waitFor(), output);
        assertEquals(refused().size(), output.split("\\[warning] ", -1).length - 1, output);
        assertEquals(-1, output.indexOf("error: "), output);
    }

    /** Runs in a JVM of its own, where falling back is allowed. */
    public static void main(String[] arguments) {
        for (Refused kernel : refused()) {
            kernel.execute(ITEMS).execute(ITEMS);
            assertEquals(Device.jvm(), kernel.getLastDevice());
            assertArrayEquals(IntStream.range(0, ITEMS).map(i -> 2 + 2 * kernel.offending(i)).toArray(),
                    kernel.results);
        }
    }
}
