package dev.bytelift.tests.random;

import java.util.ArrayList;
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

    /** A sound scene, then up to two more. The translator stops specialising on values that it has seen change. */
    static List<Scene> allOf(long programSeed) {
        Random random = Program.randomFor(~programSeed);
        Family family = Family.of(programSeed);
        List<Scene> scenes = new ArrayList<>();
        for (int left = any(random, 1, 1, 1, 2, 2, 2, 3); left > 0; left--) {
            boolean damaged = !scenes.isEmpty() && random.nextInt(3) > 0;
            scenes.add(new Scene(random.nextLong(), any(random, family.widths), any(random, family.heights),
                    any(random, DEPTHS), random.nextInt(6) == 0 ? 2 : 1, random.nextInt(4) == 0, damaged));
        }
        return scenes;
    }

    static int any(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
