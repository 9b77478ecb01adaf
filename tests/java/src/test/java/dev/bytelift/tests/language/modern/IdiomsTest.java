package dev.bytelift.tests.language.modern;

import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Code as it is written with no device in mind, including parts of the JDK that are lifted like any other class. */
class IdiomsTest {
    private record Point(int x, int y) {
    }

    private record Countdown(int start) implements Iterable<Integer> {
        @Override
        public Iterator<Integer> iterator() {
            return new Iterator<>() {
                private int left = start;

                @Override
                public boolean hasNext() {
                    return left > 0;
                }

                @Override
                public Integer next() {
                    return left--;
                }
            };
        }
    }

    @Test
    void listsIteratorsAndOtherJdkClasses() {
        Twins.agree(16, () -> new Probe() {
            final List<Point> points = new ArrayList<>(List.of(new Point(1, 2), new Point(3, 4), new Point(-5, 6)));
            final Comparator<Point> order = Comparator.comparingInt(Point::x);
            final BitSet bits = BitSet.valueOf(new long[] {0x5a5});

            @Override
            protected void item(int i) {
                for (Point point : points) {
                    out(order.compare(point, new Point(i, 0)));
                }
                for (int left : new Countdown(i % 5)) {
                    out(points.get(left % points.size()).y());
                }
                Optional<Integer> even = i % 2 == 0 ? Optional.of(i) : Optional.empty();
                SplittableRandom random = new SplittableRandom(i);
                out(even.map(x -> x * 2).orElse(-1));
                out(random.nextLong());
                out(random.nextInt());
                out(bits.get(i));
                Random legacy = new Random(i);
                out(legacy.nextInt(10));
                out(legacy.nextFloat());
                out(Objects.hash(i, 2L));
                out(Objects.equals(new Point(i, 2), points.get(0)));
            }
        });
    }

    @Test
    void methodsOfArrays() {
        Twins.agree(24, () -> new Probe() {
            final int[] rows = sample(24 * 50);

            @Override
            protected void item(int i) {
                Arrays.sort(rows, i * 50, i * 50 + 2 * i);
                int[] window = Arrays.copyOfRange(rows, i * 50, i * 50 + 4);
                float[] reals = {floatX(i), Float.NaN, 0f, -0f, floatX(i + 20)};
                float[] unsorted = reals.clone();
                Arrays.sort(reals);
                int[] squares = new int[5];
                Arrays.setAll(squares, k -> k * k);
                out(Arrays.hashCode(window));
                out(Arrays.hashCode(reals));
                out(Arrays.equals(reals, unsorted));
                out(Arrays.equals(reals, reals.clone()));
                out(Arrays.binarySearch(squares, i));
            }
        });
    }

    private interface Term {
        int at(int x);
    }

    private record Sum(Term left, Term right) implements Term {
        @Override
        public int at(int x) {
            return left.at(x) + right.at(x);
        }
    }

    private static final class Link {
        Link next;
        int value;
    }

    private static final class Structures extends Probe {
        final Term formula = new Sum(new Sum(x -> x * x, x -> 3), Math::abs);
        int side = 5;

        static int sumOfX(Point... points) {
            int sum = 0;
            for (Point point : points) {
                sum += point.x();
            }
            return sum;
        }

        @Override
        protected void item(int i) {
            out(formula.at(i - 8));
            out(sumOfX());
            out(sumOfX(new Point(i, 1), new Point(2, 2)));
            int[][] square = new int[side][side];
            Point[] line = new Point[side];
            for (int k = 0; k < side; k++) {
                square[k][(k + i) % side] = k;
                line[k] = new Point(k, i);
            }
            int[] pivot = square[0];
            square[0] = square[i % side];
            square[i % side] = pivot;
            out(square[0][1]);
            out(square[2][2]);
            out(line[i % side].x());
            out(new int[Math.min(i, 8)].length);

            Point[] stack = new Point[8];
            int top = 0;
            int visited = 0;
            stack[top++] = new Point(i * 3, 0);
            while (top > 0) {
                Point point = stack[--top];
                visited += point.y();
                if (point.x() > 1 && top < 6) {
                    stack[top++] = new Point(point.x() / 2, point.y() + 1);
                    stack[top++] = new Point(point.x() / 3, point.y() + 2);
                }
            }
            Link first = new Link();
            first.next = new Link();
            first.next.next = first;
            Link link = first;
            for (int k = 0; k < i; k++, link = link.next) {
                link.value += k;
            }
            out(visited);
            out(first.value);
            out(first.next.value);
        }
    }

    @Test
    void stacksRingsAndCompositeObjects() {
        Twins.agree(16, Structures::new);
    }
}
