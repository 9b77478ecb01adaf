package dev.bytelift.bench.workloads;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.bench.opencl.ClBlast;
import dev.bytelift.bench.opencl.Launch;
import dev.bytelift.bench.opencl.Rig;
import dev.bytelift.bench.opencl.SharedArray;
import dev.bytelift.bench.programs.Noise;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One job with its data, written for each contender. A JVM runs it for only one of them. */
public abstract class Workload {
    /** Aparapi's default group of 1024 is more than NVIDIA's driver allows, and it then leaves the GPU. */
    static final int GROUP = 256;
    static final int GROUP_WIDTH = 32;
    static final int GROUP_HEIGHT = 8;
    static final int SLICES = 16;

    /** The size of the job, for the report. */
    public abstract String describe();

    public abstract Trial<Kernel> bytelift();

    /** Empty when Aparapi cannot express the job. */
    public Optional<Trial<com.aparapi.Kernel>> aparapi(com.aparapi.device.Device device) {
        return Optional.empty();
    }

    /** The floor: hand-written OpenCL, which may do anything that a compiler could within one call of the job. */
    public Optional<Trial<Launch>> opencl(Rig rig) {
        return Optional.empty();
    }

    /** Empty unless CLBlast has a routine for the job. */
    public Optional<Trial<ClBlast>> clblast(Rig rig) {
        return Optional.empty();
    }

    /** Computes the first {@code count} outputs with parallel streams. */
    public abstract void streams(int count);

    public abstract int outputs();

    public abstract double output(int index);

    /** What plain Java gives for one run after {@link #reset}. */
    public abstract double expected(int index);

    /** Restores the inputs that a run changes, and spoils the outputs. */
    public abstract void reset();

    /** The arrays that {@link #reset} writes. */
    public abstract List<Object> changing();

    /** The steps of an inner loop per output. It decides how much of the job plain Java is asked to do. */
    public long stepsPerOutput() {
        return 1;
    }

    /** The error allowed, relative to the value or to 1. An exact contender has Java's arithmetic. */
    public double tolerance(boolean exact) {
        return exact ? 0 : 1e-3;
    }

    /** The share of outputs that may be off in an inexact contender, where rounding errors grow without bound. */
    public double chaoticShare() {
        return 0;
    }

    /** Repeatable values from 0 up to 1. */
    static float[] noise(int length, int seed) {
        float[] values = new float[length];
        inParallel(length, i -> values[i] = Noise.at(i, seed));
        return values;
    }

    static void inParallel(int count, IntConsumer body) {
        IntStream.range(0, count).parallel().forEach(body);
    }

    static com.aparapi.Range line(com.aparapi.device.Device device, int size) {
        return com.aparapi.Range.create(device, size, GROUP);
    }

    static com.aparapi.Range square(com.aparapi.device.Device device, int side) {
        return com.aparapi.Range.create2D(device, side, side, GROUP_WIDTH, GROUP_HEIGHT);
    }

    static Optional<Trial<com.aparapi.Kernel>> launch(com.aparapi.Kernel kernel, com.aparapi.Range range) {
        return Optional.of(new Trial<>(kernel, () -> kernel.execute(range)));
    }

    static Trial<Kernel> launch(Kernel kernel, Range range) {
        return new Trial<>(kernel, () -> kernel.execute(range));
    }

    /** A floor whose last dimension runs through these arrays evenly, so that they can travel in slices. */
    static Optional<Trial<Launch>> sliced(Launch launch, int slices, List<SharedArray> inputs, SharedArray output) {
        return Optional.of(new Trial<>(launch, () -> launch.runInSlices(slices, 0, inputs, List.of(output)),
                launch::runAndWait));
    }

    /** A floor that sends its inputs, runs and fetches its output, one after the other. */
    static Optional<Trial<Launch>> inTurn(Rig rig, Launch launch, List<SharedArray> inputs, SharedArray output) {
        return Optional.of(new Trial<>(launch, () -> {
            inputs.forEach(SharedArray::upload);
            launch.enqueue();
            output.download();
            rig.finish();
        }, launch::runAndWait));
    }

    /** A floor that runs two kernels in turn. */
    static Trial<Launch> twoWays(Rig rig, Launch there, Launch back, int rounds, SharedArray input,
            List<SharedArray> outputs) {
        Runnable launches = () -> {
            for (int round = 0; round < rounds; round++) {
                there.enqueue();
                back.enqueue();
            }
        };
        return new Trial<>(there, () -> {
            input.upload();
            launches.run();
            outputs.forEach(SharedArray::download);
            rig.finish();
        }, () -> {
            launches.run();
            rig.finish();
        });
    }
}
