package dev.bytelift.bench;

import static dev.bytelift.bench.Table.number;

import dev.bytelift.bench.Result.Figure;
import dev.bytelift.bench.applications.SmallLaunches;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A run as text. */
record Report(Run run) {
    String text() {
        StringBuilder text = new StringBuilder(String.format("%n%s, JDK %s%n%n", run.device(), run.jdk()));
        text.append("Whole runs, in ms. The gain is Aparapi's time over Bytelift's.\n\n").append(wholeRuns());
        if (!run.contenders(Figure.SHARE).isEmpty()) {
            text.append("\n~ Part of the job ran, and its time was scaled up.\n");
        }
        if (!run.contenders(Figure.STILL_TUNING).isEmpty()) {
            text.append("\n+ It was still tuning. Run again, which goes on from the cache, or raise --warm-up.\n");
        }
        if (!run.contenders(Figure.KERNEL_MILLIS).isEmpty()) {
            text.append("\nKernels, in ms, with the data on the device. Checks: left in loops / left in all.\n\n")
                    .append(kernels());
        }
        text.append(gains()).append('\n');
        if (!run.floors().isEmpty()) {
            text.append(String.format("Bare OpenCL launch and wait: %s ms, or %s ms for an empty kernel%n",
                    number(floor("launchMs")), number(floor("emptyLaunchMs"))));
            text.append(String.format("Bare OpenCL launch, queued: %s ms%n", number(floor("queuedLaunchMs"))));
            text.append(String.format("Page-locked copy: %s GB/s up, %s GB/s down%n", number(floor("uploadGBps")),
                    number(floor("downloadGBps"))));
        }
        ratios().forEach((name, value) -> text.append(name + ": " + number(value) + "\n"));
        run.results().stream().filter(result -> !result.error().isEmpty()).forEach(result -> text.append(
                "! FAILED " + result.workload() + " with " + result.contender().label + ": " + result.error() + "\n"));
        return text.toString();
    }

    private String gains() {
        StringBuilder text = new StringBuilder();
        for (Contender ours : List.of(Contender.BYTELIFT, Contender.FAST_MATH)) {
            for (Contender rival : List.of(Contender.APARAPI, Contender.STREAMS, Contender.OPENCL)) {
                text.append(new Gains(run, ours, rival).text("Speed of " + ours.title + " against " + rival.title));
            }
        }
        return text + new Gains(run, Contender.UNTUNED, Contender.BYTELIFT)
                .text("Speed of the first choice against the tuned one")
                + new Gains(run, Contender.BYTELIFT, Contender.UNTILED).text("Speed of tuned against untiled");
    }

    private Table wholeRuns() {
        Table table = new Table(headings(Figure.MILLIS, "gain"));
        for (String workload : run.workloads()) {
            List<String> cells = cells(workload, Figure.MILLIS);
            cells.add(number(new Gains(run, Contender.BYTELIFT, Contender.APARAPI).on(workload)));
            table.add(cells);
        }
        return table;
    }

    private Table kernels() {
        Table table = new Table(headings(Figure.KERNEL_MILLIS, "translate", "checks"));
        for (String workload : run.workloads()) {
            List<String> cells = cells(workload, Figure.KERNEL_MILLIS);
            cells.add(number(own(workload, Figure.TRANSLATE_MILLIS)));
            cells.add(Double.isNaN(own(workload, Figure.CHECKS)) ? "-"
                    : (int) own(workload, Figure.CHECKS_IN_LOOPS) + "/" + (int) own(workload, Figure.CHECKS));
            table.add(cells);
        }
        return table;
    }

    private List<String> headings(Figure figure, String... more) {
        List<String> headings = new ArrayList<>(List.of("workload"));
        run.contenders(figure).forEach(contender -> headings.add(contender.title));
        headings.addAll(List.of(more));
        return headings;
    }

    private List<String> cells(String workload, Figure figure) {
        List<String> cells = new ArrayList<>(List.of(workload));
        for (Contender contender : run.contenders(figure)) {
            cells.add(run.find(workload, contender).map(result -> result.cell(figure)).orElse("-"));
        }
        return cells;
    }

    /** Those whose figures are all there. */
    private Map<String, Double> ratios() {
        Map<String, Double> ratios = new LinkedHashMap<>();
        ratios.put("matmul over hand-tiled OpenCL, kernel time, exact",
                own("matmul", Figure.KERNEL_MILLIS) / run.figure("matmul", Contender.OPENCL, Figure.KERNEL_MILLIS));
        ratios.put("matmul over hand-tiled OpenCL, kernel time, fast math",
                run.figure("matmul", Contender.FAST_MATH, Figure.KERNEL_MILLIS)
                        / run.figure("matmul", Contender.OPENCL_FAST, Figure.KERNEL_MILLIS));
        ratios.put("launch over a bare launch", own("launch", Figure.MILLIS) / floor("launchMs"));
        ratios.put("queued over a bare queued launch",
                own("queued", Figure.MILLIS) / SmallLaunches.LAUNCHES / floor("queuedLaunchMs"));
        ratios.put("prime over round", own("prime", Figure.MILLIS) / own("round", Figure.MILLIS));
        for (String name : List.of("nbody-vec3", "nbody-objects")) {
            ratios.put(name + " over nbody, kernel time",
                    own(name, Figure.KERNEL_MILLIS) / own("nbody", Figure.KERNEL_MILLIS));
        }
        for (Contender weak : List.of(Contender.WEAK, Contender.WEAK_FLUSH)) {
            for (String name : run.workloads()) {
                ratios.put(name + " as " + weak.label + " over its usual kernel time",
                        run.figure(name, weak, Figure.KERNEL_MILLIS) / own(name, Figure.KERNEL_MILLIS));
            }
        }
        double copyMillis = own("saxpy", Figure.UPLOADED_BYTES) / floor("uploadGBps") / 1e6
                + own("saxpy", Figure.DOWNLOADED_BYTES) / floor("downloadGBps") / 1e6;
        if (copyMillis > 0) {
            ratios.put("saxpy over page-locked copies of its bytes, one way at a time",
                    own("saxpy", Figure.MILLIS) / copyMillis);
        }
        ratios.values().removeIf(value -> value.isNaN());
        return ratios;
    }

    private double own(String workload, Figure figure) {
        return run.figure(workload, Contender.BYTELIFT, figure);
    }

    private double floor(String name) {
        return run.floors().getOrDefault(name, Double.NaN);
    }
}
