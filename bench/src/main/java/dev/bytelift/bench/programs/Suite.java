package dev.bytelift.bench.programs;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Programs by name, each with its sizes. */
public final class Suite {
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** What the sizes suit. Tiny ones are for tests. */
    public enum Scale { GPU, CPU, TINY }

    /** A program's constructor, and its arguments at each scale. */
    public record Entry(Function<int[], Program> constructor, Map<Scale, int[]> sizes) {
        public Program create(Scale scale) {
            return constructor.apply(sizes.get(scale));
        }

        public String describe(Scale scale) {
            return IntStream.of(sizes.get(scale)).mapToObj(String::valueOf).collect(Collectors.joining(", "));
        }
    }

    public static int[] of(int... sizes) {
        return sizes;
    }

    public Suite add(String name, IntFunction<Program> constructor, int gpu, int cpu, int tiny) {
        return add(name, sizes -> constructor.apply(sizes[0]), of(gpu), of(cpu), of(tiny));
    }

    public Suite add(String name, Function<int[], Program> constructor, int[] gpu, int[] cpu, int[] tiny) {
        entries.put(name, new Entry(constructor, Map.of(Scale.GPU, gpu, Scale.CPU, cpu, Scale.TINY, tiny)));
        return this;
    }

    public Map<String, Entry> entries() {
        return entries;
    }
}
