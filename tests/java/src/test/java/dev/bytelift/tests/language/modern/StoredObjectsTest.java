package dev.bytelift.tests.language.modern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.DeviceException;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** References that a kernel stores in the host's arrays. */
class StoredObjectsTest {
    private static final int SIZE = 24;

    private record Range(float low, char unit, boolean isOpen) {
        /** Running this twice would show. */
        Range {
            low *= 2;
        }
    }

    private record Result(long id, Range first, Range second, Object note) {
    }

    private static final class Bean {
        private double value;
        private Bean next;
    }

    private static Result resultOf(int i, String[] names) {
        Range range = new Range(i / 3f, (char) ('a' + i), i % 2 == 0);
        Object note = switch (i % 5) {
            case 0 -> "literal";
            case 1 -> names[i % 2];
            case 2 -> i * 20;
            case 3 -> names;
            default -> null;
        };
        return i == 7 ? null : new Result(-1L << i, range, i % 2 == 0 ? range : new Range(1, 'x', true), note);
    }

    @Test
    void newObjectsKeepTheirValuesAndIdentity() {
        String[] names = {"one", "two"};
        Result[] results = new Result[SIZE + 1];
        Object[] again = new Object[SIZE];
        Result untouched = resultOf(99, names);
        Arrays.fill(results, untouched);
        Parallel.forEach(SIZE, i -> again[i] = results[i] = resultOf(i, names));
        for (int i = 0; i < SIZE; i++) {
            assertEquals(resultOf(i, names), results[i]);
            assertSame(results[i], again[i]);
        }
        assertSame(untouched, results[SIZE]);
        assertSame(results[2].first, results[2].second);
        assertNotSame(results[1].second, results[3].second);
        assertSame("literal", results[0].note);
        assertSame(Integer.valueOf(40), results[2].note);
    }

    @Test
    void anItemReadsWhatItHasStoredThroughAnyName() {
        float[][] rows = new float[2 * SIZE][3];
        float[][] before = rows.clone();
        float[][] alias = rows;
        Parallel.forEach(SIZE / 4, 4, (x, y) -> {
            int at = 2 * (y * SIZE / 4 + x);
            float[] first = rows[at + 1];
            rows[at] = first;
            alias[at][1] = at;
        });
        for (int at = 0; at < rows.length; at += 2) {
            assertSame(before[at + 1], rows[at]);
            assertArrayEquals(new float[] {0, at, 0}, rows[at]);
            assertArrayEquals(new float[3], before[at]);
        }
    }

    @Test
    void changingObjectsAreStoredWhenTheyAreFinished() {
        Bean[] beans = new Bean[3];
        Parallel.forEach(SIZE, i -> {
            Bean bean = new Bean();
            bean.value = i;
            bean.next = new Bean();
            bean.next.value = -i;
            beans[i % 3] = bean;
        });
        // Items race for each element, and the winner's object is whole.
        IntStream.range(0, 3).forEach(at -> assertEquals(at, beans[at].value % 3));
        Arrays.stream(beans).forEach(bean -> assertEquals(0, bean.value + bean.next.value));
    }

    @Test
    void rowsOfObjectsAndObjectsThatMayBeNull() {
        Bean[][] grid = new Bean[3][4];
        Parallel.forEach(4, 3, (x, y) -> {
            Bean bean = null;
            if (x != y) {
                bean = new Bean();
                bean.value = x * 10 + y;
            }
            grid[y][x] = bean;
        });
        for (int at = 0; at < 12; at++) {
            Bean bean = grid[at / 4][at % 4];
            assertEquals(at % 4 == at / 4 ? -1 : at % 4 * 10 + at / 4, bean == null ? -1 : bean.value);
        }
    }

    @Test
    void theArraysClassIsChecked() {
        Object[] numbers = new Integer[SIZE];
        Throwable failure = assertThrows(ArrayStoreException.class,
                () -> Parallel.forEach(SIZE, i -> numbers[i] = i == 5 ? (Object) 0.5f : (Object) i));
        assertEquals("java.lang.Float", failure.getMessage());
    }

    @Test
    void whatWouldNeedOneHeapIsRefused() {
        assertRefused("still uses it", 1, (beans, i) -> {
            Bean bean = new Bean();
            beans[i] = bean;
            bean.value = 1;
        });
        assertRefused("already put", 1, (beans, i) -> {
            beans[i] = new Bean();
            beans[i].value = 1;
        });
        assertRefused("one pass", 2, (beans, i) -> beans[i] = new Bean());
    }

    private static void assertRefused(String reason, int passes, BiConsumer<Bean[], Integer> item) {
        Bean[] beans = new Bean[SIZE];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                item.accept(beans, getGlobalId());
            }
        };
        String message = assertThrows(DeviceException.class, () -> kernel.execute(SIZE, passes)).getMessage();
        assertTrue(message.contains(reason), message);
        assertArrayEquals(new Bean[SIZE], beans);
    }
}
