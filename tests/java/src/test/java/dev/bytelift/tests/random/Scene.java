package dev.bytelift.tests.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * The sizes and data of one launch.
 *
 * @param depth the length of inner loops
 * @param breadth the length of other inner loops
 * @param aliased whether fields may hold one array
 * @param damaged whether arrays may be short or null, indices bad and divisors zero
 */
public record Scene(long seed, int width, int height, int depth, int breadth, int passes, boolean aliased,
        boolean damaged) {
    private static final int[] DEPTHS = {0, 1, 2, 3, 7, 8, 15, 16, 17, 17, 31, 32, 33, 33, 40, 67};
    private static final int[] LONG_DEPTHS = {0, 5, 8, 16, 16, 19, 32, 33, 48, 64, 64, 67, 128, 131, 256, 300, 528};
    private static final int[] BREADTHS = {0, 3, 8, 16, 16, 17, 32, 35};
    /** Lowered for a device that interprets, like the next. */
    private static final int MOST_ITERATIONS = Integer.getInteger("bytelift.test.mostIterations", 200_000);
    private static final int LONGEST_SIDE = Integer.getInteger("bytelift.test.longestSide", Integer.MAX_VALUE);

    /** Raised to make arrays too large for a device. */
    private static final int SHORTEST_SIDE = Integer.getInteger("bytelift.test.shortestSide", 1);

    /** A sound scene, then up to two more. The translator stops specialising on values that it has seen change. */
    static List<Scene> allOf(long programSeed) {
        Random random = Program.randomFor(~programSeed);
        Family family = Family.of(programSeed);
        if (family.isForSchedules()) {
            return forSchedules(family, random);
        }
        List<Scene> scenes = new ArrayList<>();
        for (int left = any(random, 1, 1, 1, 2, 2, 2, 3); left > 0; left--) {
            boolean damaged = !scenes.isEmpty() && random.nextInt(3) > 0;
            long seed = random.nextLong();
            int widest = family.hasGroups() ? Integer.MAX_VALUE : LONGEST_SIDE;
            int width = Math.max(Math.min(any(random, family.widths), widest), SHORTEST_SIDE);
            int height = Math.max(Math.min(any(random, family.heights), LONGEST_SIDE), SHORTEST_SIDE);
            scenes.add(new Scene(seed, width, height, any(random, DEPTHS), 0,
                    random.nextInt(6) == 0 && !Program.storesObjects(programSeed) ? 2 : 1, random.nextInt(4) == 0,
                    damaged));
        }
        // Where launches take turns, one that is repeated runs the next schedule.
        if ((family == Family.NESTS || family == Family.VECTORS) && random.nextInt(4) == 0) {
            scenes.addAll(0, Collections.nCopies(any(random, 1, 2, 3), scenes.get(0)));
        }
        return scenes;
    }

    /** Each launch runs another schedule. The first sizes become constants, and the second do not. */
    private static List<Scene> forSchedules(Family family, Random random) {
        Scene first = sized(family, random);
        Scene second = sized(family, random);
        List<Scene> scenes = new ArrayList<>(List.of(first.again(random, false), second.again(random, false)));
        scenes.add(second.again(random, random.nextBoolean()));
        if (random.nextBoolean()) {
            scenes.add(second.again(random, true));
        }
        return scenes;
    }

    private static Scene sized(Family family, Random random) {
        boolean isAligned = random.nextInt(3) == 0;
        while (true) {
            Scene scene = new Scene(0, any(random, family.widths), any(random, family.heights),
                    any(random, LONG_DEPTHS), any(random, BREADTHS), random.nextInt(8) == 0 ? 2 : 1,
                    random.nextInt(4) == 0, false);
            int iterations = scene.width * scene.height * (scene.depth + 4)
                    * (family == Family.ROWS ? scene.breadth / 4 + 4 : 1);
            int sides = scene.width | scene.depth | scene.breadth;
            if (iterations <= MOST_ITERATIONS && (!isAligned || sides % 16 == 0)) {
                return scene;
            }
        }
    }

    private Scene again(Random random, boolean isDamaged) {
        return new Scene(random.nextLong(), width, height, depth, breadth, passes, aliased, isDamaged);
    }

    /** Whether the launch's arrays stay on the device until it is over. */
    boolean isInScope() {
        return seed % 4 == 1;
    }

    static int any(Random random, int... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
