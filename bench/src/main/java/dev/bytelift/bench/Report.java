package dev.bytelift.bench;

import dev.bytelift.bench.Result.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as a table and as JSON. */
record Report(String device, Options options, Map<String, Double> floors, List<Result> results) {
    private static final List<String> HEADLINE = List.of("saxpy", "options", "mandelbrot", "nbody", "matmul", "blur");
    private static final String ROW = "%-14s %-33s %9s %9s %9s %9s %7s %9s %8s%n";

    String table() {
        StringBuilder text = new StringBuilder(String.format("%n%s, JDK %s, %d cores. Medians in ms.%n%n", device,
                Runtime.version().feature(), Runtime.getRuntime().availableProcessors()));
        text.append(String.format(ROW, "workload", "size", "Bytelift", "Aparapi", "streams", "kernel", "gain",
                "translate", "checks"));
        options.workloads().forEach(name -> text.append(row(name)));
        text.append("\ngain: Aparapi's time over Bytelift's. checks: left in loops / left in all.\n");
        if (results.stream().anyMatch(result -> result.figures().containsKey(Figure.SHARE))) {
            text.append("~: part of the job ran, and its time was scaled up.\n");
        }
        text.append(String.format("%nBare OpenCL launch and wait: %s ms, or %s ms for an empty kernel%n",
                number(floors.get("launchMs")), number(floors.get("emptyLaunchMs"))));
        text.append(String.format("Page-locked copy: %s GB/s up, %s GB/s down%n",
                number(floors.get("uploadGBps")), number(floors.get("downloadGBps"))));
        ratios().forEach((name, value) -> text.append(name + ": " + number(value) + "\n"));
        results.stream().filter(result -> !result.error().isEmpty()).forEach(result -> text.append(
                "FAILED " + result.workload() + " with " + result.contender().label() + ": " + result.error() + "\n"));
        return text.toString();
    }

    private String row(String name) {
        String size = results.stream().filter(result -> result.workload().equals(name)).map(Result::size)
                .max(Comparator.naturalOrder()).orElse("");
        String estimate = Double.isNaN(figure(name, Contender.STREAMS, Figure.SHARE)) ? "" : "~";
        String checks = Double.isNaN(own(name, Figure.CHECKS)) ? "-"
                : (int) own(name, Figure.CHECKS_IN_LOOPS) + "/" + (int) own(name, Figure.CHECKS);
        return String.format(ROW, name, size, number(own(name, Figure.MILLIS)),
                number(figure(name, Contender.APARAPI, Figure.MILLIS)),
                estimate + number(figure(name, Contender.STREAMS, Figure.MILLIS)),
                number(own(name, Figure.KERNEL_MILLIS)), number(gain(name)), number(own(name, Figure.TRANSLATE_MILLIS)),
                checks);
    }

    private Map<String, Double> ratios() {
        Map<String, Double> ratios = new LinkedHashMap<>();
        ratios.put("Geometric mean of the gains on " + String.join(", ", HEADLINE),
                Math.exp(HEADLINE.stream().mapToDouble(name -> Math.log(gain(name))).sum() / HEADLINE.size()));
        ratios.put("launch over a bare launch", own("launch", Figure.MILLIS) / floors.get("launchMs"));
        ratios.put("prime over round", own("prime", Figure.MILLIS) / own("round", Figure.MILLIS));
        for (String name : List.of("nbody-vec3", "nbody-objects")) {
            ratios.put(name + " over nbody, kernel time",
                    own(name, Figure.KERNEL_MILLIS) / own("nbody", Figure.KERNEL_MILLIS));
        }
        double floorMillis = own("saxpy", Figure.UPLOADED_BYTES) / floors.get("uploadGBps") / 1e6
                + own("saxpy", Figure.DOWNLOADED_BYTES) / floors.get("downloadGBps") / 1e6;
        if (floorMillis > 0) {
            ratios.put("saxpy's copies over the page-locked rate",
                    floorMillis / (own("saxpy", Figure.MILLIS) - own("saxpy", Figure.KERNEL_MILLIS)));
        }
        ratios.values().removeIf(value -> value.isNaN());
        return ratios;
    }

    String json() {
        return "{\n  \"device\": " + quote(device) + ",\n  \"jdk\": " + quote(Runtime.version().toString())
                + ",\n  \"floors\": {" + members(floors) + "},\n  \"results\": [\n"
                + results.stream().map(Report::json).collect(Collectors.joining(",\n")) + "\n  ]\n}\n";
    }

    private static String json(Result result) {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("workload", quote(result.workload()));
        members.put("contender", quote(result.contender().label()));
        members.put("size", quote(result.size()));
        Stream.of(Figure.values()).filter(result.figures()::containsKey)
                .forEach(figure -> members.put(figure.key, result.get(figure)));
        if (!result.error().isEmpty()) {
            members.put("error", quote(result.error()));
        }
        return "    {" + members(members) + "}";
    }

    private static String members(Map<String, ?> members) {
        return members.entrySet().stream().map(entry -> quote(entry.getKey()) + ": " + entry.getValue())
                .collect(Collectors.joining(", "));
    }

    private static String quote(String text) {
        return '"' + text.replaceAll("[\\\\\"]", "\\\\$0").replaceAll("\\p{Cntrl}", " ") + '"';
    }

    private double gain(String name) {
        return figure(name, Contender.APARAPI, Figure.MILLIS) / own(name, Figure.MILLIS);
    }

    private double own(String name, Figure figure) {
        return figure(name, Contender.BYTELIFT, figure);
    }

    private double figure(String name, Contender contender, Figure figure) {
        return results.stream().filter(result -> result.workload().equals(name) && result.contender() == contender)
                .mapToDouble(result -> result.get(figure)).findFirst().orElse(Double.NaN);
    }

    private static String number(double value) {
        return Double.isFinite(value) ? new BigDecimal(value, new MathContext(3)).toPlainString() : "-";
    }
}
