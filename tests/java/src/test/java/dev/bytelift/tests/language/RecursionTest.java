package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Recursion whose depth depends on the data runs on the device. */
class RecursionTest {
    private interface Expression {
        double value(double x);
    }

    private static final class Sum implements Expression {
        private final Expression left;
        private final Expression right;

        Sum(Expression left, Expression right) {
            this.left = left;
            this.right = right;
        }

        @Override
        public double value(double x) {
            return left.value(x) + right.value(x / 2);
        }
    }

    private static final class Scaled implements Expression {
        private final Expression inner;
        private final float factor;

        Scaled(Expression inner, float factor) {
            this.inner = inner;
            this.factor = factor;
        }

        @Override
        public double value(double x) {
            return factor * inner.value(x + 1);
        }
    }

    private static final class Variable implements Expression {
        @Override
        public double value(double x) {
            return x;
        }
    }

    private static final class Node {
        private final int key;
        private final Node left;
        private final Node right;

        Node(int from, int to) {
            key = (from + to) / 2;
            left = from < key ? new Node(from, key) : null;
            right = key + 1 < to ? new Node(key + 1, to) : null;
        }
    }

    private static final class Pair {
        private final long first;
        private final float second;

        Pair(long first, float second) {
            this.first = first;
            this.second = second;
        }
    }

    private static final class Visits {
        private int count;
        private Node last;
    }

    private static Expression expression(Random random, int depth) {
        if (depth == 0) {
            return new Variable();
        }
        return random.nextBoolean() ? new Scaled(expression(random, depth - 1), random.nextFloat())
                : new Sum(expression(random, depth - 1), expression(random, random.nextInt(depth)));
    }

    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    private static boolean isEven(int n) {
        return n == 0 || isOdd(n - 1);
    }

    private static boolean isOdd(int n) {
        return n != 0 && isEven(n - 1);
    }

    private static Pair mixed(int n, long seed, double scale, boolean flag) {
        if (n <= 0) {
            return flag ? new Pair(seed, (float) scale) : null;
        }
        long sum = seed;
        boolean isLarge = seed > 0;
        for (int k = 0; k < n % 3 + 1; k++) {
            Pair inner = mixed(n - 2 - k, seed * -0x123456789L + k, scale / 3, !flag);
            sum += inner == null ? k : inner.first + (long) (inner.second * 1e6);
        }
        return new Pair(sum, isLarge ? (float) scale : -1);
    }

    @Test
    void overPrimitivesAndValues() {
        Twins.agree(14, () -> new Probe() {
            @Override
            protected void item(int i) {
                out(fibonacci(i));
                out(isEven(i * 5));
                Pair pair = mixed(i + 1, -i, 0.7, true);
                out(pair.first);
                out(pair.second);
            }
        });
    }

    @Test
    void overTheHostsObjects() {
        Twins.agree(20, () -> new Probe() {
            final Node root = new Node(0, 2000);
            final Expression[] formulas = {expression(new Random(1), 9), expression(new Random(2), 6)};

            Node visit(Node node, int low, int high, Visits visits) {
                if (node == null) {
                    return null;
                }
                Node found = node.key > low ? visit(node.left, low, high, visits) : null;
                if (node.key >= low && node.key <= high) {
                    visits.count += node.key;
                    visits.last = node;
                    found = found == null ? node : found;
                }
                Node right = node.key < high ? visit(node.right, low, high, visits) : null;
                return found == null ? right : found;
            }

            @Override
            protected void item(int i) {
                Visits visits = new Visits();
                out(visit(root, i * 97, i * 100, visits).key);
                out(visits.count + visits.last.key);
                out(formulas[i % 2].value(i));
            }
        });
    }

    @Test
    void withEffectsAndScratchArrays() {
        Twins.agree(8, () -> new Probe() {
            final int[] rows = sample(8 * 50);

            void sort(int[] values, int from, int to) {
                if (to - from > 1) {
                    int[] pivot = {values[to - 1]};
                    int split = from;
                    for (int k = from; k < to; k++) {
                        int value = values[k];
                        if (value <= pivot[0]) {
                            values[k] = values[split];
                            values[split++] = value;
                        }
                    }
                    sort(values, split, to);
                    sort(values, from, split - 1);
                    out(split);
                }
            }

            @Override
            protected void item(int i) {
                sort(rows, i * 50, i * 50 + 50);
                int[] own = {5, i, 3, 9, 1, 4};
                sort(own, 0, own.length);
                out(own[2]);
            }
        });
    }

    @Test
    void exceptionsPassThroughTheLevels() {
        Twins.agree(16, () -> new Probe() {
            final int[] values = sample(12);

            int descend(int at, int goal) {
                try {
                    return at == goal ? values[at] : descend(at + 1, goal) + 1000 / (at - 5 + goal % 2 * 9);
                } catch (ArithmeticException e) {
                    return -at;
                } finally {
                    out(at);
                }
            }

            @Override
            protected void item(int i) {
                try {
                    out(descend(0, i));
                } catch (IndexOutOfBoundsException e) {
                    out(-1);
                }
            }
        });
    }

    @Test
    void anOverflowAfterAnEffectIsAStackOverflowError() {
        Twins<Probe> twins = Twins.of(() -> new Probe() {
            int depthOf(int n) {
                return n == 0 ? 0 : 1 + depthOf(n - 1);
            }

            @Override
            protected void item(int i) {
                out(i);
                out(depthOf(i == 4 ? 5000 : 200 * i));
            }
        });
        twins.agree(4);
        assertEquals("the device's stack is full",
                assertThrows(StackOverflowError.class, () -> twins.agree(5)).getMessage());
    }
}
