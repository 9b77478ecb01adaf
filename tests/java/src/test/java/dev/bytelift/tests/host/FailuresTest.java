package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Exceptions reach the caller as the JVM's own, from a device and from JVM threads alike. */
class FailuresTest {
    static List<Device> devices() {
        return List.of(Device.getDefault(), Device.jvm());
    }

    @ParameterizedTest
    @MethodSource("devices")
    void theFailedItemAndPassAreAttached(Device device) {
        int[] data = new int[1];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                if (getGlobalId(0) == 5 && getGlobalId(1) == 2 && getPassId() >= 1) {
                    data[getGlobalId(0)] = 1;
                }
            }
        };
        Throwable thrown = assertThrows(ArrayIndexOutOfBoundsException.class,
                () -> kernel.execute(Range.create2D(8, 4).on(device), 3));
        FailedWorkItem item = FailedWorkItem.of(thrown).orElseThrow();
        assertEquals(List.of(5, 2, 0, 1),
                List.of(item.getGlobalId(), item.getGlobalId(1), item.getGlobalId(2), item.getPassId()));
        assertEquals("Index 5 out of bounds for length 1", thrown.getMessage());
    }

    @Test
    void theKernelsFramesLieOnTopOfTheCallers() {
        int[] data = new int[1];
        Runnable divide = () -> Parallel.forEach(1, i -> data[i] = quotient(7, data[i]));
        List<String> methods = Arrays.stream(assertThrows(ArithmeticException.class, divide::run).getStackTrace())
                .map(StackTraceElement::getMethodName).toList();
        assertEquals("quotient", methods.get(0));
        assertTrue(methods.get(1).startsWith("lambda$"), methods.toString());
        assertEquals(List.of("run", "launch", "forEach"), methods.subList(2, 5));
        assertTrue(methods.contains("theKernelsFramesLieOnTopOfTheCallers"));
    }

    private static int quotient(int dividend, int divisor) {
        return dividend / divisor;
    }

    static final class Checked extends Exception {
        private static final long serialVersionUID = 1L;

        private Checked(char grade, boolean late) {
            super(grade + " " + late);
        }
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void raise(Throwable failure) throws T {
        throw (T) failure;
    }

    @ParameterizedTest
    @MethodSource("devices")
    void aCheckedExceptionComesOutAsItIs(Device device) {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                FailuresTest.<RuntimeException>raise(new Checked((char) ('A' + getGlobalId()), getPassId() == 0));
            }
        };
        assertEquals("A true", assertThrows(Checked.class, () -> kernel.execute(Range.create(1).on(device)))
                .getMessage());
    }

    @Test
    void aBadCastHasTheJvmsMessage() {
        Object[] things = {this, "text"};
        int[] out = new int[1];
        for (int[] index : new int[][] {{0}, {1}}) {
            IntConsumer body = i -> out[i] = (Integer) things[index[0]];
            assertEquals(assertThrows(ClassCastException.class, () -> body.accept(0)).getMessage(),
                    assertThrows(ClassCastException.class, () -> Parallel.forEach(1, body)).getMessage());
        }
    }

    @Test
    void aNullReceiverOfAMethodReferenceHasTheJvmsMessage() {
        ToIntFunction<String> length = String::length;
        String[] texts = {null, "text"};
        int[] out = new int[2];
        IntConsumer body = i -> out[i] = length.applyAsInt(texts[i]);
        assertEquals(assertThrows(NullPointerException.class, () -> body.accept(0)).getMessage(),
                assertThrows(NullPointerException.class, () -> Parallel.forEach(2, body)).getMessage());
    }

    @Test
    void printingMoreThanTheLogHoldsKeepsWholeLinesAndWarns() {
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, false, StandardCharsets.UTF_8));
        try {
            String log = Console.withFallback(() -> Parallel.forEach(200_000, i -> System.out.println(-1L - i)));
            assertTrue(log.contains("the rest was dropped"), log);
        } finally {
            System.setOut(out);
        }
        List<Long> lines = printed.toString(StandardCharsets.UTF_8).lines().map(Long::valueOf).toList();
        assertTrue(lines.size() > 50_000 && lines.stream().allMatch(value -> value < 0 && value >= -200_000));
        assertEquals(lines.size(), Set.copyOf(lines).size());
    }

    @Test
    void fieldsWrittenBeforeAFailureComeBack() {
        AtomicInteger steps = new AtomicInteger();
        assertThrows(IllegalStateException.class, () -> Parallel.forEach(1, i -> {
            if (steps.incrementAndGet() > 0) {
                throw new IllegalStateException();
            }
        }));
        assertEquals(1, steps.get());
    }

    @Test
    void idsOutsideAWorkItemAreAnError() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                getGlobalId();
            }
        };
        kernel.execute(Range.create(4).on(Device.jvm()));
        assertTrue(assertThrows(IllegalStateException.class, kernel::run).getMessage().contains("execute()"));
    }
}
