package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertMoved;
import static dev.bytelift.tests.runtime.Checks.filled;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import dev.bytelift.tests.runtime.Kernels.Add;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A scope keeps arrays on the device across implicit kernels. */
@SuppressWarnings("try")
class DeviceScopeTest {
    private static final int N = 1000;
    private static final int BYTES = N * Integer.BYTES;

    private final int[] a = filled(N, 1);
    private final int[] b = new int[N];

    @Test
    void keptArraysGoUpOnceAndComeDownAtTheEnd() {
        assertMoved(BYTES, 2 * BYTES, () -> {
            try (DeviceScope scope = DeviceScope.keep(a, b)) {
                for (int round = 0; round < 5; round++) {
                    new Add(a, b, 1).execute(N);
                    new Add(b, a, 1).execute(N);
                }
                assertFilled(1, a);
            }
        });
        assertFilled(11, a);
        assertFilled(10, b);
    }

    @Test
    void otherArraysTravelAsUsual() {
        try (DeviceScope scope = DeviceScope.keep(a)) {
            new Increment(a).execute(N);
            assertMoved(0, BYTES, () -> new Add(a, b, 1).execute(N));
            assertFilled(3, b);
        }
    }

    @Test
    void putAndGetWorkInside() {
        Increment kernel = new Increment(a);
        try (DeviceScope scope = DeviceScope.keep(a)) {
            kernel.execute(N).get(a);
            assertFilled(2, a);
            Arrays.fill(a, 20);
            kernel.put(a).execute(N);
        }
        assertFilled(21, a);
    }

    @Test
    void aScopeStartsFromTheHostsValuesAndEndsInImplicitMode() {
        new Add(a, b, 0).explicit().execute(N);
        Arrays.fill(a, 5);
        Increment kernel = new Increment(a);
        DeviceScope scope = DeviceScope.keep(a);
        kernel.execute(N);
        scope.close();
        scope.close();
        assertFilled(6, a);
        Arrays.fill(a, 8);
        kernel.execute(N);
        assertFilled(9, a);
    }

    @Test
    void scopesNest() {
        Increment kernel = new Increment(a);
        try (DeviceScope outer = DeviceScope.keep(a)) {
            try (DeviceScope inner = DeviceScope.keep(a)) {
                kernel.execute(N);
            }
            assertFilled(2, a);
            assertMoved(0, 0, () -> kernel.execute(N));
        }
        assertFilled(3, a);
    }

    @Test
    void anExceptionStillBringsResultsBack() {
        assertThrows(IllegalStateException.class, () -> {
            try (DeviceScope scope = DeviceScope.keep(a)) {
                new Increment(a).execute(N);
                throw new IllegalStateException();
            }
        });
        assertFilled(2, a);
    }

    @Test
    void theEndWaitsForAsynchronousLaunches() {
        try (DeviceScope scope = DeviceScope.keep(a)) {
            new Increment(a).executeAsync(N, 2000);
        }
        assertFilled(2001, a);
    }

    @Test
    void loopsAndJvmThreadsTakePart() {
        int[] data = a;
        try (DeviceScope scope = DeviceScope.keep(data)) {
            Parallel.forEach(N, i -> data[i] *= 3);
            assertFilled(1, data);
            new Increment(data).execute(Range.create(N).on(Device.jvm()));
            new Increment(data).execute(N);
        }
        assertFilled(5, data);
    }

    @Test
    void onlyArraysCanBeKept() {
        assertThrows(IllegalArgumentException.class, () -> DeviceScope.keep(a, "text"));
        assertThrows(NullPointerException.class, () -> DeviceScope.keep(null));
    }
}
