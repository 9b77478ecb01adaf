package dev.bytelift.tests.edge;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.tests.host.Console;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Objects and arrays that the kernel makes in numbers which depend on the data. */
class ArenasTest {
    private static final int ITEMS = 24;

    private final int[] values = sample(64);

    private static final class Tree {
        final int key;
        byte visits;
        Tree left;
        Tree right;

        Tree(int key) {
            this.key = key;
        }
    }

    private static final class Link {
        final double value;
        final Link next;

        Link(double value, Link next) {
            this.value = value;
            this.next = next;
        }
    }

    private static void agree(IntToLongFunction function) {
        long[] results = new long[ITEMS];
        Parallel.forEach(ITEMS, i -> results[i] = function.applyAsLong(i));
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
    }

    private static Tree insert(Tree tree, int key) {
        if (tree == null) {
            return new Tree(key);
        }
        tree.visits += 50;
        if (key < tree.key) {
            tree.left = insert(tree.left, key);
        } else {
            tree.right = insert(tree.right, key);
        }
        return tree;
    }

    private static Link chainOf(int length) {
        Link chain = null;
        for (int k = 0; k < length; k++) {
            chain = new Link(k / 4.0, chain);
        }
        return chain;
    }

    private static long hashOf(Link chain) {
        long hash = 1;
        for (Link link = chain; link != null; link = link.next) {
            hash = hash * 31 + (long) (link.value * 8) + (link == chain ? 5 : 0);
        }
        return hash;
    }

    private static int[] mergeSorted(int[] all) {
        if (all.length < 2) {
            return all;
        }
        int[] low = mergeSorted(Arrays.copyOfRange(all, 0, all.length / 2));
        int[] high = mergeSorted(Arrays.copyOfRange(all, all.length / 2, all.length));
        int[] merged = new int[all.length];
        for (int a = 0, b = 0; a + b < merged.length;) {
            merged[a + b] = b == high.length || a < low.length && low[a] <= high[b] ? low[a++] : high[b++];
        }
        return merged;
    }

    @Test
    void aRecursionKeepsAndReturnsWhatItMakes() {
        agree(i -> {
            Tree root = null;
            for (int k = 0; k < i; k++) {
                root = insert(root, values[k]);
            }
            long hash = Arrays.hashCode(mergeSorted(Arrays.copyOf(values, i)));
            for (Tree node = root; node != null; node = (hash & 2) == 0 ? node.left : node.right) {
                hash = hash * 31 + node.key + node.visits;
            }
            return hash;
        });
    }

    @Test
    void arraysOfAnyShape() {
        agree(i -> {
            int[][][] block = new int[i % 3][i % 4][i % 5];
            long[][] triangle = new long[i + 1][];
            for (int row = 0; row <= i; row++) {
                triangle[row] = new long[row];
                for (int k = 0; k < row; k++) {
                    triangle[row][k] = k == 0 || k == row - 1 ? 1 : triangle[row - 1][k - 1] + triangle[row - 1][k];
                }
            }
            long hash = Arrays.hashCode(triangle[i]) + (triangle[0] == triangle[Math.min(i, 1)] ? 1 : 0);
            for (int[][] plane : block) {
                for (int[] row : plane) {
                    for (int k = 0; k < row.length; k++) {
                        row[k] += (int) ++hash;
                    }
                    hash = hash * 31 + Arrays.hashCode(plane[0]) + (row == plane[0] ? 1 : 0);
                }
            }
            return hash;
        });
    }

    @Test
    void roomIsUsedAgainOnceNothingLeadsIntoIt() {
        agree(i -> {
            Link[][] kept = new Link[1 + i % 2][1];
            kept[0][0] = chainOf(i);
            long hash = 0;
            for (int round = 0; round < 3; round++) {
                hash += hashOf(chainOf(100 + round));
            }
            hash += hashOf(kept[0][0]);
            for (int round = 0; round < 50; round++) {
                hash = hash * 3 + hashOf(chainOf(i + round));
            }
            return hash;
        });
    }

    @Test
    void anItemThatOutgrowsItsRoomIsHandedOver() {
        long[] results = new long[ITEMS];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                results[getGlobalId()] = hashOf(chainOf(495 + getGlobalId()));
            }
        };
        Console.withFallback(() -> kernel.execute(ITEMS));
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(i -> hashOf(chainOf(495 + i))).toArray(), results);
        assertEquals(495 + ITEMS - 513, kernel.getLastProfile().handedOverItems());
    }
}
