package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Reclaimer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The runtime's side of a hand-written kernel, for one way of passing its parameters. */
public final class SourceKernel {
    /** In the order of the runtime's own AddressSpace. */
    public enum Space { PRIVATE, GLOBAL, CONSTANT, LOCAL }

    /**
     * A parameter, as the driver reports it.
     *
     * @param type as written, without the star
     * @param builtIn the scalar or vector type that it is or stands for; empty if there is none
     */
    public record Parameter(String name, Space space, boolean isConst, String type, String builtIn) {
    }

    /** A kernel, as the driver reports it. The required group is zeros if any group will do. */
    public record Declaration(String name, List<Integer> requiredGroup, List<Parameter> parameters) {
    }

    /**
     * Where a parameter's value comes from.
     *
     * @param type a primitive class: the value's, or the elements'
     * @param input the position of a scalar, or of the length of a local array
     * @param buffer the position of an array
     */
    public record Use(Space space, Class<?> type, int input, int buffer, boolean mayWrite) {
    }

    /** In the order of the runtime's own Primitive. */
    private static final List<Class<?>> PRIMITIVES = List.of(boolean.class, byte.class, char.class, short.class,
            int.class, long.class, float.class, double.class);

    private final long handle;
    private final String name;
    private final boolean[] writtenBuffers;

    public SourceKernel(String name, String source, List<Use> uses) {
        this.name = name;
        writtenBuffers = new boolean[uses.size()];
        uses.forEach(use -> writtenBuffers[use.buffer()] |= use.mayWrite());
        long[] encoded = uses.stream().flatMapToLong(use -> LongStream.of(use.space().ordinal(),
                PRIMITIVES.indexOf(use.type()), use.input(), use.buffer(), use.mayWrite() ? 1 : 0)).toArray();
        // The cache is keyed by the text, and would not notice a change in another file.
        byte[] cacheFolder = source.contains("include") ? new byte[0] : NativeKernel.cacheFolder();
        long created = create(utf8(name), utf8(source), encoded, cacheFolder);
        Reclaimer.freeWith(this, created);
        handle = created;
    }

    /** Builds the source. Throws a {@link DeviceException} with the driver's log if that fails. */
    public static List<Declaration> declaredIn(String source, Device device) {
        List<Declaration> kernels = new ArrayList<>();
        // A line for the kernel and one for each parameter, with tabs between the fields.
        for (String text : declarations(device.getIndex(), utf8(source))) {
            List<String[]> lines = text.lines().map(line -> line.split("\t", -1)).toList();
            kernels.add(new Declaration(lines.get(0)[0], Stream.of(lines.get(0)).skip(1).map(Integer::valueOf).toList(),
                    lines.stream().skip(1).map(SourceKernel::parameterOf).toList()));
        }
        return kernels;
    }

    /** Returns a receiver for an {@link Engine}. */
    public HandWritten with(long[] inputs, Object[] buffers) {
        Object[] memory = new Object[buffers.length];
        Arrays.setAll(memory, buffer -> HostArrays.memoryOf(buffers[buffer]));
        return new Invocation(this, inputs, memory);
    }

    private static Parameter parameterOf(String[] fields) {
        return new Parameter(fields[0], Space.values()[Integer.parseInt(fields[1])], Boolean.parseBoolean(fields[2]),
                fields[3], fields[4]);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static native String[] declarations(int device, byte[] source);

    private static native long create(byte[] name, byte[] source, long[] uses, byte[] cacheFolder);

    private record Invocation(SourceKernel kernel, long[] inputs, Object[] buffers) implements HandWritten {
        @Override
        public long handle() {
            return kernel.handle;
        }

        @Override
        public boolean mayWrite(int buffer) {
            return kernel.writtenBuffers[buffer];
        }

        @Override
        public Refusal refusal(Device device, Refusal reason) {
            return new Refusal(kernel.name + " cannot run on the device: " + reason.getMessage(), () -> true,
                    reason.getCause());
        }
    }
}
