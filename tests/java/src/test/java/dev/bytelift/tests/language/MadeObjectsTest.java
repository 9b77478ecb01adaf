package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objects that a kernel creates. */
class MadeObjectsTest {
    private static final class Point {
        int x;
        float y = 0.5f;
        byte tag;

        Point(int x) {
            this.x = x;
        }

        Point(int x, float y) {
            this(x);
            this.y += y;
        }

        Point plus(Point other) {
            return new Point(x + other.x, y * other.y);
        }

        Point move(int by) {
            x += by;
            tag += (byte) (by * 50);
            return this;
        }
    }

    private static final class Segment {
        final int[] visits = new int[3];
        Point from;
        Point to;

        Segment(Point from, Point to) {
            this.from = from;
            this.to = to;
        }

        void flip() {
            Point old = from;
            from = to;
            to = old;
            visits[Math.floorMod(from.x, 3)]++;
        }

        final class Cursor {
            int offset;

            int next() {
                return from.x + offset++;
            }
        }
    }

    private static final class Generator {
        private long state;

        Generator(long seed) {
            state = seed ^ 0x9e3779b97f4a7c15L;
        }

        int nextBelow(int bound) {
            while (true) {
                state = state * 6364136223846793005L + 1442695040888963407L;
                int candidate = (int) (state >>> 58);
                if (candidate < bound) {
                    return candidate;
                }
            }
        }
    }

    @Test
    void mutableNestedAndShared() {
        Twins.agree(24, () -> new Probe() {
            @Override
            protected void item(int i) {
                Point a = new Point(i);
                Point alias = a;
                Point b = new Point(i > 3 ? i : -i, i % 2 == 0 ? 1 : new Point(2).y);
                alias.move(2).move(i);
                out(a.x);
                out(a.tag);
                out(b.y);
                out(b.tag);
                out(a == alias);
                out(a == b);
                out(new Point(1) == new Point(1));
                out(a.equals(alias));
                Segment segment = new Segment(a, i % 3 == 0 ? a : b);
                for (int k = 0; k < i; k++) {
                    segment.flip();
                    segment.to.move(k);
                }
                out(a.x);
                out(b.x);
                out(segment.from == a);
                out(segment.from == segment.to);
                out(segment.visits[i % 3]);
                Segment.Cursor cursor = segment.new Cursor();
                out(cursor.next());
                out(cursor.next());
                Generator generator = new Generator(i);
                for (int k = 0; k < 4; k++) {
                    out(generator.nextBelow(10 + k));
                }
            }
        });
    }

    private static Point firstAbove(int[] values, int limit) {
        for (int k = 0; k < values.length; k++) {
            if (values[k] > limit) {
                return new Point(k, values[k]);
            }
        }
        return null;
    }

    @Test
    void carriedRoundLoopsAndMergedWithNull() {
        Twins.agree(24, () -> new Probe() {
            final int[] data = sample(12);

            @Override
            protected void item(int i) {
                Point sum = new Point(0);
                Point previous = null;
                Point best = null;
                for (int k = 0; k < i; k++) {
                    previous = sum;
                    sum = sum.plus(new Point(data[k % 12], 0.75f));
                    if (best == null || sum.x % 7 > best.x % 7) {
                        best = sum;
                    }
                }
                out(sum.x);
                out(sum.y);
                out(previous == null ? -1 : previous.x);
                out(best == sum);
                out(best == previous);
                if (best != null) {
                    best.move(1000);
                    out(sum.x);
                    out(previous.x);
                    out(best.x);
                }
                Point found = firstAbove(data, i * 50);
                out(found == null ? -1 : found.x + found.y);
                Point left = new Point(1);
                Point right = new Point(2);
                Point original = left;
                for (int k = 0; k < i; k++) {
                    Point swapped = left;
                    left = right;
                    right = swapped.move(k);
                }
                out(left.x);
                out(right.x);
                out(original.x);
            }
        });
    }

    @Test
    void mergedWithHostObjects() {
        Twins.agree(16, () -> new Probe() {
            final Point origin = new Point(100, 2);
            final Point[] points = IntStream.range(0, 16).mapToObj(Point::new).toArray(Point[]::new);

            @Override
            protected void item(int i) {
                Point made = new Point(-i);
                Point either = i % 3 == 0 ? made : i % 3 == 1 ? points[i] : null;
                if (either != null) {
                    either.move(5);
                }
                out(made.x);
                out(points[i].x);
                out(either == made);
                out(either == points[i]);
                Point total = origin;
                for (int k = 0; k < i % 4; k++) {
                    total = total.plus(points[i]);
                }
                out(total.x);
                out(total.y);
                out(total == origin);
                out(new Segment(origin, points[i]).to.move(1).x);
            }
        });
    }

    @Test
    void smallArraysOfMadeObjects() {
        Twins.agree(12, () -> new Probe() {
            @Override
            protected void item(int i) {
                Point[] corners = {new Point(i), new Point(2 * i, 1), null};
                corners[i % 2].move(3);
                corners[2] = corners[i / 2 % 2];
                for (Point corner : corners) {
                    out(corner.move(1).x);
                }
                Point[] row = new Point[4];
                for (int k = 0; k < row.length; k++) {
                    row[k] = new Point(k * i);
                }
                row[i % 4].move(7);
                out(row[1].x);
                out(row[(i + 4) / 4 % 4].x);
            }
        });
    }

    private static final class Pair<A, B> {
        final A first;
        final B second;

        Pair(A first, B second) {
            this.first = first;
            this.second = second;
        }

        Pair<B, A> swap() {
            return new Pair<>(second, first);
        }
    }

    private static <T extends Comparable<T>> T larger(T a, T b) {
        return a.compareTo(b) >= 0 ? a : b;
    }

    @Test
    void genericsAndBoxing() {
        Twins.agree(Edges.COUNT, () -> new Probe() {
            final Integer held = 1234;
            final Double[] boxes = {0.5, null, -0.0};

            @Override
            protected void item(int i) {
                Pair<Integer, Pair<Float, Point>> pair = new Pair<>(intX(i), new Pair<>(floatX(i), new Point(i)));
                out(pair.first);
                out(pair.swap().first.swap().second);
                out(pair.second.second.x);
                Integer counter = 0;
                Long total = null;
                for (int k = 0; k < i % 5; k++) {
                    counter++;
                    total = total == null ? longX(i) : total + counter;
                }
                Number number = i % 2 == 0 ? (Number) doubleX(i) : (Number) intX(i);
                Character letter = (char) intX(i);
                Boolean flag = i > 5;
                out(counter);
                out(total == null ? 0 : total);
                out(number.intValue());
                out(number.floatValue());
                out(number.byteValue());
                out(number instanceof Double);
                out(letter + 1);
                out(flag && i < 9);
                out(held + i);
                out(boxes[i % 3] == null ? 9 : boxes[i % 3]);
                out(larger(intX(i), 7));
                out(larger(floatX(i), 0f));
                out(counter.equals(2));
                out(number.equals(1));
                out(number.hashCode());
                // Small values have one box each.
                out(Integer.valueOf(i % 5) == counter);
                out(flag == Boolean.TRUE);
                out(Integer.valueOf(intX(i)) == Integer.valueOf(intX(i)));
                out(Long.valueOf(longX(i)) == Long.valueOf(longX(i)));
                out(Character.valueOf(letter) == letter);
                out(Float.valueOf(i) == Float.valueOf(i));
            }
        });
    }
}
