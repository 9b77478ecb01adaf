package dev.bytelift.tests.edge;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** Host state of every kind that a kernel can read, the loops that read it, and random changes to it. */
final class World {
    static final int SIZE = 96;

    private static final int BINS = 8;
    private static final IntUnaryOperator[] OPERATORS = {new Shift(3), new Shift(5), new Square(), x -> -x, null};

    /** Its last element is for {@link Held}. */
    final int[] out = new int[SIZE + 1];
    private final Random random;
    private final Path folder;

    private Settings settings = new Settings();
    private int[] input = new int[SIZE];
    private int[] other = input;
    private int[][] rows = new int[SIZE][4];
    private IntUnaryOperator operator = OPERATORS[0];
    private final Cell[] cells = new Cell[SIZE];
    private IntBuffer buffer;
    private final IntBuffer results = direct();
    private final BitSet mask = new BitSet(SIZE);
    private AtomicLong total = new AtomicLong();
    private final List<AtomicLong> totals = new ArrayList<>(List.of(total));
    private final AtomicIntegerArray bins = new AtomicIntegerArray(BINS);

    enum Loop { FIELDS, ROWS, CLASSES, BUFFERS, ATOMICS }

    private static final class Settings {
        int scale = 1;
        volatile int offset;
        boolean isSquared;
    }

    private record Shift(int bits) implements IntUnaryOperator {
        @Override
        public int applyAsInt(int x) {
            return x << bits;
        }
    }

    private static final class Square implements IntUnaryOperator {
        @Override
        public int applyAsInt(int x) {
            return x * x;
        }
    }

    private static class Cell {
        int weight;
        int sum;

        int value() {
            return weight;
        }
    }

    private static final class Doubled extends Cell {
        @Override
        int value() {
            return 2 * weight;
        }
    }

    /** Worlds of one seed stay alike if they are treated alike. */
    World(long seed, Path folder) {
        random = new Random(seed);
        this.folder = folder;
        buffer = direct();
        mask.set(SIZE);
        Arrays.setAll(cells, i -> i % 3 == 0 ? new Doubled() : new Cell());
    }

    IntConsumer body(Loop loop) {
        return switch (loop) {
            case FIELDS -> i -> out[i] += (settings.isSquared ? input[i] * other[i] : input[i] + other[i])
                    * settings.scale + settings.offset;
            case ROWS -> i -> {
                for (int j = 0; rows[i] != null && j < rows[i].length; j++) {
                    out[i] = out[i] * 31 + rows[i][j];
                }
            };
            case CLASSES -> i -> out[i] ^= cells[i].sum += operator.applyAsInt(cells[i].value());
            case BUFFERS -> i -> results.put(i, out[i] += buffer.get(i));
            case ATOMICS -> i -> {
                if (mask.get(i)) {
                    total.addAndGet(out[i]++);
                    bins.incrementAndGet(i % BINS);
                }
            };
        };
    }

    /** What a kernel in explicit mode must put. */
    Object[] arrays() {
        return new Object[] {out, input, other, rows, buffer, results};
    }

    /** Changes nothing that a launch in flight writes, except by atomic additions. */
    void change() {
        int index = random.nextInt(SIZE);
        switch (random.nextInt(14)) {
            case 0 -> settings.scale = random.nextInt(5);
            case 1 -> settings.offset = random.nextInt();
            case 2 -> settings.isSquared ^= true;
            case 3 -> settings = new Settings();
            case 4 -> input = random.ints(SIZE).toArray();
            case 5 -> other = random.nextBoolean() ? input : input.clone();
            case 6 -> rows[index] = random.nextBoolean() ? null : random.ints(random.nextInt(9)).toArray();
            case 7 -> rows[index] = rows[random.nextInt(SIZE)];
            case 8 -> rows = Stream.generate(() -> random.ints(4).toArray()).limit(SIZE).toArray(int[][]::new);
            case 9 -> operator = OPERATORS[random.nextInt(OPERATORS.length)];
            case 10 -> cells[index] = random.nextBoolean() ? new Doubled() : new Cell();
            case 11 -> buffer = random.nextBoolean() ? direct() : mapped();
            case 12 -> {
                total = new AtomicLong();
                totals.add(total);
            }
            default -> mask.flip(index / 2, index);
        }
        input[index] = random.nextInt();
        if (rows[index] != null && rows[index].length > 0) {
            rows[index][0] = random.nextInt();
        }
        cells[index].weight = random.nextInt(100);
        buffer.put(index, random.nextInt());
        mask.flip(index);
        total.addAndGet(random.nextInt());
        bins.addAndGet(index % BINS, 1000);
    }

    /** All that loops write. */
    List<String> state() {
        int[] stored = new int[SIZE];
        results.get(0, stored);
        return List.of(Arrays.toString(Arrays.copyOf(out, SIZE)), Arrays.toString(stored), totals.toString(),
                bins.toString(), Arrays.toString(Arrays.stream(cells).mapToInt(cell -> cell.sum).toArray()));
    }

    private static IntBuffer direct() {
        return ByteBuffer.allocateDirect(SIZE * Integer.BYTES).order(ByteOrder.nativeOrder()).asIntBuffer();
    }

    private IntBuffer mapped() {
        try (FileChannel file = FileChannel.open(Files.createTempFile(folder, "world", null), StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE * Integer.BYTES).order(ByteOrder.nativeOrder())
                    .asIntBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
