package dev.bytelift.tests.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The sizes and data of one launch.
 *
 * @param depth the length of inner loops
 * @param aliased whether fields may hold one array
 * @param damaged whether arrays may be short or null, indices bad and divisors zero
 */
public record Scene(long seed, int width, int height, int depth, int passes, boolean aliased, boolean damaged) {
    private static final int[] DEPTHS = {0, 1, 2, 3, 7, 8, 15, 16, 17, 17, 31, 32, 33, 33, 40, 67};
    /** Lowered for a device that interprets. */
    private static final int LONGEST_SIDE = Integer.getInteger("bytelift.test.longestSide", Integer.MAX_VALUE);

    /** Raised to make arrays too large for a device. */
    private static final int SHORTEST_SIDE = Integer.getInteger("bytelift.test.shortestSide", 1);

    /** A sound scene, then up to two more. The translator stops specialising on values that it has seen change. */
    static List<Scene> allOf(long programSeed) {
        Random random = Program.randomFor(~programSeed);
        Family family = Family.of(programSeed);
        List<Scene> scenes = new ArrayList<>();
        for (int left = any(random, 1, 1, 1, 2, 2, 2, 3); left > 0; left--) {
            boolean damaged = !scenes.isEmpty() && random.nextInt(3) > 0;
            long seed = random.nextLong();
            int widest = family.hasGroups() ? Integer.MAX_VALUE : LONGEST_SIDE;
            int width = Math.max(Math.min(any(random, family.widths), widest), SHORTEST_SIDE);
            int height = Math.max(Math.min(any(random, family.heights), LONGEST_SIDE), SHORTEST_SIDE);
            scenes.add(new Scene(seed, width, height, any(random, DEPTHS),
                    random.nextInt(6) == 0 ? 2 : 1, random.nextInt(4) == 0, damaged));
        }
        // With bytelift.tuning=each, a launch that is repeated runs the next tiling.
        if ((family == Family.NESTS || family == Family.VECTORS) && random.nextInt(4) == 0) {
            scenes.addAll(0, Collections.nCopies(any(random, 1, 2, 3), scenes.get(0)));
        }
        return scenes;
    }

    static int any(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
