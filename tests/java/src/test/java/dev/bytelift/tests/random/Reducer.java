package dev.bytelift.tests.random;

import dev.bytelift.DeviceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Shrinks a program while it shows the same kind of mismatch, by dropping statements and unwrapping blocks. The rules
 * keep on one line whatever must stay together for a program to end and be free of races.
 */
final class Reducer {
    private final Judge judge;
    private final long seed;
    private final Mismatch.Kind kind;
    private List<String> lines;

    Reducer(Judge judge, Program program, Mismatch.Kind kind) {
        this.judge = judge;
        this.kind = kind;
        seed = program.seed();
        lines = program.source().lines().toList();
    }

    Program reduce() throws IOException {
        for (int before = Integer.MAX_VALUE; lines.size() < before;) {
            before = lines.size();
            // Whole kernels go first, by their calls, which come last.
            for (int at = lines.size() - 1; at >= 0; at--) {
                if (lines.get(at).strip().startsWith("kernel")) {
                    tryWithout(at, at, false);
                }
            }
            for (int at = 0; at < lines.size();) {
                int end = endOf(at);
                boolean shrank = end >= 0 && (tryWithout(at, end, false) || end > at && tryWithout(at, end, true));
                at += shrank ? 0 : 1;
            }
        }
        return Program.of(seed, lines);
    }

    /** The last line of the statement or member that starts at a line; -1 if none does, or it must stay. */
    private int endOf(int start) {
        int open = 0;
        for (int at = start; at < lines.size() && lines.get(start).matches(" +(?!.*\\bid\\()[^ }].*"); at++) {
            open += Program.bracesOpenedBy(lines.get(at));
            if (open <= 0) {
                return open == 0 ? at : -1;
            }
        }
        return -1;
    }

    private boolean tryWithout(int first, int last, boolean keepsInside) throws IOException {
        List<String> fewer = new ArrayList<>(lines.subList(0, first));
        fewer.addAll(keepsInside ? lines.subList(first + 1, last) : List.of());
        fewer.addAll(lines.subList(last + 1, lines.size()));
        try {
            judge.tryProgram(Program.of(seed, fewer));
            return false;
        } catch (Judge.Rejected | DeviceException noLongerRuns) {
            return false;
        } catch (Mismatch e) {
            lines = e.kind == kind ? fewer : lines;
            return e.kind == kind;
        }
    }
}
