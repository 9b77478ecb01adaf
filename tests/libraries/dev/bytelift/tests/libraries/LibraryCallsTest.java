package dev.bytelift.tests.libraries;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceException;
import dev.bytelift.Parallel;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Falling back and handing an item over are both errors here, so a call that passes has run on the device. */
class LibraryCallsTest {
    private static final int ITEMS = 64;
    /** The language page says what stops each. */
    private static final Set<String> REFUSED = Set.of("BigDecimal.multiply", "BigInteger.modPow", "CRC32",
            "Fraction.add", "Precision.round", "Primes.isPrime", "Random.nextGaussian");
    /** These use the transcendental functions of Math, which are not exact. */
    private static final Set<String> APPROXIMATE = Set.of("Matrix3f.rotate", "Quaternionf.slerp");

    @Test
    void mostRunOnTheDeviceWithTheJvmsAnswer() {
        Map<String, IntToDoubleFunction> calls = Calls.all();
        Set<String> refused = new TreeSet<>();
        calls.forEach((name, call) -> {
            try {
                compare(name, call);
            } catch (DeviceException e) {
                System.out.println(name + ": " + e.getMessage().lines().findFirst().orElseThrow());
                refused.add(name);
            }
        });
        assertEquals(new TreeSet<>(REFUSED), refused);
        assertEquals(100, calls.size());
        assertTrue(calls.size() - refused.size() >= 85);
    }

    private static void compare(String name, IntToDoubleFunction call) {
        double[] results = new double[ITEMS];
        Parallel.forEach(ITEMS, i -> results[i] = call.applyAsDouble(i));
        for (int i = 0; i < ITEMS; i++) {
            assertEquals(call.applyAsDouble(i), results[i], APPROXIMATE.contains(name) ? 1e-6 : 0, name + " at " + i);
        }
    }
}
