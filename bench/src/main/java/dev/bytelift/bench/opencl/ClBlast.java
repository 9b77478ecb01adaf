package dev.bytelift.bench.opencl;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.bytelift.bench.Stopwatch;
import java.util.Map;
import java.util.Random;

/** The matrix product of the system's CLBlast, with the tuning that it ships with. */
public final class ClBlast {
    /** The part of CLBlast's C interface that is used. */
    public interface Routines extends Library {
        int sgemm(int layout, int transposeA, int transposeB, long m, long n, long k, float alpha, Pointer a,
                long offsetA, long strideA, Pointer b, long offsetB, long strideB, float beta, Pointer c, long offsetC,
                long strideC, long[] queue, long[] event);
    }

    private static final int ROW_MAJOR = 101;
    private static final int NOT_TRANSPOSED = 111;

    private final Rig rig;
    private final Routines routines;

    /** Throws IllegalStateException if the library is not installed. */
    public ClBlast(Rig rig) {
        this.rig = rig;
        try {
            FunctionMapper names = (library, method) -> "CLBlastSgemm";
            routines = Native.load("libclblast.so.1", Routines.class, Map.of(Library.OPTION_FUNCTION_MAPPER, names));
        } catch (UnsatisfiedLinkError e) {
            throw new IllegalStateException("CLBlast is not installed (libclblast1 on Debian and Ubuntu)", e);
        }
    }

    /** Queues {@code c = a b} for matrices of {@code n} by {@code n}. */
    public void multiply(SharedArray a, SharedArray b, SharedArray c, int n) {
        Driver.check(routines.sgemm(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, a.buffer, 0, n, b.buffer, 0,
                n, 0, c.buffer, 0, n, new long[] {Pointer.nativeValue(rig.queue)}, null));
    }

    /** The median time of a product of matrices that are on the device already. Its diagonal is checked. */
    public static double sgemmMillis(String deviceName, int n) {
        Rig rig = new Rig(deviceName, true, false);
        ClBlast library = new ClBlast(rig);
        Random random = new Random(1);
        float[] values = new float[n * n];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat();
        }
        float[] product = new float[n * n];
        SharedArray a = rig.share(values).upload();
        SharedArray b = rig.share(values).upload();
        SharedArray c = rig.share(product).upload();
        double millis = new Stopwatch(0.3).measure(() -> {
            library.multiply(a, b, c, n);
            rig.finish();
        });
        c.download();
        rig.finish();
        c.writeJavaArray();
        rig.releaseArrays();
        for (int i = 0; i < n; i += n / 64 + 1) {
            double expected = 0;
            for (int k = 0; k < n; k++) {
                expected += values[i * n + k] * values[k * n + i];
            }
            if (!(Math.abs(product[i * n + i] - expected) <= 1e-3 * expected)) {
                throw new IllegalStateException("CLBlast gave " + product[i * n + i] + ", not " + expected);
            }
        }
        return millis;
    }
}
