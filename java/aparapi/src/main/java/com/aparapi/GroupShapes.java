package com.aparapi;

import java.util.ArrayList;
import java.util.List;

/** Picks the group size that a range shows when the program asks for it before a launch. */
final class GroupShapes {
    private GroupShapes() {
    }

    /** Returns the largest group that divides {@code global} within the limits; among equals, the most compact. */
    static int[] largest(int[] global, int maxGroupSize, int[] maxItemSizes) {
        int[] best = {1, 1, 1};
        for (int width : divisors(global, 0, maxGroupSize, maxItemSizes)) {
            for (int height : divisors(global, 1, maxGroupSize / width, maxItemSizes)) {
                for (int depth : divisors(global, 2, maxGroupSize / width / height, maxItemSizes)) {
                    int gain = width * height * depth - best[0] * best[1] * best[2];
                    if (gain > 0 || gain == 0 && width + height + depth < best[0] + best[1] + best[2]) {
                        best = new int[] {width, height, depth};
                    }
                }
            }
        }
        return best;
    }

    private static List<Integer> divisors(int[] global, int dimension, int room, int[] maxItemSizes) {
        int limit = Math.min(Math.min(room, global[dimension]),
                dimension < maxItemSizes.length ? maxItemSizes[dimension] : 1);
        List<Integer> divisors = new ArrayList<>(List.of(1));
        for (int candidate = 2; candidate <= limit; candidate++) {
            if (global[dimension] % candidate == 0) {
                divisors.add(candidate);
            }
        }
        return divisors;
    }
}
