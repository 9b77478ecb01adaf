package dev.bytelift.bench.programs;

/** A program on a contender's device, where its arrays stay between launches. */
public abstract class OnDevice implements AutoCloseable {
    final Program program;

    OnDevice(Program program) {
        this.program = program;
    }

    /** The whole job. It returns when the device has finished. */
    public final void run() {
        program.launches().forEach(this::launch);
    }

    /** Gives the arrays that kernels write their first values. */
    public final void reset() {
        for (Program.Written each : program.written()) {
            each.reset().run();
            put(each.array());
        }
    }

    /** Throws IllegalStateException if the launch did not run on the device. */
    abstract void launch(Launch launch);

    abstract void put(Object array);

    abstract void get(Object array);

    @Override
    public abstract void close();
}
