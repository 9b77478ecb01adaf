package checked;

/** Fails the build once it is copied among the sources. */
final class Noise {
    private Noise() {
    }

    static void fill(double[] values) {
        Cubes.each(values.length, i -> values[i] = Math.random());
    }
}
