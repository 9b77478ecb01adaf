package dev.bytelift.tests.aparapi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.aparapi.Kernel;
import java.util.stream.IntStream;

/** Counts how often each item ran. Tests that look at a class's times or preferences use a subclass of their own. */
class Count extends Kernel {
    int[] visits = new int[64];

    @Override
    public void run() {
        visits[getGlobalId()]++;
    }

    void assertVisits(int expected) {
        assertArrayEquals(IntStream.generate(() -> expected).limit(visits.length).toArray(), visits);
    }
}
