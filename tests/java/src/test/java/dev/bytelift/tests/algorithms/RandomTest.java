package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.DeviceRandom;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RandomTest {
    private static final long SEED = 0x1234_5678_9abc_def0L;
    /** From the file kat_vectors of Random123: the counter, the key and the result. */
    private static final int[] KNOWN_ANSWERS = {
        0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8,
        -1, -1, -1, -1, -1, -1, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd,
        0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0,
        0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1,
    };

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void thePublishedAnswers(Form form) {
        int[] table = KNOWN_ANSWERS.clone();
        for (int row = 0; row < table.length; row += 10) {
            Arrays.fill(table, row + 6, row + 10, 0);
        }
        form.run(() -> Parallel.forEach(3, i -> {
            int at = 10 * i;
            int[] counter = {table[at], table[at + 1], table[at + 2], table[at + 3]};
            System.arraycopy(Philox.block(counter, new int[] {table[at + 4], table[at + 5]}), 0, table, at + 6, 4);
        }));
        assertArrayEquals(KNOWN_ANSWERS, table);
    }

    @Test
    void aStreamIsItsBlocksInOrder() {
        Philox random = new Philox(0x299f31d0a4093822L, 0x0370734413198a2eL);
        random.skip(4 * 0x05a308d3243f6a88L - 1);
        random.nextInt();
        assertArrayEquals(Philox.block(new int[] {0x243f6a88, 0x05a308d3, 0x13198a2e, 0x03707344},
                new int[] {0xa4093822, 0x299f31d0}), random.ints(4).toArray());
    }

    private static long mixOfDraws(int stream) {
        Philox random = new Philox(SEED, stream);
        long mix = 0;
        for (int round = 0; round < 3; round++) {
            mix = mix * 31 + random.nextInt() + Float.floatToIntBits(random.nextFloat()) + random.nextInt(1000);
            mix = mix * 31 + random.nextLong() + Double.doubleToLongBits(random.nextDouble());
        }
        return mix;
    }

    @Test
    void kernelsDrawWhatTheJvmDraws() {
        long[] mixes = new long[1003];
        double[] normal = new double[mixes.length];
        Parallel.forEach(mixes.length, i -> {
            mixes[i] = mixOfDraws(i);
            normal[i] = new Philox(SEED, i).nextGaussian(1, 2);
        });
        assertArrayEquals(IntStream.range(0, mixes.length).mapToLong(RandomTest::mixOfDraws).toArray(), mixes);
        assertArrayEquals(
                IntStream.range(0, mixes.length).mapToDouble(i -> 1 + 2 * new Philox(SEED, i).nextGaussian()).toArray(),
                normal, 1e-13);
    }

    /** The odd lengths leave the stream at every place in a block. */
    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void aFillIsTheNextDraws(Form form) {
        Philox bulk = new Philox(SEED, 3);
        Philox single = new Philox(SEED, 3);
        form.run(() -> IntStream.of(0, 1001, 1003, 1002, 1001, 1003).forEach(size -> {
            int[] ints = new int[size];
            long[] longs = new long[size];
            float[] floats = new float[size];
            double[] doubles = new double[size];
            bulk.fill(ints);
            assertArrayEquals(single.ints(size).toArray(), ints);
            bulk.fillAsync(longs).join();
            assertArrayEquals(single.longs(size).toArray(), longs);
            bulk.fill(floats);
            IntStream.range(0, size).forEach(i -> assertEquals(single.nextFloat(), floats[i]));
            bulk.fill(doubles);
            assertArrayEquals(single.doubles(size).toArray(), doubles);
            bulk.fillGaussian(floats);
            IntStream.range(0, size).forEach(i -> assertEquals(single.nextGaussianFloat(), floats[i], 1e-5));
            bulk.fillGaussian(doubles);
            IntStream.range(0, size).forEach(i -> assertEquals(single.nextGaussian(), doubles[i], 1e-13));
            assertEquals(single.nextInt(), bulk.nextInt());
        }));
    }

    @Test
    void distributionsHaveTheirMoments() {
        Philox random = new Philox(SEED);
        assertMoments(random::nextFloat, 0.5, 1.0 / 3, 0.2);
        assertMoments(random::nextDouble, 0.5, 1.0 / 3, 0.2);
        assertMoments(random::nextGaussianFloat, 0, 1, 3);
        assertMoments(random::nextGaussian, 0, 1, 3);
    }

    private static void assertMoments(Supplier<Number> draw, double first, double second, double fourth) {
        double[] values = Stream.generate(draw).limit(400_000).mapToDouble(Number::doubleValue).toArray();
        assertEquals(first, Arrays.stream(values).average().orElseThrow(), second / 150);
        assertEquals(second, Arrays.stream(values).map(x -> x * x).average().orElseThrow(), second / 100);
        assertEquals(fourth, Arrays.stream(values).map(x -> x * x * x * x).average().orElseThrow(), fourth / 40);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEVICE", "JVM"})
    void theHostsGeneratorIsTheSameStreamInAnyBatches(Form form) {
        form.run(() -> Stream.of(new DeviceRandom(SEED), new DeviceRandom(SEED, 1001, true),
                new DeviceRandom(SEED, 1003, false)).forEach(batched -> {
                    Philox single = new Philox(SEED);
                    for (int round = 0; round < 1000; round++) {
                        assertEquals(single.nextInt(17), batched.nextInt(17));
                        assertEquals(single.nextFloat(), batched.nextFloat());
                        assertEquals(single.nextLong(), batched.nextLong());
                        assertEquals(single.nextDouble(), batched.nextDouble());
                        assertEquals(single.nextGaussian(3, 2), batched.nextGaussian(3, 2));
                    }
                }));
        assertThrows(IllegalArgumentException.class, () -> new DeviceRandom(SEED, 0, true));
    }

    @Test
    void aBatchThatFailedLeavesNoGap() {
        DeviceRandom batched = new DeviceRandom(SEED, 1001, true);
        Form.with("bytelift.device", "no such device", () -> assertThrows(RuntimeException.class, batched::nextInt));
        assertArrayEquals(new Philox(SEED).ints(3000).toArray(), batched.ints(3000).toArray());
    }
}
