package dev.bytelift.tests.library;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import dev.bytelift.tests.host.Console;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Collections, streams and parts of strings that a kernel makes. The first two run the JDK's own code. */
class JdkCodeTest {
    private static final int ITEMS = 32;

    private final int[] values = new Random(1).ints(200, -500, 500).toArray();
    private final String[] lines = {"to be, or not to be", " \u2003padded\t ", "", ",,a,,b,,", "x\ud801\udc00,\u00c9"};

    private record Cell(int row, int column) {
    }

    private static void agree(IntToLongFunction function) {
        long[] results = new long[ITEMS];
        Parallel.forEach(ITEMS, i -> results[i] = function.applyAsLong(i));
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
    }

    private static void agreeWithHandOvers(int count, IntToLongFunction function) {
        long[] results = new long[ITEMS];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                results[getGlobalId()] = function.applyAsLong(getGlobalId());
            }
        };
        Console.withFallback(() -> kernel.execute(ITEMS));
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), results);
        assertEquals(count, kernel.getLastProfile().handedOverItems());
    }

    @Test
    void aHashMapIteratesInTheJvmsOrder() {
        // The keys of the last item share a bucket.
        agreeWithHandOvers(1, i -> {
            Map<Integer, Long> sums = new HashMap<>();
            for (int k = 0; k < i * 6; k++) {
                sums.merge(i == ITEMS - 1 ? k << 10 : values[k], (long) k, Long::sum);
                sums.remove(values[k / 2] + 1);
            }
            long hash = sums.size();
            for (Map.Entry<Integer, Long> entry : sums.entrySet()) {
                hash = hash * 31 + entry.getKey() * entry.getValue();
            }
            return hash;
        });
    }

    @Test
    void aHashSetNoticesAChangeDuringIteration() {
        IntToLongFunction function = i -> {
            Set<Cell> cells = new HashSet<>();
            for (int k = 0; k < i; k++) {
                cells.add(new Cell(values[k] % 3, values[k + 1] % 4));
            }
            long hash = 0;
            for (Cell cell : cells) {
                hash = hash * 31 + cell.row() + (i == ITEMS && cells.remove(cell) ? 1 : 0);
            }
            return hash;
        };
        long[] results = new long[ITEMS + 1];
        IntConsumer body = i -> results[i] = function.applyAsLong(i);
        Parallel.forEach(ITEMS, body);
        assertArrayEquals(IntStream.range(0, ITEMS).mapToLong(function).toArray(), Arrays.copyOf(results, ITEMS));
        assertThrows(ConcurrentModificationException.class, () -> body.accept(ITEMS));
        assertThrows(ConcurrentModificationException.class, () -> Parallel.forEach(ITEMS + 1, body));
    }

    private record Link(int value, Link next) {
    }

    /** Each of the two takes many rounds of lifting. */
    @Test
    void distinctValuesGoIntoAList() {
        agree(i -> {
            Link first = null;
            for (int value : IntStream.range(0, i).map(k -> values[k + i] % 9).distinct().toArray()) {
                first = new Link(value, first);
            }
            long hash = 0;
            for (Link link = first; link != null; link = link.next()) {
                hash = hash * 31 + link.value();
            }
            return hash;
        });
    }

    @Test
    void enumsAsKeys() {
        Map<Object, Integer> fromHost = new HashMap<>(Map.of(TimeUnit.DAYS, 7, values, 3));
        agree(i -> {
            Map<TimeUnit, Integer> counts = new EnumMap<>(TimeUnit.class);
            for (int k = 0; k < i; k++) {
                counts.merge(TimeUnit.values()[Math.abs(values[k]) % 7], k, Integer::sum);
            }
            TimeUnit unit = TimeUnit.values()[i % 7];
            return unit.hashCode() * 1000L + counts.getOrDefault(unit, -1) * fromHost.getOrDefault(unit, 1)
                    + fromHost.get(values);
        });
    }

    @Test
    void aQueueOfArrays() {
        agree(i -> {
            Deque<int[]> queue = new ArrayDeque<>();
            queue.add(new int[] {i, 0});
            long hash = 0;
            while (!queue.isEmpty()) {
                int[] next = queue.poll();
                hash = hash * 31 + next[0];
                for (int child = 0; next[1] < 4 && child < 3; child++) {
                    queue.add(new int[] {values[Math.abs(next[0] + child) % 200], next[1] + 1});
                }
            }
            return hash;
        });
    }

    @Test
    void streamsAreSortedAndGathered() {
        agreeWithHandOvers(1, i -> Arrays.hashCode(IntStream.range(0, i == 3 ? 2000 : i * 8)
                .map(k -> values[k % 200]).filter(value -> value % 3 != 0).sorted().toArray()));
    }

    @Test
    void evenAComparatorThatIsNotConsistentGivesTheJvmsOrder() {
        Cell[] cells = IntStream.range(0, 40).mapToObj(k -> new Cell(k, values[k])).toArray(Cell[]::new);
        Comparator<Cell> overflowing = (a, b) -> a.column() * 9_000_000 - b.column() * 9_000_000;
        agreeWithHandOvers(1, i -> {
            Cell[] sorted = Arrays.copyOf(cells, i + 1);
            Arrays.sort(sorted, overflowing);
            long hash = 0;
            for (Cell cell : sorted) {
                hash = hash * 31 + cell.row();
            }
            return hash;
        });
    }

    @Test
    void partsOfStrings() {
        agree(i -> {
            String line = i % 6 == 5 ? "a,literal" : lines[i % 6];
            long hash = line.trim().hashCode() + line.strip().length() + line.chars().sum();
            for (String part : line.substring(Math.min(i / 6, line.length())).split(",")) {
                hash = hash * 31 + part.hashCode() + (part.isEmpty() ? 0 : part.codePointBefore(part.length()));
            }
            try {
                return hash + (line.substring(1, i / 6).regionMatches(true, 0, "O B", 0, 2) ? 1 : 0);
            } catch (StringIndexOutOfBoundsException e) {
                return -hash;
            }
        });
    }

    @Test
    void badArgumentsGetTheJvmsMessages() {
        long[] results = new long[1];
        int[][] rows = {null};
        int[] which = {0};
        IntToLongFunction function = i -> switch (which[0]) {
            case 0 -> lines[i].substring(3).trim().substring(2, 40).length();
            case 1 -> lines[i].codePointAt(99);
            case 2 -> lines[i].regionMatches(true, 0, null, 0, 1) ? 1 : 0;
            case 3 -> Arrays.copyOf(rows[i], 2)[0];
            default -> 0;
        };
        for (; which[0] < 4; which[0]++) {
            assertEquals(assertThrows(RuntimeException.class, () -> function.applyAsLong(0)).toString(),
                    assertThrows(RuntimeException.class,
                            () -> Parallel.forEach(1, i -> results[i] = function.applyAsLong(i))).toString());
        }
    }
}
