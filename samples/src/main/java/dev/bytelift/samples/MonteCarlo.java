package dev.bytelift.samples;

import dev.bytelift.Parallel;
import dev.bytelift.Philox;

/** Prices a European call option. Each path has a random stream of its own, and a reduction adds up the payoffs. */
public final class MonteCarlo {
    private static final long SEED = 1;
    private static final double SPOT = 100;
    private static final double STRIKE = 100;
    private static final double RATE = 0.05;
    private static final double VOLATILITY = 0.2;

    private MonteCarlo() {
    }

    private static double payoffAfterAYear(Philox random) {
        double price = SPOT * Math.exp(RATE - VOLATILITY * VOLATILITY / 2 + VOLATILITY * random.nextGaussian());
        return Math.max(price - STRIKE, 0);
    }

    public static void main(String[] words) {
        int paths = Arguments.parse(words, 10_000_000, Integer.MAX_VALUE, "").size();
        double total = Parallel.reduceDouble(paths, 0, path -> payoffAfterAYear(new Philox(SEED, path)), Double::sum);
        System.out.println("Price: " + (float) (Math.exp(-RATE) * total / paths));
        System.out.println("Black and Scholes's formula gives 10.4506");
    }
}
