package dev.bytelift.tests.random;

import dev.bytelift.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;

/** The long run of random programs, and the replay and reduction of one. See scripts/fuzz. */
public final class Campaign {
    private static final int PROGRAMS_PER_REPORT = 20;
    /** A pattern for the one refusal that is right on a lesser device. */
    private static final Pattern EXCUSE = Pattern.compile(System.getProperty("bytelift.test.excuse", "(?!)"));
    /** Patterns for the families that are tried, and for something that a program must have. */
    private static final String FAMILIES = System.getProperty("bytelift.test.families", ".*");
    private static final Pattern HAVING = Pattern.compile(System.getProperty("bytelift.test.having", ""));

    private final Path folder;
    private final Judge judge;
    private final Tally tally = new Tally();

    private Campaign(Path folder) {
        this.folder = folder;
        judge = new Judge(folder);
    }

    /** Takes a folder for its files, then "run KERNELS FIRST_SEED [STEP]", "replay FILE" or "reduce FILE". */
    public static void main(String[] arguments) throws IOException {
        Campaign campaign = new Campaign(Path.of(arguments[0]));
        System.out.println("On " + Device.getDefault());
        switch (arguments[1]) {
            case "run" -> campaign.run(Integer.parseInt(arguments[2]), Long.parseLong(arguments[3]),
                    arguments.length > 4 ? Integer.parseInt(arguments[4]) : 1);
            case "replay" -> campaign.tryProgram(Program.read(Path.of(arguments[2])));
            case "reduce" -> campaign.reduce(Program.read(Path.of(arguments[2])));
            default -> throw new IllegalArgumentException("no command is called " + arguments[1]);
        }
        System.out.println(campaign.tally);
        System.exit(campaign.tally.count("mismatches") == 0 ? 0 : 1);
    }

    private void run(int kernels, long firstSeed, int step) throws IOException {
        int mostMismatches = Integer.getInteger("bytelift.test.mismatches", 10);
        Instant end = Instant.now().plusSeconds(Integer.getInteger("bytelift.test.seconds", Integer.MAX_VALUE));
        int done = 0;
        for (long seed = firstSeed; tally.count("kernels") < kernels && tally.count("mismatches") < mostMismatches
                && Instant.now().isBefore(end); seed += step) {
            if (!Family.of(seed).name().toLowerCase(Locale.ROOT).matches(FAMILIES)) {
                continue;
            }
            Program program = Program.generate(seed);
            if (!HAVING.matcher(program.source()).find()) {
                continue;
            }
            tryProgram(program);
            if (++done % PROGRAMS_PER_REPORT == 0) {
                System.out.println("To seed " + seed + ": " + tally.count("kernels") + " kernels");
            }
        }
    }

    private void tryProgram(Program program) throws IOException {
        try {
            tally.add(program, judge.tryProgram(program));
        } catch (Mismatch | Judge.Rejected e) {
            if (EXCUSE.matcher(e.getMessage()).find()) {
                tally.add("programs refused", 1);
                return;
            }
            tally.add("mismatches", 1);
            System.out.println(program.writeTo(folder) + ": " + e.getMessage());
        }
    }

    private void reduce(Program program) throws IOException {
        try {
            tally.add(program, judge.tryProgram(program));
        } catch (Mismatch e) {
            Program reduced = new Reducer(judge, program, e.kind).reduce();
            System.out.print(reduced.source());
            new Campaign(folder.resolve("reduced")).tryProgram(reduced);
        }
    }
}
