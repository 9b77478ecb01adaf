package dev.bytelift.bench;

import dev.bytelift.bench.everyday.Everyday;
import dev.bytelift.bench.workloads.Catalogue;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Who runs the workloads. */
enum Contender {
    BYTELIFT("bytelift", "Bytelift"),
    FAST_MATH("fastmath", "fast math"),
    APARAPI("aparapi", "Aparapi"),
    STREAMS("streams", "streams"),
    OPENCL("opencl", "OpenCL"),
    OPENCL_FAST("opencl-fast", "OpenCL fast"),
    CLBLAST("clblast", "CLBlast"),
    UNTUNED("untuned", "untuned"),
    UNTILED("untiled", "untiled"),
    WEAK("weak", "weak"),
    WEAK_FLUSH("weak-flush", "weak, flush");

    /** Elsewhere the floor is bound by memory, whatever its arithmetic. */
    private static final Set<String> ARITHMETIC = Set.of("options", "mandelbrot", "nbody", "matmul", "raytracer");

    /** The name on the command line and in JSON. */
    final String label;
    final String title;

    Contender(String label, String title) {
        this.label = label;
        this.title = title;
    }

    static Contender labelled(String label) {
        return Stream.of(values()).filter(contender -> contender.label.equals(label)).findAny()
                .orElseThrow(() -> new IllegalArgumentException("no contender is called " + label));
    }

    boolean isBytelift() {
        return this == BYTELIFT || this == FAST_MATH || !runsByDefault();
    }

    boolean runsByDefault() {
        return this != UNTUNED && this != UNTILED && !playsWeakDevice();
    }

    /** Whether the test layer takes the device's denormals, exact division, doubles and 64-bit atomics away. */
    boolean playsWeakDevice() {
        return this == WEAK || this == WEAK_FLUSH;
    }

    List<String> jvmOptions() {
        return switch (this) {
            case UNTUNED -> List.of("-Dbytelift.fastMath=false", "-Dbytelift.tuning=false");
            case UNTILED -> List.of("-Dbytelift.fastMath=false", "-Dbytelift.tiling=false");
            // Programs that flush must not reach the cache of the real device.
            case WEAK, WEAK_FLUSH -> List.of("-Dbytelift.fastMath=false",
                    "-Dbytelift.denormals=" + (this == WEAK ? "keep" : "flush"),
                    "-Dbytelift.cache=" + Options.BUILD.resolve("bench/weak-cache").toAbsolutePath());
            default -> List.of("-Dbytelift.fastMath=" + (this == FAST_MATH));
        };
    }

    boolean callsTheDriver() {
        return this == OPENCL || this == OPENCL_FAST || this == CLBLAST;
    }

    /** Whether its answers must be Java's, bit for bit. */
    boolean isExact() {
        return isBytelift() && this != FAST_MATH || this == STREAMS || this == OPENCL;
    }

    /** Whether its wrong answers are someone else's failures. */
    boolean isPeer() {
        return this == APARAPI || this == CLBLAST;
    }

    boolean enters(String workload) {
        if (Suites.isApplication(workload) || Everyday.isOffHeap(workload)) {
            return isBytelift() || this == STREAMS;
        }
        return switch (this) {
            case BYTELIFT, APARAPI -> true;
            case OPENCL -> !Suites.programs().containsKey(workload) && STREAMS.enters(workload);
            case OPENCL_FAST -> ARITHMETIC.contains(workload);
            case CLBLAST -> workload.equals("matmul");
            default -> !workload.equals(Catalogue.FIRST) && !Catalogue.VARIATIONS.contains(workload);
        };
    }
}
