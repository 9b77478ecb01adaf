package dev.bytelift;

import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.algorithms.Draws;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.random.RandomGenerator;

/**
 * A generator for the host that draws its words in batches from the default device. Its numbers are those of
 * {@code new Philox(seed)}, whatever the batch size. It is not thread-safe.
 */
public final class DeviceRandom implements RandomGenerator {
    private static final int USUAL_BATCH = 1 << 20;

    private final Philox source;
    private int[] batch;
    /** Null unless batches are prepared in the background. */
    private int[] nextBatch;
    private CompletableFuture<Void> preparing;
    private int used;

    /** Creates a generator with batches of 2<sup>20</sup> words, which are prepared in the background. */
    public DeviceRandom(long seed) {
        this(seed, USUAL_BATCH, true);
    }

    /**
     * Creates a generator. Nothing runs before the first draw.
     *
     * @param seed the seed
     * @param batchSize the 32-bit words in a batch, 1 or more
     * @param inBackground whether the device fills the next batch while the host uses one
     */
    public DeviceRandom(long seed, int batchSize, boolean inBackground) {
        if (batchSize < 1) {
            throw new IllegalArgumentException("the batch size must be 1 or more, not " + batchSize);
        }
        source = new Philox(seed);
        batch = new int[batchSize];
        nextBatch = inBackground ? new int[batchSize] : null;
        used = batchSize;
    }

    @Override
    public int nextInt() {
        if (used == batch.length) {
            refill();
        }
        return batch[used++];
    }

    @Override
    public long nextLong() {
        return Integer.toUnsignedLong(nextInt()) | (long) nextInt() << 32;
    }

    @Override
    public float nextFloat() {
        return Draws.uniform(nextInt());
    }

    @Override
    public double nextDouble() {
        return Draws.uniform(nextLong());
    }

    @Override
    public double nextGaussian() {
        return Draws.gaussian(nextLong(), nextLong());
    }

    @Override
    public double nextGaussian(double mean, double deviation) {
        if (deviation < 0) {
            throw new IllegalArgumentException("the standard deviation must not be negative");
        }
        return mean + deviation * nextGaussian();
    }

    private void refill() {
        if (nextBatch == null) {
            await(source.fillAsync(batch));
        } else {
            CompletableFuture<Void> fill = preparing != null ? preparing : source.fillAsync(nextBatch);
            preparing = null;
            await(fill);
            int[] spent = batch;
            batch = nextBatch;
            nextBatch = spent;
            preparing = source.fillAsync(spent);
        }
        used = 0;
    }

    /** A batch that failed is tried again by the next draw, so the stream has no gap. */
    private void await(CompletableFuture<Void> fill) {
        try {
            fill.join();
        } catch (CompletionException e) {
            source.skip(-batch.length);
            throw Throwables.rethrow(e.getCause());
        }
    }
}
