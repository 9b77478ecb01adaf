package dev.bytelift.bench.applications;

/** Twenty tiny loops in turn, which measure what it costs to queue a launch. */
public final class SmallLaunches implements Application {
    public static final int LAUNCHES = 2000;

    private static final int ITEMS = 256;
    private static final int LOOPS = 20;

    private final int[] values = new int[ITEMS];
    private final float[] results = new float[ITEMS];

    SmallLaunches() {
    }

    @Override
    public String describe() {
        return String.format("%,d launches of %d items, from %d lambdas", LAUNCHES, ITEMS, LOOPS);
    }

    @Override
    public int steps() {
        return LAUNCHES;
    }

    @Override
    public int stepsInJava() {
        return LAUNCHES;
    }

    @Override
    public void run(Loops loops, int steps) {
        int[] cells = values;
        loops.forEach(ITEMS, i -> cells[i] = i);
        for (int launch = 0; launch < steps; launch += LOOPS) {
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 1);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 2);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] * 3);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] - 4);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] ^ 5);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 6);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] * 7);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] - 8);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] ^ 9);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 10);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] * 11);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] - 12);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] ^ 13);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 14);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] * 15);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] - 16);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] ^ 17);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] + 18);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] * 19);
            loops.forEach(ITEMS, i -> cells[i] = cells[i] - 20);
        }
        loops.forEach(ITEMS, i -> results[i] = cells[i] & 0xFF);
    }

    @Override
    public float[] results() {
        return results;
    }
}
