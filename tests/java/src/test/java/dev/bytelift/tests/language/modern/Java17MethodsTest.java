package dev.bytelift.tests.language.modern;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.doubleY;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.floatY;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.intY;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.longY;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The numeric methods that came between Java 9 and 17. */
class Java17MethodsTest {
    @Test
    void results() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                int x = intX(i);
                int y = intY(i);
                long wide = longX(i);
                out(Math.fma(floatX(i), floatY(i), 0.1f));
                out(Math.fma(floatX(i), floatY(i), -floatX(i) * floatY(i)));
                out(Math.fma(doubleX(i), doubleY(i), -1));
                out(StrictMath.fma(doubleX(i), 0.1, doubleY(i)));
                out(Math.multiplyFull(x, y));
                out(Math.multiplyHigh(wide, longY(i)));
                out(Math.multiplyExact(wide >> 32, y));
                out(Math.absExact(x | 1));
                out(Math.absExact(wide | 1));
                out(Math.floorDiv(wide, y | 1));
                out(Math.floorMod(wide, y | 1));
                out(Byte.compareUnsigned((byte) x, (byte) y));
                out(Short.compareUnsigned((short) x, (short) y));
                out(Objects.checkIndex(x & 7, 8));
                out(Objects.checkIndex(wide & 7, 8L));
                out(Objects.checkFromToIndex(x & 3, 4, 5));
                out(Objects.checkFromIndexSize(x & 3, y & 3, 6));
                double tenth = 0.1;
                long least = Long.MIN_VALUE;
                out(Math.fma(tenth, 10, -1));
                out(Math.multiplyHigh(least, least + 3));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> exceptions() {
        return Faults.each(6, () -> new Faults() {
            final long[] least = {Long.MIN_VALUE};

            @Override
            protected void fault(int which, int i) {
                switch (which) {
                    case 0 -> out(Math.absExact((int) (least[0] >> 32)));
                    case 1 -> out(Math.absExact(least[0]));
                    case 2 -> out(Objects.checkIndex(i, 1));
                    case 3 -> out(Objects.checkIndex(least[0], i));
                    case 4 -> out(Objects.checkFromToIndex(i, 0, 100));
                    case 5 -> out(Objects.checkFromIndexSize(i, Integer.MAX_VALUE, 100));
                    default -> out(i);
                }
            }
        });
    }
}
