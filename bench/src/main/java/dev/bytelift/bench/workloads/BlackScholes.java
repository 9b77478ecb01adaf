package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Program;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import java.util.List;
import java.util.Optional;

/** Prices call options. Plain Java has only double logarithms and exponentials; Aparapi uses its float ones. */
final class BlackScholes extends FloatWorkload {
    private static final float STRIKE = 20;
    private static final float RATE = 0.02f;
    private static final float VOLATILITY = 0.3f;

    private final float[] spots;
    private final float[] years;

    BlackScholes(int size) {
        super(size);
        spots = noise(size, 1);
        years = noise(size, 2);
        for (int i = 0; i < size; i++) {
            spots[i] = 5 + 25 * spots[i];
            years[i] = 0.25f + 9 * years[i];
        }
    }

    @Override
    public String describe() {
        return String.format("%,d options", spots.length);
    }

    @Override
    public long stepsPerOutput() {
        return 50;
    }

    @Override
    public double tolerance(boolean exact) {
        return exact ? 1e-5 : 1e-3;
    }

    /** Abramowitz and Stegun, formula 26.2.17. */
    static float tailFactor(float distance) {
        float k = 1 / (1 + 0.2316419f * distance);
        return 0.39894228f * k
                * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302745f))));
    }

    private static float normal(float d) {
        float tail = (float) Math.exp(-0.5f * d * d) * tailFactor(Math.abs(d));
        return d > 0 ? 1 - tail : tail;
    }

    private static float price(float spot, float time) {
        float spread = VOLATILITY * (float) Math.sqrt(time);
        float d = ((float) Math.log(spot / STRIKE) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * time) / spread;
        return spot * normal(d) - STRIKE * (float) Math.exp(-RATE * time) * normal(d - spread);
    }

    @Override
    public double expected(int i) {
        return price(spots[i], years[i]);
    }

    @Override
    public Trial<Kernel> bytelift() {
        return launch(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                results[i] = price(spots[i], years[i]);
            }
        }, Range.create(spots.length));
    }

    @Override
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        float[] allSpots = spots;
        float[] allYears = years;
        float[] prices = results;
        return launch(new com.aparapi.Kernel() {
            float cumulative(float d) {
                float tail = exp(-0.5f * d * d) * tailFactor(abs(d));
                return d > 0 ? 1 - tail : tail;
            }

            @Override
            public void run() {
                int i = getGlobalId();
                float spot = allSpots[i];
                float time = allYears[i];
                float spread = VOLATILITY * sqrt(time);
                float d = (log(spot / STRIKE) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * time) / spread;
                prices[i] = spot * cumulative(d) - STRIKE * exp(-RATE * time) * cumulative(d - spread);
            }
        }, line(device, spots.length));
    }

    @Override
    public Optional<Trial<Launch>> opencl(Rig rig) {
        SharedArray allSpots = rig.share(spots);
        SharedArray allYears = rig.share(years);
        SharedArray prices = rig.share(results);
        Program program = rig.build("options.cl", "STRIKE=" + STRIKE + "f", "RATE=" + RATE + "f",
                "VOLATILITY=" + VOLATILITY + "f");
        return sliced(program.line("options", spots.length / rig.lanes(), GROUP, allSpots, allYears, prices), SLICES,
                List.of(allSpots, allYears), prices);
    }
}
