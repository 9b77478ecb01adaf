package dev.bytelift.bench;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.bytelift.bench.Result.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * All that one run of the benchmark measured.
 *
 * @param floors what the bare driver takes for a launch and for copies
 */
record Run(String device, String jdk, Map<String, Double> floors, List<Result> results) {
    List<String> workloads() {
        return results.stream().map(Result::workload).distinct().toList();
    }

    /** Those that have this figure for any workload. */
    List<Contender> contenders(Figure figure) {
        return results.stream().filter(result -> result.figures().containsKey(figure)).map(Result::contender)
                .distinct().sorted().toList();
    }

    Optional<Result> find(String workload, Contender contender) {
        return results.stream().filter(result -> result.workload().equals(workload) && result.contender() == contender)
                .findFirst();
    }

    /** NaN if there is none. */
    double figure(String workload, Contender contender, Figure figure) {
        return find(workload, contender).map(result -> result.get(figure)).orElse(Double.NaN);
    }

    double millis(String workload, Contender contender) {
        return figure(workload, contender, Figure.MILLIS);
    }

    String json() {
        JsonObject bare = new JsonObject();
        floors.forEach(bare::addProperty);
        JsonArray all = new JsonArray();
        for (Result result : results) {
            JsonObject one = new JsonObject();
            one.addProperty("workload", result.workload());
            one.addProperty("contender", result.contender().label);
            one.addProperty("size", result.size());
            new TreeMap<>(result.figures()).forEach((figure, value) -> one.addProperty(figure.key, value));
            if (!result.error().isEmpty()) {
                one.addProperty("error", result.error());
            }
            all.add(one);
        }
        JsonObject run = new JsonObject();
        run.addProperty("device", device);
        run.addProperty("jdk", jdk);
        run.add("floors", bare);
        run.add("results", all);
        return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(run) + "\n";
    }

    /** Throws IllegalArgumentException for a file that does not hold a run. */
    static Run read(Path file) {
        try {
            JsonObject run = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
            Map<String, Double> floors = new LinkedHashMap<>();
            member(run, "floors").getAsJsonObject().asMap()
                    .forEach((name, value) -> floors.put(name, value.getAsDouble()));
            List<Result> results = new ArrayList<>();
            member(run, "results").getAsJsonArray().forEach(one -> results.add(result(one.getAsJsonObject())));
            return new Run(member(run, "device").getAsString(), member(run, "jdk").getAsString(), floors, results);
        } catch (IOException | JsonParseException | IllegalStateException | UnsupportedOperationException e) {
            throw new IllegalArgumentException(file + " is not a saved run: " + e, e);
        }
    }

    private static Result result(JsonObject one) {
        Map<Figure, Double> figures = new EnumMap<>(Figure.class);
        Stream.of(Figure.values()).filter(figure -> one.has(figure.key))
                .forEach(figure -> figures.put(figure, one.get(figure.key).getAsDouble()));
        return new Result(member(one, "workload").getAsString(),
                Contender.labelled(member(one, "contender").getAsString()), member(one, "size").getAsString(), figures,
                one.has("error") ? one.get("error").getAsString() : "");
    }

    private static JsonElement member(JsonObject object, String name) {
        if (!object.has(name)) {
            throw new JsonParseException("\"" + name + "\" is missing");
        }
        return object.get(name);
    }
}
