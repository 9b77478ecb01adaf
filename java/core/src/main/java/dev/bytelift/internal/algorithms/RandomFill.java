package dev.bytelift.internal.algorithms;

import dev.bytelift.Device;

/** Fills an array with consecutive draws from a Philox stream. Each step takes four words, which is one block. */
public final class RandomFill extends Job<Void> {
    private static final int BLOCK = 4;

    private final Loop loop;
    private final long words;

    /** {@code position} counts words. */
    public RandomFill(Object array, boolean isGaussian, long seed, long stream, long position) {
        Values elements = Values.of(array, "array");
        Draw draw;
        if (array instanceof float[]) {
            draw = isGaussian ? new GaussianFloat() : new UniformFloat();
        } else if (array instanceof double[]) {
            draw = isGaussian ? new GaussianDouble() : new UniformDouble();
        } else {
            draw = elements.isWide() ? new AnyLong() : new AnyInt();
        }
        words = (long) elements.length() * draw.words();
        loop = new Loop(new Filling(elements, draw, seed, stream, position),
                Sizes.parts(elements.length(), BLOCK / draw.words()));
    }

    /** How far the fill advances the stream. */
    public long words() {
        return words;
    }

    @Override
    Launch serially(Device device) {
        return loop.serially(device);
    }

    record Filling(Values array, Draw draw, long seed, long stream, long position) implements Loop.Step {
        @Override
        public void take(int blocksBefore) {
            long start = position + (long) BLOCK * blocksBefore;
            int word = (int) position & BLOCK - 1;
            PhiloxBlock first = PhiloxBlock.encrypt(seed, start >>> 2, stream);
            // No variable may hold either of two blocks, or the JIT compiler would have to allocate them.
            if (word == 0) {
                store(first, blocksBefore);
            } else {
                store(first.from(word, PhiloxBlock.encrypt(seed, start + BLOCK >>> 2, stream)), blocksBefore);
            }
        }

        private void store(PhiloxBlock block, int blocksBefore) {
            int perBlock = BLOCK / draw.words();
            for (int step = 0; step < perBlock; step++) {
                int index = blocksBefore * perBlock + step;
                if (index < array.length()) {
                    array.set(index, draw.from(block, step * draw.words()));
                }
            }
        }

        @Override
        public boolean overwrites(Object candidate) {
            return candidate == array.array();
        }

        @Override
        public Class<?> code() {
            return draw.getClass();
        }
    }

    /** One kind of number. */
    interface Draw {
        int words();

        long from(PhiloxBlock block, int word);
    }

    record AnyInt() implements Draw {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return block.word(word);
        }
    }

    record AnyLong() implements Draw {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return block.pair(word);
        }
    }

    record UniformFloat() implements Draw {
        @Override
        public int words() {
            return 1;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return Bits.of(Draws.uniform(block.word(word)));
        }
    }

    record UniformDouble() implements Draw {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return Bits.of(Draws.uniform(block.pair(word)));
        }
    }

    record GaussianFloat() implements Draw {
        @Override
        public int words() {
            return 2;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return Bits.of(Draws.gaussian(block.word(word), block.word(word + 1)));
        }
    }

    record GaussianDouble() implements Draw {
        @Override
        public int words() {
            return 4;
        }

        @Override
        public long from(PhiloxBlock block, int word) {
            return Bits.of(Draws.gaussian(block.low(), block.high()));
        }
    }
}
