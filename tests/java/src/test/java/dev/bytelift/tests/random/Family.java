package dev.bytelift.tests.random;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of random program. Each has a file of rules with its name, which builds on the shared ones. */
enum Family {
    /** Objects, scratch arrays, calls, lambdas, text and exceptions. */
    LANGUAGE(new int[] {1, 5, 16, 37}, new int[] {1, 2, 3}),
    /** Arithmetic and divergent control flow, which a CPU runs in vectors. */
    VECTORS(new int[] {15, 16, 37, 64, 131, 259}, new int[] {2, 8, 17, 21}),
    /** Products, stencils and gathers. */
    NESTS(new int[] {9, 33, 64, 67, 131, 256, 259, 283}, new int[] {1, 9, 16, 21, 35, 35, 64, 67, 131}),
    /** Barriers, local memory and atomics. The range is three groups wide and two high. */
    GROUPS(new int[] {3, 3, 6, 9, 15, 24, 24, 48, 48, 48, 96, 120}, new int[] {2, 2, 4, 6}),
    /** The same without checks or ways round a barrier, so that barriers are compiled as they are written. */
    LOCKSTEP(GROUPS.widths, GROUPS.heights),
    /** A row for each item, along which loops carry something or nothing, or meet in memory. */
    ROWS(new int[] {1, 3, 8, 9, 16, 16, 19, 32, 37, 64}, new int[] {1, 1, 2, 4, 6, 9, 16}),
    /** Products under guards, transposes and histograms. */
    GRIDS(new int[] {16, 17, 32, 32, 35, 48, 64, 67, 128, 131, 259}, new int[] {4, 16, 18, 32, 32, 35, 48, 64, 66});

    final int[] widths;
    final int[] heights;

    Family(int[] widths, int[] heights) {
        this.widths = widths;
        this.heights = heights;
    }

    static Family of(long seed) {
        // Barriers take several times as long to build as anything else.
        Family[] turns = {LANGUAGE, VECTORS, NESTS, GROUPS, NESTS, LANGUAGE, VECTORS, NESTS, LOCKSTEP, ROWS, GRIDS,
            ROWS};
        return turns[Math.floorMod(seed, turns.length)];
    }

    boolean hasGroups() {
        return this == GROUPS || this == LOCKSTEP;
    }

    /** Whether its programs are small, and are launched with one schedule after another. */
    boolean isForSchedules() {
        return this == ROWS || this == GRIDS;
    }

    List<String> ruleFiles() {
        List<String> own = switch (this) {
            case LOCKSTEP -> List.of("lockstep");
            case GROUPS -> List.of("risks", "lockstep", "groups");
            case ROWS, GRIDS -> List.of("matrices", name().toLowerCase(Locale.ROOT));
            default -> List.of("risks", name().toLowerCase(Locale.ROOT));
        };
        return Stream.concat(Stream.of("values", "statements", "programs"), own.stream()).toList();
    }
}
