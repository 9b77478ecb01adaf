package dev.bytelift.bench.workloads;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The workloads of the core suite by name, at its size for a GPU or for a CPU. */
public final class Catalogue {
    /** Timed once in each of several fresh JVMs. */
    public static final String FIRST = "first";

    /** These only show what another way of writing a workload costs. */
    public static final List<String> VARIATIONS = List.of("round", "nbody-vec3", "nbody-objects");

    private Catalogue() {
    }

    public static Map<String, Supplier<Workload>> workloads(boolean gpu) {
        int bodies = gpu ? 131_072 : 4096;
        Map<String, Supplier<Workload>> all = new LinkedHashMap<>();
        all.put("launch", () -> new Saxpy(256, true));
        all.put("saxpy", () -> new Saxpy(gpu ? 1 << 26 : 1 << 24, false));
        all.put("prime", () -> new Polynomial(gpu ? 4_000_037 : 1_000_003));
        all.put("round", () -> new Polynomial(gpu ? 4_000_000 : 999_936));
        all.put("options", () -> new BlackScholes(gpu ? 1 << 24 : 1 << 21));
        all.put("mandelbrot", () -> new Mandelbrot(gpu ? 8192 : 1024));
        all.put("nbody", () -> new NBody(bodies));
        all.put("nbody-vec3", () -> new NBodyRecords(bodies, false));
        all.put("nbody-objects", () -> new NBodyRecords(bodies, true));
        all.put("matmul", () -> new Matmul(gpu ? 4096 : 512));
        all.put("rows", () -> new Rows(gpu ? 2048 : 384));
        all.put("blur", () -> new Blur(gpu ? 8192 : 1024));
        all.put("passes", () -> new Passes(65_536, 2000));
        all.put("chain", () -> new Chain(gpu ? 1 << 24 : 1 << 22));
        all.put("groupsum", () -> new GroupSum(gpu ? 1 << 26 : 1 << 22));
        all.put("spmv", () -> new SparseProduct(gpu ? 1 << 21 : 1 << 18));
        all.put("kmeans", () -> new KMeans(gpu ? 1 << 20 : 1 << 16, 16, 32));
        all.put("raytracer", () -> new RayTracer(gpu ? 2048 : 512));
        all.put(FIRST, () -> new Saxpy(256, false));
        return all;
    }
}
