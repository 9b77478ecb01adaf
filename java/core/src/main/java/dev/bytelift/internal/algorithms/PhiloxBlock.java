package dev.bytelift.internal.algorithms;

/**
 * Four consecutive words of a stream: the first two in {@code low}, the earlier one in its low half.
 *
 * <p>The cipher is Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3".
 */
public record PhiloxBlock(long low, long high) {
    private static final long WORD = 0xffffffffL;
    private static final int ROUNDS = 10;
    private static final long FIRST_MULTIPLIER = 0xd2511f53L;
    private static final long SECOND_MULTIPLIER = 0xcd9e8d57L;
    private static final int FIRST_KEY_STEP = 0x9e3779b9;
    private static final int SECOND_KEY_STEP = 0xbb67ae85;

    public static PhiloxBlock encrypt(long key, long counterLow, long counterHigh) {
        int firstKey = (int) key;
        int secondKey = (int) (key >> 32);
        int a = (int) counterLow;
        int b = (int) (counterLow >> 32);
        int c = (int) counterHigh;
        int d = (int) (counterHigh >> 32);
        for (int round = 0; round < ROUNDS; round++) {
            long first = FIRST_MULTIPLIER * (a & WORD);
            long second = SECOND_MULTIPLIER * (c & WORD);
            a = (int) (second >>> 32) ^ b ^ firstKey;
            b = (int) second;
            c = (int) (first >>> 32) ^ d ^ secondKey;
            d = (int) first;
            firstKey += FIRST_KEY_STEP;
            secondKey += SECOND_KEY_STEP;
        }
        return new PhiloxBlock(a & WORD | (long) b << 32, c & WORD | (long) d << 32);
    }

    /** The words from one of this block on, which may reach into the next. */
    PhiloxBlock from(int word, PhiloxBlock next) {
        long first = word < 2 ? low : high;
        long second = word < 2 ? high : next.low;
        long third = word < 2 ? next.low : next.high;
        boolean isEven = (word & 1) == 0;
        long newLow = isEven ? first : first >>> 32 | second << 32;
        long newHigh = isEven ? second : second >>> 32 | third << 32;
        return new PhiloxBlock(newLow, newHigh);
    }

    /** The two words from an even position, as a long. */
    long pair(int word) {
        return word < 2 ? low : high;
    }

    int word(int word) {
        return (int) (pair(word) >> 32 * (word & 1));
    }
}
