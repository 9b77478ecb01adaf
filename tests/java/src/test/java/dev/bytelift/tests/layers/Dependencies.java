package dev.bytelift.tests.layers;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Which folder or package depends on which, with one reason for each arrow. */
final class Dependencies {
    private final Map<String, Map<String, String>> arrows = new TreeMap<>();

    void add(String from, String to, String reason) {
        if (!from.equals(to)) {
            arrows.computeIfAbsent(from, key -> new TreeMap<>()).putIfAbsent(to, reason);
        }
    }

    boolean has(String from, String to) {
        return arrowsFrom(from).containsKey(to);
    }

    /** The reasons along one cycle, or none. */
    List<String> findCycle() {
        Set<String> seen = new HashSet<>();
        return arrows.keySet().stream().map(start -> findCycle(List.of(start), seen))
                .filter(cycle -> !cycle.isEmpty()).findFirst().orElse(List.of());
    }

    private List<String> findCycle(List<String> path, Set<String> seen) {
        String last = path.get(path.size() - 1);
        if (!seen.add(last)) {
            return IntStream.range(path.indexOf(last), path.size() - 1)
                    .mapToObj(step -> arrowsFrom(path.get(step)).get(path.get(step + 1))).toList();
        }
        for (String next : arrowsFrom(last).keySet()) {
            List<String> longer = new ArrayList<>(path);
            longer.add(next);
            List<String> cycle = findCycle(longer, seen);
            if (!cycle.isEmpty()) {
                return cycle;
            }
        }
        return List.of();
    }

    private Map<String, String> arrowsFrom(String node) {
        return arrows.getOrDefault(node, Map.of());
    }
}
