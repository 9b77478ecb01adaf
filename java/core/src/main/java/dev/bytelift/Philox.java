package dev.bytelift;

import dev.bytelift.internal.algorithms.Draws;
import dev.bytelift.internal.algorithms.PhiloxBlock;
import dev.bytelift.internal.algorithms.RandomFill;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/**
 * The counter-based generator Philox4x32-10, for use inside kernels and on the host.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> {
 *     Philox random = new Philox(seed, i);
 *     noise[i] = random.nextFloat() + random.nextFloat();
 * });
 * }</pre>
 *
 * <p>A seed has 2<sup>64</sup> independent streams of 32-bit words. Making a generator costs nothing, so give each work
 * item its own stream. Integer and uniform draws are the same on every device and on the JVM. Gaussian draws agree
 * within the errors of {@code log} and {@code cos}. A generator is neither thread-safe nor fit for cryptography.
 */
public final class Philox implements RandomGenerator {
    private static final long WORD = 0xffffffffL;

    private final long seed;
    private final long stream;
    /** In words. */
    private long position;
    /** The block that holds the word at the position, if {@code hasBlock}. */
    private long low;
    private long high;
    private boolean hasBlock;

    /** Creates a generator at the start of the seed's stream 0. */
    public Philox(long seed) {
        this(seed, 0);
    }

    /**
     * Creates a generator at the start of a stream. Its words 4i to 4i + 3 are the {@link #block} whose key is the seed
     * and whose counter is i followed by the stream, each with its low word first.
     */
    public Philox(long seed, long stream) {
        this.seed = seed;
        this.stream = stream;
    }

    /** {@return the four words of the bare function, for a counter of four words and a key of two} */
    public static int[] block(int[] counter, int[] key) {
        if (counter.length != 4 || key.length != 2) {
            throw new IllegalArgumentException(
                    "Philox takes a counter of 4 words and a key of 2, not " + counter.length + " and " + key.length);
        }
        PhiloxBlock block =
                PhiloxBlock.encrypt(join(key[0], key[1]), join(counter[0], counter[1]), join(counter[2], counter[3]));
        long first = block.low();
        long second = block.high();
        return new int[] {(int) first, (int) (first >> 32), (int) second, (int) (second >> 32)};
    }

    /** Moves along the stream in constant time; backwards for a negative number of words. */
    public void skip(long words) {
        position += words;
        hasBlock = false;
    }

    /** {@return the next word} */
    @Override
    public int nextInt() {
        if (!hasBlock) {
            PhiloxBlock block = PhiloxBlock.encrypt(seed, position >>> 2, stream);
            low = block.low();
            high = block.high();
        }
        int word = (int) position++ & 3;
        hasBlock = word < 3;
        return (int) ((word < 2 ? low : high) >> 32 * (word & 1));
    }

    /** {@return the next two words, the first as the low half} */
    @Override
    public long nextLong() {
        return join(nextInt(), nextInt());
    }

    /** {@return a uniform number from 0 up to, but without, 1, from one word} */
    @Override
    public float nextFloat() {
        return Draws.uniform(nextInt());
    }

    /** {@return a uniform number from 0 up to, but without, 1, from two words} */
    @Override
    public double nextDouble() {
        return Draws.uniform(nextLong());
    }

    /** {@return a standard normal number, from four words} */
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

    /** {@return a standard normal number, from two words and without double arithmetic} */
    public float nextGaussianFloat() {
        return Draws.gaussian(nextInt(), nextInt());
    }

    /** Fills the array on the default device with what {@link #nextInt()} would give, and moves past that. */
    public void fill(int[] array) {
        filling(array, false).run();
    }

    /** Starts {@link #fill(int[])}. */
    public CompletableFuture<Void> fillAsync(int[] array) {
        return filling(array, false).start();
    }

    /** Fills the array on the default device with what {@link #nextLong()} would give, and moves past that. */
    public void fill(long[] array) {
        filling(array, false).run();
    }

    /** Starts {@link #fill(long[])}. */
    public CompletableFuture<Void> fillAsync(long[] array) {
        return filling(array, false).start();
    }

    /** Fills the array on the default device with what {@link #nextFloat()} would give, and moves past that. */
    public void fill(float[] array) {
        filling(array, false).run();
    }

    /** Starts {@link #fill(float[])}. */
    public CompletableFuture<Void> fillAsync(float[] array) {
        return filling(array, false).start();
    }

    /** Fills the array on the default device with what {@link #nextDouble()} would give, and moves past that. */
    public void fill(double[] array) {
        filling(array, false).run();
    }

    /** Starts {@link #fill(double[])}. */
    public CompletableFuture<Void> fillAsync(double[] array) {
        return filling(array, false).start();
    }

    /** Like {@link #fill(float[])}, for {@link #nextGaussianFloat()}. */
    public void fillGaussian(float[] array) {
        filling(array, true).run();
    }

    /** Starts {@link #fillGaussian(float[])}. */
    public CompletableFuture<Void> fillGaussianAsync(float[] array) {
        return filling(array, true).start();
    }

    /** Like {@link #fill(double[])}, for {@link #nextGaussian()}. */
    public void fillGaussian(double[] array) {
        filling(array, true).run();
    }

    /** Starts {@link #fillGaussian(double[])}. */
    public CompletableFuture<Void> fillGaussianAsync(double[] array) {
        return filling(array, true).start();
    }

    private RandomFill filling(Object array, boolean isGaussian) {
        RandomFill fill = new RandomFill(array, isGaussian, seed, stream, position);
        skip(fill.words());
        return fill;
    }

    private static long join(int lowWord, int highWord) {
        return lowWord & WORD | (long) highWord << 32;
    }
}
