package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Layout;
import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.host.Primitive;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The runtime's side of a hand-written kernel, for one way of passing its parameters. */
public final class SourceKernel {
    @Mirrors("AddressSpace")
    public enum Space { PRIVATE, GLOBAL, CONSTANT, LOCAL }

    /**
     * A parameter, as the driver reports it.
     *
     * @param type as written, without the star
     * @param builtIn the scalar or vector type that it is or stands for; empty if there is none
     */
    @Mirrors("DeclaredParameter")
    public record Parameter(String name, Space space, boolean isConst, String type, String builtIn) {
    }

    /** A kernel, as the driver reports it. The required group is zeros if any group will do. */
    @Mirrors("DeclaredKernel")
    public record Declaration(String name, int[] requiredGroup, List<Parameter> parameters) {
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

    /** The longs of one {@link Use}. */
    @Layout("UseSlot")
    private static final class Slot {
        static final int SPACE = 0;
        static final int TYPE = 1;
        static final int INPUT = 2;
        static final int BUFFER = 3;
        static final int MAY_WRITE = 4;
        static final int STRIDE = 5;
    }

    private final long handle;
    private final String name;
    private final boolean[] writtenBuffers;

    public SourceKernel(String name, String source, List<Use> uses) {
        this.name = name;
        writtenBuffers = new boolean[uses.size()];
        uses.forEach(use -> writtenBuffers[use.buffer()] |= use.mayWrite());
        // The cache is keyed by the text, and would not notice a change in another file.
        byte[] cacheFolder = source.contains("include") ? new byte[0] : NativeKernel.cacheFolder();
        long created = create(utf8(name), utf8(source), encode(uses), cacheFolder);
        Reclaimer.freeWith(this, created);
        handle = created;
    }

    /** Builds the source. Throws a {@link DeviceException} with the driver's log if that fails. */
    public static List<Declaration> declaredIn(String source, Device device) {
        return declarations(device.getIndex(), utf8(source));
    }

    /** The options that make an {@link Engine} run this kernel with these values. */
    public LaunchOptions with(long[] inputs, Object[] buffers, LaunchOptions.BadGroup badGroup) {
        Object[] memory = new Object[buffers.length];
        Arrays.setAll(memory, buffer -> HostArrays.memoryOf(buffers[buffer]));
        return LaunchOptions.ofHandWritten(new Invocation(this, inputs, memory), badGroup);
    }

    private static long[] encode(List<Use> uses) {
        long[] encoded = new long[uses.size() * Slot.STRIDE];
        int at = 0;
        for (Use use : uses) {
            encoded[at + Slot.SPACE] = use.space().ordinal();
            encoded[at + Slot.TYPE] = Primitive.of(use.type()).ordinal();
            encoded[at + Slot.INPUT] = use.input();
            encoded[at + Slot.BUFFER] = use.buffer();
            encoded[at + Slot.MAY_WRITE] = use.mayWrite() ? 1 : 0;
            at += Slot.STRIDE;
        }
        return encoded;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static native List<Declaration> declarations(int device, byte[] source);

    private static native long create(byte[] name, byte[] source, long[] uses, byte[] cacheFolder);

    private record Invocation(SourceKernel kernel, long[] inputs, Object[] buffers) implements Call {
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
