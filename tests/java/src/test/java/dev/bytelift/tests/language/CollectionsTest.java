package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Parallel;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Collections and streams that the kernel makes, and the JDK's maps, strings and images from the host. */
class CollectionsTest {
    private enum Side {
        BUY, HOLD,
        SELL {
            @Override
            public String toString() {
                return "sell";
            }
        }
    }

    private static final class Point {
        private final int x;
        private final double y;

        Point(int x, double y) {
            this.x = x;
            this.y = y;
        }
    }

    private static final class Counter {
        private int count;

        synchronized void add(int amount) {
            count += amount;
        }
    }

    /** The store comes last, since a collection that outgrows its room hands its item over. */
    private static void agree(IntUnaryOperator function) {
        int[] results = new int[40];
        Parallel.forEach(results.length, i -> results[i] = function.applyAsInt(i));
        assertArrayEquals(IntStream.range(0, results.length).map(function).toArray(), results);
    }

    @Test
    void aListThatGrows() {
        agree(i -> {
            List<Integer> list = new ArrayList<>();
            for (int k = 0; k < i; k++) {
                list.add(k * i);
            }
            int hash = list.size();
            for (int value : list) {
                hash = hash * 31 + value;
            }
            return hash;
        });
    }

    @Test
    void streamsOfPrimitives() {
        int[] values = sample(50);
        agree(i -> IntStream.range(0, i).filter(k -> values[k] % 3 != 0).map(k -> k * k).sum()
                + (int) Arrays.stream(values, i, 50).asDoubleStream().max().orElse(0));
    }

    @Test
    void longArraysOfObjectsKeepNullsAndIdentity() {
        Twins.agree(6, () -> new Probe() {
            final Point fromHost = new Point(-1, -2);

            @Override
            protected void item(int i) {
                Point[] points = new Point[300];
                for (int k = i; k < points.length; k += 2) {
                    points[k] = k % 5 == 0 ? fromHost : k % 3 == 0 ? points[i] : new Point(k, k / 4.0);
                }
                Point[] copy = points.clone();
                points[299] = null;
                for (int k = 0; k < 40; k++) {
                    Point point = copy[299 - k * 7];
                    out(point == null ? 0 : point.x + point.y);
                    out(point == copy[i]);
                }
            }
        });
    }

    @Test
    void theHostsMapsAndStrings() {
        Map<Side, Integer> signs = new EnumMap<>(Side.class);
        signs.put(Side.BUY, 1);
        signs.put(Side.SELL, -1);
        Map<Integer, Integer> squares = new ConcurrentHashMap<>();
        IntStream.range(0, 30).forEach(k -> squares.put(k * 16, k * k));
        String[] words = {"foo.com", "BAR", "", "\u00e9lan"};
        Integer[] boxes = {3, 300};
        agree(i -> {
            String word = words[i % 4];
            Integer boxed = i % 4 < 2 ? 3 : 300;
            return signs.getOrDefault(Side.values()[i % 3], 5) + 10 * squares.getOrDefault(i * 8, -1)
                    + (word.contains("oo") ? 1 << 20 : 0) + (word.equalsIgnoreCase("\u00c9LAN") ? 1 << 21 : 0)
                    + word.compareTo("bar") + word.lastIndexOf('o') + (boxed == boxes[i % 2] ? 1 << 22 : 0);
        });
    }

    @Test
    void locksOnTheItemsOwnObjects() {
        agree(i -> {
            Counter counter = new Counter();
            synchronized (counter) {
                counter.add(i);
            }
            return counter.count;
        });
    }

    @Test
    void thePixelsOfAnImage() {
        BufferedImage image = new BufferedImage(8, 4, BufferedImage.TYPE_INT_ARGB);
        Parallel.forEach(8, 4, (x, y) -> image.setRGB(x, y, x << 28 | y));
        for (int pixel = 0; pixel < 32; pixel++) {
            assertEquals(pixel % 8 << 28 | pixel / 8, image.getRGB(pixel % 8, pixel / 8));
        }
    }
}
