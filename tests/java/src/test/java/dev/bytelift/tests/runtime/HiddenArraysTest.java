package dev.bytelift.tests.runtime;

import static dev.bytelift.tests.runtime.Checks.assertFilled;
import static dev.bytelift.tests.runtime.Checks.assertOnDevice;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.bytelift.Device;
import dev.bytelift.Kernel;
import dev.bytelift.tests.runtime.Kernels.Increment;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Before a run on JVM threads, unfetched results are found even where only the kernel's code leads to them. */
class HiddenArraysTest {
    private static final int SIZE = 100;

    @Test
    void behindTheStaticFieldOfAnUnrelatedClass() {
        int[] bystander = new int[SIZE];
        Increment other = new Increment(bystander).explicit();
        other.execute(SIZE);
        Increment producer = new Increment(HiddenArrays.renew(SIZE)).explicit();
        assertOnDevice(producer.execute(SIZE));

        int[] out = new int[SIZE];
        IntConsumer body = i -> out[i] = HiddenArrays.Reader.take(i);
        Kernel consumer = new Kernel() {
            @Override
            public void run() {
                body.accept(getGlobalId());
            }
        };
        consumer.setDevice(Device.jvm());
        consumer.execute(SIZE);
        assertFilled(1, out);
        assertFalse(HiddenArrays.wasRarelyUsedClassInitialized);
        assertFilled(0, bystander);

        producer.execute(SIZE).get(producer.data);
        assertFilled(-9, producer.data);
    }
}
