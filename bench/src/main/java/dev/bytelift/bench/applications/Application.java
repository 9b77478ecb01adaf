package dev.bytelift.bench.applications;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** A whole program of many small loops, written as lambdas. Bytelift runs it in one scope over all its arrays. */
public interface Application {
    /** For the report. */
    String describe();

    /** The tokens, iterations or launches of a whole run. All cost about the same. */
    int steps();

    /** As many as plain Java should be asked for. */
    int stepsInJava();

    /** Starts from the beginning. */
    void run(Loops loops, int steps);

    float[] results();

    static Map<String, Supplier<Application>> all(boolean gpu) {
        Decoder.Shape shape = gpu ? new Decoder.Shape(2048, 16, 32, 8, 8192, 32_000, 32)
                : new Decoder.Shape(512, 4, 8, 4, 1536, 8192, 32);
        Map<String, Supplier<Application>> all = new LinkedHashMap<>();
        all.put("queued", SmallLaunches::new);
        all.put("cg", () -> new ConjugateGradient(gpu ? 1024 : 256, 100));
        all.put("decoder", () -> new Decoder(shape, false));
        all.put("decoder-q8", () -> new Decoder(shape, true));
        return all;
    }
}
