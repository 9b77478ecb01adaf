package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.ProfileInfo;
import com.aparapi.Range;
import com.aparapi.device.OpenCLDevice;
import com.aparapi.opencl.OpenCL;
import dev.bytelift.Device;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DropInBindTest {
    private static final String SQUARE =
            "__kernel void square(__global float* in, __global float* out) {"
                    + " int i = get_global_id(0); out[i] = in[i] * in[i]; in[i] = -1; }";
    private static final OpenCLDevice DEVICE =
            OpenCLDevice.listDevices(null).get(Device.getDefault().getIndex());

    @OpenCL.Source(SQUARE)
    interface Squarer extends OpenCL<Squarer> {
        Squarer square(Range range, @GlobalReadOnly("in") float[] in, @GlobalWriteOnly("out") float[] out);
    }

    @OpenCL.Resource("dev/bytelift/tests/algorithms/negate.cl")
    interface Negator extends OpenCL<Negator> {
        void negate(Range range, @GlobalReadWrite("values") int[] values);
    }

    @OpenCL.Resource("absent.cl")
    interface Absent extends OpenCL<Absent> {
    }

    interface Inline extends OpenCL<Inline> {
        @Kernel("{ int i = get_local_id(0); tile[i] = values[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);"
                + " values[get_global_id(0)] = tile[get_local_size(0) - 1 - i] * factor + offset[0]; }")
        Inline reverse(Range range, @GlobalReadWrite("values") int[] values, @Local("tile") int[] tile,
                @Arg("factor") int factor, @Constant("offset") byte[] offset);
    }

    @Test
    void sourceFromAnAnnotationAStringOrAStream() {
        InputStream stream = new ByteArrayInputStream(SQUARE.getBytes(StandardCharsets.UTF_8));
        for (Squarer squarer : List.of(DEVICE.bind(Squarer.class), DEVICE.bind(Squarer.class, SQUARE),
                DEVICE.bind(Squarer.class, stream))) {
            float[] in = {1, 2, 3};
            float[] out = new float[3];
            assertSame(squarer, squarer.begin().put(in).square(DEVICE.createRange(3), in, out).get(out).end());
            assertArrayEquals(new float[] {1, 4, 9}, out);
            assertArrayEquals(new float[] {1, 2, 3}, in);
            assertEquals(List.of("upload", "square", "download"),
                    squarer.getProfileInfo().stream().map(ProfileInfo::getLabel).toList());
            squarer.dispose();
            assertThrows(IllegalStateException.class, () -> squarer.square(Range.create(3), in, out));
        }
    }

    @Test
    void sourceFromAResource() {
        int[] values = IntStream.range(0, 4096).toArray();
        DEVICE.bind(Negator.class).negate(Range.create2D(64, 64), values);
        assertArrayEquals(IntStream.range(0, 4096).map(i -> -i).toArray(), values);
        assertTrue(assertThrows(IllegalArgumentException.class, () -> DEVICE.bind(Absent.class)).getMessage()
                .contains("absent.cl"));
    }

    @Test
    void sourceFromTheMethods() {
        int[] values = {1, 2, 3, 4};
        DEVICE.bind(Inline.class).reverse(Range.create(4, 2), values, new int[2], 10, new byte[] {-1});
        assertArrayEquals(new int[] {19, 9, 39, 29}, values);
    }

    @Test
    void parametersAreChecked() {
        assertEquals("Squarer.square passes float[] for global double* in; use double[]",
                assertThrows(IllegalArgumentException.class,
                        () -> DEVICE.bind(Squarer.class, SQUARE.replace("float", "double"))).getMessage());
    }
}
