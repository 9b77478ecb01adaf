package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.DeviceScope;
import dev.bytelift.Half;
import dev.bytelift.OpenCL;
import dev.bytelift.Parallel;
import dev.bytelift.Range;
import dev.bytelift.Transfers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class HandWrittenTest {
    private static final String SOURCE = """
            typedef float real;
            typedef struct { int id; float mass; } Body;
            kernel void saxpy(real a, global const real* x, global float* y) {
                y[get_global_id(0)] += a * x[get_global_id(0)];
            }
            kernel void scalars(char b, ushort c, short s, int i, ulong l, float f, double d, uchar z,
                                global double* out) {
                out[0] = b; out[1] = c; out[2] = s; out[3] = i; out[4] = l; out[5] = f; out[6] = d; out[7] = z;
            }
            kernel void widen(global const half* in, global float4* out) {
                out[get_global_id(0)] = vload_half4(get_global_id(0), in);
            }
            kernel __attribute__((reqd_work_group_size(8, 1, 1)))
            void reverse(global int* values, local int* tile, constant int* offset) {
                tile[get_local_id(0)] = values[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                values[get_global_id(0)] = tile[7 - get_local_id(0)] + offset[0];
            }
            kernel void twice(global int* first, global int* second) {
                first[get_global_id(0)] += 1;
                second[get_global_id(0)] *= 10;
            }
            kernel void masses(global const Body* bodies, global float* out) {
                out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = bodies[get_global_id(1)].mass;
            }
            """;

    private interface Kernels {
        void saxpy(Range range, float a, float[] x, float[] y);

        CompletableFuture<Void> saxpyAsync(int size, float a, float[] x, float[] y);

        void scalars(int size, byte b, char c, short s, int i, long l, float f, double d, boolean z, double[] out);

        void widen(int size, short[] in, float[] out);

        void reverse(Range range, int[] values, int[] tile, int[] offset);

        Kernels twice(int size, int[] first, int[] second);

        void masses(Range range, ByteBuffer bodies, FloatBuffer out);

        @Override
        String toString();

        default void add(float[] x, float[] y) {
            saxpy(Range.create(x.length), 1, x, y);
        }
    }

    private static final Kernels KERNELS = OpenCL.bind(Kernels.class, SOURCE);

    private static void assertRefused(String message, Executable call) {
        assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
    }

    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    @Test
    void aPrimeRangeIsNotPadded() {
        float[] x = Data.floats(1100);
        float[] y = new float[x.length];
        KERNELS.saxpy(Range.create(1009), 2, x, y);
        KERNELS.saxpy(Range.create(0), 2, x, y);
        IntStream.range(0, x.length).forEach(i -> assertEquals(i < 1009 ? 2 * x[i] : 0, y[i]));
    }

    @Test
    void theMethodsOfObjectAreNoKernels() {
        assertEquals(Kernels.class.getName() + " in OpenCL", KERNELS.toString());
        assertTrue(List.of(KERNELS).contains(KERNELS));
    }

    @Test
    void scalarsOfEveryWidth() {
        double[] out = new double[8];
        KERNELS.scalars(1, (byte) -3, '\uffff', (short) -300, -70_000, 1L << 40, 0.1f, 0.1, true, out);
        assertArrayEquals(new double[] {-3, 65_535, -300, -70_000, 0x1p40, 0.1f, 0.1, 1}, out);
    }

    /** The heap does not align arrays for vectors, so large ones of several lengths must not be used in place. */
    @Test
    void halvesAndVectors() {
        for (int round = 0; round < 12; round++) {
            short[] halves = new short[4 * (60_000 + round)];
            for (int index = 0; index < halves.length; index++) {
                halves[index] = (short) (index % 0x7c00);
            }
            float[] out = new float[halves.length + round];
            KERNELS.widen(60_000, halves, out);
            IntStream.range(0, 240_000).forEach(i -> assertEquals(Half.toFloat(halves[i]), out[i]));
        }
    }

    @Test
    void localAndConstantMemoryAndARequiredGroup() {
        int[] values = IntStream.range(0, 16).toArray();
        KERNELS.reverse(Range.create(16), values, new int[8], new int[] {100});
        assertArrayEquals(IntStream.range(0, 16).map(i -> 100 + (i ^ 7)).toArray(), values);
        assertRefused("the kernel reverse requires groups of [8, 1, 1], not [4, 1, 1]",
                () -> KERNELS.reverse(Range.create(16, 4), values, new int[8], new int[1]));
        int[] tooLarge = new int[(int) Math.max(Device.getDefault().getLocalMemSize(),
                Device.getDefault().getMaxConstantBufferSize())];
        assertThrows(RuntimeException.class, () -> KERNELS.reverse(Range.create(16), values, tooLarge, new int[1]));
        assertThrows(IllegalArgumentException.class, () -> KERNELS.reverse(Range.create(16), values, values, tooLarge));
        assertEquals(107, values[0]);
    }

    @Test
    void oneArrayForTwoParametersIsOneMemory() {
        int[] first = {1, 2};
        int[] second = {3, 4};
        KERNELS.twice(2, first, second).twice(2, first, first);
        assertArrayEquals(new int[] {30, 40}, first);
        assertArrayEquals(new int[] {30, 40}, second);
    }

    @Test
    void structsInDirectBuffers() {
        ByteBuffer bodies = direct(16).putFloat(4, 1.5f).putFloat(12, 2.5f).asReadOnlyBuffer();
        FloatBuffer out = direct(24).asFloatBuffer();
        Range range = Range.create2D(3, 2);
        KERNELS.masses(range, bodies, out);
        assertEquals(FloatBuffer.wrap(new float[] {1.5f, 1.5f, 1.5f, 2.5f, 2.5f, 2.5f}), out);

        assertRefused("Kernels.masses was given a buffer that is not direct for global float* out",
                () -> KERNELS.masses(range, bodies, FloatBuffer.allocate(6)));
        assertRefused("Kernels.masses was given a read-only buffer for global float* out",
                () -> KERNELS.masses(range, bodies, out.asReadOnlyBuffer()));
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        assertRefused("Kernels.masses was given a buffer that is not in native byte order for global float* out",
                () -> KERNELS.masses(range, bodies, direct(24).order(foreign).asFloatBuffer()));
        assertEquals("out",
                assertThrows(NullPointerException.class, () -> KERNELS.masses(range, bodies, null)).getMessage());
    }

    @Test
    void sharesArraysWithTranslatedKernelsOnTheDevice() {
        float[] x = new float[100_000];
        float[] y = new float[x.length];
        DeviceScope scope = DeviceScope.keep(x, y);
        try (scope) {
            Parallel.forEach(x.length, i -> y[i] = x[i] = i);
            Transfers before = Device.getDefault().getTransfers();
            KERNELS.add(x, y);
            KERNELS.saxpyAsync(x.length, 3, x, y).join();
            assertEquals(before, Device.getDefault().getTransfers());
            assertEquals(5 * 99_999f, Parallel.max(y));
        }
        assertEquals(35, y[7]);
    }

    @Test
    void constArraysDoNotComeBackAndInputsAreCaptured() {
        float[] x = {1, 2};
        float[] y = {10, 20};
        Transfers before = Device.getDefault().getTransfers();
        CompletableFuture<Void> launch = KERNELS.saxpyAsync(2, 3, x, y);
        Arrays.fill(x, 0);
        launch.join();
        assertArrayEquals(new float[] {13, 26}, y);
        assertEquals(new Transfers(16, 8), Device.getDefault().getTransfers().minus(before));
    }

    private interface Scale {
        void scale(Range range, float[] values);
    }

    private static void assertScaleRefused(String message, String prelude, String parameters) {
        assertRefused(message, () -> OpenCL.bind(Scale.class, prelude + "kernel void scale(" + parameters + ") {}"));
    }

    @Test
    void aMismatchNamesBothTypes() {
        assertScaleRefused("Scale.scale passes float[] for global half* v; use short[]", "", "global half* v");
        assertScaleRefused("Scale.scale passes float[] for global const double* v; use double[]", "",
                "global const double* v");
        assertScaleRefused("Scale.scale passes float[] for global real* v (real is double2); use double[]",
                "typedef double2 pair; typedef pair real;", "global real* v");
        assertScaleRefused("Scale.scale passes float[] for float v; use float", "", "float v");
        assertScaleRefused("Scale.scale passes float[] for float4 v; no Java type can be passed for it", "",
                "float4 v");
        assertScaleRefused("Scale.scale has 1 parameters after the range, but the kernel has 2: local float* v, int n",
                "", "local float* v, int n");
    }

    private interface WithoutRange {
        void scale(float[] values);
    }

    private interface WithResult {
        float scale(int size, float[] values);
    }

    @Test
    void anInterfaceThatDoesNotFit() {
        String source = "kernel void other(global float* v) {}";
        assertRefused("Scale.scale has no kernel; the source has [other]", () -> OpenCL.bind(Scale.class, source));
        assertRefused("WithoutRange.scale must take a Range, or the number of work items, first",
                () -> OpenCL.bind(WithoutRange.class, source));
        assertRefused("WithResult.scale must return void, CompletableFuture<Void> or WithResult, not float",
                () -> OpenCL.bind(WithResult.class, source));
        assertRefused("java.lang.String is not an interface", () -> OpenCL.bind(String.class, source));
    }

    @Test
    void aBuildErrorCarriesTheLog() {
        String log = assertThrows(DeviceException.class,
                () -> OpenCL.bind(Scale.class, "kernel void scale(global float* v) { v[0] = undeclared_thing; }"))
                .getMessage();
        assertTrue(log.contains("undeclared_thing"), log);
    }

    @Test
    void jvmThreadsCannotRunIt() {
        assertThrows(DeviceException.class, () -> OpenCL.bind(Scale.class, SOURCE, Device.jvm()));
        assertThrows(DeviceException.class,
                () -> KERNELS.saxpy(Range.create(1).on(Device.jvm()), 1, new float[1], new float[1]));
    }
}
