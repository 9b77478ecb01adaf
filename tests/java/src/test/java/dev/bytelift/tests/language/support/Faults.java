package dev.bytelift.tests.language.support;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** A probe that holds many ways to fail, so that one build serves them all. One item takes the chosen way. */
public abstract class Faults extends Probe {
    private static final int ITEMS = 70;
    private static final int NONE = -1;

    /** In an array, so that no launch is specialised on the choice. */
    private final int[] choices = new int[ITEMS];

    /** Throws for each {@code which} from 0 up to the count given to {@link #each}, and for no other. */
    protected abstract void fault(int which, int i);

    @Override
    protected final void item(int i) {
        out(i);
        fault(choices[i], i);
        out(-i);
    }

    /** One test for each fault: the device throws what the JVM does, and the next launch works. */
    public static Stream<DynamicTest> each(int count, Supplier<Faults> factory) {
        Twins<Faults> twins = Twins.of(factory);
        return IntStream.range(0, count).mapToObj(which -> dynamicTest("fault " + which, () -> {
            twins.change(probe -> probe.choose(which, 1 + which * 7 % (ITEMS - 1))).failAlike(ITEMS);
            // This also shows that the count leaves no fault out.
            twins.change(probe -> probe.choose(count, 0)).agree(ITEMS);
        }));
    }

    private void choose(int which, int item) {
        Arrays.fill(choices, NONE);
        choices[item] = which;
    }
}
