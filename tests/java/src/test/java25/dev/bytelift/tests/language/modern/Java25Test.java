package dev.bytelift.tests.language.modern;

import dev.bytelift.tests.language.support.Faults;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The language and the numeric methods that came between Java 22 and 25. */
class Java25Test {
    private static class Base {
        final int seen;

        Base(int offset) {
            seen = offset + peek();
        }

        int peek() {
            return 0;
        }
    }

    private static final class Early extends Base {
        final int value;

        Early(int x) {
            int doubled = x > 3 ? 2 * x : x;
            value = doubled;
            super(doubled + 1);
        }

        @Override
        int peek() {
            return value;
        }
    }

    private record Pair(int first, long second) {
    }

    @TestFactory
    Stream<DynamicTest> resultsAndExceptions() {
        return Faults.each(5, () -> new Faults() {
            @Override
            protected void fault(int which, int i) {
                Object pair = new Pair(i, 2);
                out(new Early(i).seen);
                out(pair instanceof Pair(int first, _) ? first : 0);
                out(Math.powExact(i - 35, i % 6));
                out(Math.powExact(i - 35L, i % 12));
                out(Math.unsignedPowExact(i % 17, 7));
                out(Math.unsignedPowExact((long) i, 10));
                out(Math.unsignedMultiplyExact(i, 60000000));
                out(Math.unsignedMultiplyExact((long) i, -1));
                out(Math.unsignedMultiplyExact(-1L, i & 1L));
                switch (which) {
                    case 0 -> out(Math.powExact(i + 1, 31));
                    case 1 -> out(Math.powExact(2L, -i));
                    case 2 -> out(Math.unsignedPowExact(i + 1L, 64));
                    case 3 -> out(Math.unsignedMultiplyExact(-1, i + 1));
                    case 4 -> out(Math.unsignedMultiplyExact(-1L, i + 1));
                    default -> out(i);
                }
            }
        });
    }
}
