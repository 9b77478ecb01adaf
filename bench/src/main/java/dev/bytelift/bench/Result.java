package dev.bytelift.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One contender's figures for one workload.
 *
 * @param figures by name; absent where they do not apply
 * @param error empty if the run worked and its answer was right
 */
record Result(String workload, Contender contender, String size, Map<Figure, Double> figures, String error) {
    enum Figure {
        /** The median of whole runs. */
        MILLIS("ms"),
        /** The median of runs on data that stays on the device. */
        KERNEL_MILLIS("kernelMs"),
        TRANSLATE_MILLIS("translateMs"),
        UPLOADED_BYTES("uploadedBytes"),
        DOWNLOADED_BYTES("downloadedBytes"),
        CHECKS("checks"),
        CHECKS_IN_LOOPS("checksInLoops"),
        /** Present if warming up was cut short. */
        STILL_TUNING("stillTuning"),
        /** Present if only this share of the job ran, and its time was scaled up. */
        SHARE("share");

        final String key;

        Figure(String key) {
            this.key = key;
        }
    }

    /** Marks results among whatever else a contender prints. */
    static final String PREFIX = "result\t";

    static Result failed(String workload, Contender contender, String error) {
        return new Result(workload, contender, "", Map.of(), error);
    }

    double get(Figure figure) {
        return figures.getOrDefault(figure, Double.NaN);
    }

    /** The figure with the marks that the report explains. */
    String cell(Figure figure) {
        return (error.isEmpty() ? "" : "!") + (figures.containsKey(Figure.SHARE) ? "~" : "")
                + (figures.containsKey(Figure.STILL_TUNING) && figure == Figure.MILLIS ? "+" : "")
                + Table.number(get(figure));
    }

    String encode() {
        return PREFIX + String.join("\t", workload, contender.name(), size, error.replaceAll("\\s+", " "))
                + figures.entrySet().stream().map(entry -> "\t" + entry).collect(Collectors.joining());
    }

    static Result decode(String line) {
        String[] parts = line.substring(PREFIX.length()).split("\t", -1);
        Map<Figure, Double> figures = Arrays.stream(parts).skip(4).map(part -> part.split("="))
                .collect(Collectors.toMap(pair -> Figure.valueOf(pair[0]), pair -> Double.valueOf(pair[1])));
        return new Result(parts[0], Contender.valueOf(parts[1]), parts[2], figures, parts[3]);
    }
}
