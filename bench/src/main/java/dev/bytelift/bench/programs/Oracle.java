package dev.bytelift.bench.programs;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * Checks a device against plain Java, one launch at a time. Both start that launch from what the device holds, so Java
 * never has to compute a whole job, and a peer's rounding errors do not pile up.
 */
public final class Oracle {
    private static final double INEXACT_TOLERANCE = 1e-3;

    private final OnDevice device;
    private final Program program;
    private final InJava java;
    private final double tolerance;
    private final List<Elements> arrays;

    /** An exact contender has Java's arithmetic. Java samples a launch that would take longer than the seconds. */
    public Oracle(OnDevice device, boolean exact, double secondsPerLaunch) {
        this.device = device;
        program = device.program;
        java = new InJava(program, secondsPerLaunch);
        tolerance = exact ? program.tolerance() : INEXACT_TOLERANCE;
        arrays = program.written().stream().map(each -> new Elements(each.array())).toList();
    }

    /** Runs the job from the start, and throws IllegalStateException for a wrong answer. */
    public void verify() {
        List<Launch> chosen = firstAndMiddleOfEachStage();
        device.reset();
        boolean fetched = true;
        for (Launch launch : program.launches()) {
            boolean checked = chosen.stream().anyMatch(each -> each == launch);
            if (checked) {
                fetchUnless(fetched);
                check(launch);
            } else {
                device.launch(launch);
            }
            fetched = checked;
        }
        fetchUnless(fetched);
        if (arrays.stream().anyMatch(array -> array.indices().anyMatch(i -> !Double.isFinite(array.at(i))))) {
            throw new IllegalStateException("some outputs were not written, or are not finite");
        }
    }

    private List<Launch> firstAndMiddleOfEachStage() {
        return program.launches().stream().collect(Collectors.groupingBy(Launch::stage)).values().stream()
                .flatMap(stage -> List.of(stage.get(0), stage.get(stage.size() / 2)).stream()).toList();
    }

    private void fetchUnless(boolean fetched) {
        if (!fetched) {
            arrays.forEach(array -> device.get(array.array()));
        }
    }

    private void check(Launch launch) {
        List<Elements> before = arrays.stream().map(Elements::copy).toList();
        boolean whole = true;
        if (program.itemsCollide()) {
            java.runItems(launch, 0, launch.items());
        } else {
            whole = java.sample(launch) == 1;
        }
        List<Elements> expected = arrays.stream().map(Elements::copy).toList();
        for (int i = 0; i < arrays.size(); i++) {
            arrays.get(i).setTo(before.get(i));
        }
        device.launch(launch);
        fetchUnless(false);
        long changed = 0;
        for (int i = 0; i < arrays.size(); i++) {
            changed += compare(launch, i, before.get(i), expected.get(i), whole);
        }
        if (changed == 0) {
            throw new IllegalStateException(name(launch) + " changed nothing in Java, so nothing was checked");
        }
    }

    /** Compares what Java changed, or everything if Java ran the whole launch. Returns how many Java changed. */
    private long compare(Launch launch, int number, Elements before, Elements expected, boolean whole) {
        Elements actual = arrays.get(number);
        IntPredicate changed = i -> Double.compare(before.at(i), expected.at(i)) != 0;
        DoubleSummaryStatistics sizes = actual.indices().filter(changed).mapToDouble(i -> Math.abs(expected.at(i)))
                .summaryStatistics();
        double allowed = actual.areIntegers() ? 0 : tolerance;
        double usual = sizes.getAverage();
        actual.indices().filter(i -> Double.compare(actual.at(i), expected.at(i)) != 0 && (whole || changed.test(i))
                && !isNear(actual.at(i), expected.at(i), allowed, usual)).findFirst().ifPresent(i -> {
                    throw new IllegalStateException(String.format("after %s, element %d of output %d is %s, not %s",
                            name(launch), i, number + 1, actual.at(i), expected.at(i)));
                });
        return sizes.getCount();
    }

    private static boolean isNear(double actual, double expected, double allowed, double usual) {
        return Math.abs(actual - expected) < allowed * Math.max(Math.abs(expected), usual);
    }

    private static String name(Launch launch) {
        return "kernel " + (launch.stage() + 1) + " at step " + launch.step();
    }
}
