package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.FailedWorkItem;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Arrays;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Methods that are translated once for many calls keep their effects, checks, handlers and hand-overs. */
class SubroutinesTest {
    private static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Malformed(char wanted, int at, long depth) {
            super("expected " + wanted + " at " + at + ", " + depth + " levels down");
        }
    }

    private static final class Counter {
        int calls;
        long total;
        int untouched = 7;
    }

    /** Its calls, expanded, would be 4^6 copies of the leaf. */
    private static class Tree extends Probe {
        final int[] table = sample(64);
        final int[] rows = new int[16 * 8];
        /** What the leaf of item 5 does wrong. */
        final int[] fault = {0};

        int leaf(int row, int key, Counter counter) {
            int value = table[key & 63] + table[key >> 2 & 63] * table[key >> 4 & 63] - table[key * 5 & 63];
            counter.calls++;
            counter.total += value;
            if (row == 5 && fault[0] == 1) {
                throw new Malformed('x', key & 0, 3);
            }
            return value % (row == 5 && fault[0] == 2 ? 0 : 1009) + table[row == 5 && fault[0] == 3 ? 64 : row];
        }

        int one(int row, int key, Counter counter) {
            return key % 2 == 0 ? leaf(row, key, counter) + leaf(row, key + 1, counter)
                    : leaf(row, key * 3, counter) - leaf(row, key ^ 9, counter);
        }

        int two(int row, int key, Counter counter) {
            return key % 3 == 0 ? one(row, key, counter) + one(row, key + 1, counter)
                    : one(row, key * 3, counter) - one(row, key ^ 9, counter);
        }

        int three(int row, int key, Counter counter) {
            return key % 5 < 2 ? two(row, key, counter) + two(row, key + 1, counter)
                    : two(row, key * 3, counter) - two(row, key ^ 9, counter);
        }

        int four(int row, int key, Counter counter) {
            return key % 7 < 3 ? three(row, key, counter) + three(row, key + 1, counter)
                    : three(row, key * 3, counter) - three(row, key ^ 9, counter);
        }

        int five(int row, int key, Counter counter) {
            return four(row, key, counter) + four(row, key + 1, counter) + four(row, key * 3, counter);
        }

        @Override
        protected void item(int i) {
            Counter counter = new Counter();
            out(five(i, i, counter));
            out(counter.calls + counter.total + counter.untouched);
        }
    }

    private static long functionsIn(Twins<?> twins) {
        return Arrays.stream(twins.source().split("\n"))
                .filter(line -> line.matches(".* bool java\\w+\\(.*\\{")).count();
    }

    @Test
    void effectsFailuresAndRecursionInThem() {
        Supplier<Tree> factory = () -> new Tree() {
            @Override
            int leaf(int row, int key, Counter counter) {
                return rows[row * 8 + (key & 7)] += super.leaf(row, key, counter) + ones(key & 31);
            }

            int ones(int bits) {
                return bits == 0 ? 0 : ones(bits >> 1) + (bits & 1);
            }
        };
        Twins<Tree> twins = Twins.of(factory).agree(16);
        assertTrue(functionsIn(twins) >= 4, twins::source);
        Tree kernel = factory.get();
        for (int fault = 1; fault <= 3; fault++) {
            kernel.fault[0] = fault;
            RuntimeException expected = assertThrows(RuntimeException.class, () -> kernel.five(5, 5, new Counter()));
            int chosen = fault;
            twins.change(probe -> probe.fault[0] = chosen);
            RuntimeException actual = assertThrows(RuntimeException.class, () -> twins.launch(16));
            assertEquals(expected.toString(), actual.toString());
            assertEquals(expected.getStackTrace()[0].getLineNumber(), actual.getStackTrace()[0].getLineNumber());
            assertEquals(5, FailedWorkItem.of(actual).get().getGlobalId());
        }
    }

    @Test
    void handlersAndRecursionRoundThem() {
        Twins<Tree> twins = Twins.of(() -> new Tree() {
            int descend(int row, int depth, Counter counter) {
                try {
                    return depth == 0 ? five(row, row, counter) : descend(row, depth - 1, counter) * 3 + depth;
                } catch (Malformed | ArithmeticException e) {
                    return -depth;
                } finally {
                    counter.calls += 1000;
                }
            }

            @Override
            protected void item(int i) {
                Counter counter = new Counter();
                try {
                    out(descend(i, i % 4, counter));
                } catch (IndexOutOfBoundsException e) {
                    out(-99);
                }
                out(counter.calls + counter.total + counter.untouched);
            }
        });
        for (int fault = 0; fault <= 3; fault++) {
            int chosen = fault;
            twins.change(probe -> probe.fault[0] = chosen).agree(16);
        }
        assertTrue(functionsIn(twins) >= 4, twins::source);
    }

    @Test
    void anItemIsHandedOverFromTheInnermost() {
        int[] results = new int[16];
        class Rare extends Tree {
            @Override
            int leaf(int row, int key, Counter counter) {
                return super.leaf(row, key, counter) + (row % 7 == 3 ? Integer.toString(key).length() : 0);
            }

            @Override
            protected void item(int i) {
                int value = five(i, i, new Counter());
                results[i] += value;
            }
        }
        Rare kernel = new Rare();
        System.setProperty("bytelift.fallback", "true");
        try {
            kernel.execute(results.length);
        } finally {
            System.setProperty("bytelift.fallback", "false");
        }
        assertEquals(2, kernel.getLastProfile().handedOverItems());
        assertTrue(kernel.getOpenCLSource().contains("item_state"));
        for (int i = 0; i < results.length; i++) {
            assertEquals(kernel.five(i, i, new Counter()), results[i]);
        }
    }

    /** Each rule of the grammar has a finally, which any of the dozens of checks below it may reach. */
    private static final class Parser {
        private final char[] text;
        private int at;
        private int depth;
        private int deepest;

        Parser(char[] text) {
            this.text = text;
        }

        private char peek() {
            return at < text.length ? text[at] : 0;
        }

        private boolean take(char wanted) {
            boolean isThere = peek() == wanted;
            at += isThere ? 1 : 0;
            return isThere;
        }

        private long before(char closing, long value) {
            if (!take(closing)) {
                throw new Malformed(closing, at, depth);
            }
            return value;
        }

        long sum() {
            deepest = Math.max(deepest, ++depth);
            try {
                long value = product();
                while (peek() == '+' || peek() == '-') {
                    value += text[at++] == '+' ? product() : -product();
                }
                return value;
            } finally {
                depth--;
            }
        }

        private long product() {
            deepest = Math.max(deepest, ++depth);
            try {
                long value = primary();
                while (peek() == '*' || peek() == '/') {
                    value = text[at++] == '*' ? value * primary() : value / primary();
                }
                return value;
            } finally {
                depth--;
            }
        }

        private long primary() {
            deepest = Math.max(deepest, ++depth);
            try {
                if (take('-')) {
                    return -primary();
                } else if (take('(')) {
                    return before(')', sum());
                } else if (peek() < '0' || peek() > '9') {
                    throw new Malformed('0', at, depth);
                }
                return text[at++] - '0';
            } finally {
                depth--;
            }
        }
    }

    @Test
    void aParsersExceptionsShareTheirRegisters() {
        class Parsing extends Probe {
            final char[][] texts = Arrays.stream("1+2*(3-4) -(7/4)*9/5 8/(2-2) ((((6))))".split(" "))
                    .map(String::toCharArray).toArray(char[][]::new);

            @Override
            protected void item(int i) {
                Parser parser = new Parser(texts[i]);
                try {
                    out(parser.sum());
                } catch (ArithmeticException e) {
                    out(-100);
                }
                out(parser.depth * 100 + parser.deepest);
            }
        }
        Twins<Parsing> twins = Twins.of(Parsing::new).agree(4);
        int lines = twins.source().split("\n").length;
        assertTrue(lines < 4000, lines + " lines");
        twins.change(probe -> probe.texts[3] = "2*((1+2)".toCharArray());
        assertEquals(assertThrows(Malformed.class, new Parser("2*((1+2)".toCharArray())::sum).getMessage(),
                assertThrows(Malformed.class, () -> twins.launch(4)).getMessage());
    }
}
