package dev.bytelift.bench.opencl;

import com.sun.jna.Pointer;
import java.util.List;

/** A kernel with its arguments and its range. */
public final class Launch {
    private final Rig rig;
    private final Pointer kernel;
    private final long[] global;
    private final long[] local;

    Launch(Rig rig, Pointer kernel, long[] global, long[] local) {
        this.rig = rig;
        this.kernel = kernel;
        this.global = global;
        this.local = local;
    }

    public void enqueue() {
        Driver.check(Driver.clEnqueueNDRangeKernel(rig.queue, kernel, global.length, null, global, local, 0, null,
                null));
    }

    public void runAndWait() {
        enqueue();
        rig.finish();
    }

    /**
     * Cuts the last dimension, and each of these arrays, into equal slices, so that one slice computes while the next
     * goes up and the one before comes down.
     *
     * @param ahead how many slices past its own a slice reads
     */
    public void runInSlices(int slices, int ahead, List<SharedArray> inputs, List<SharedArray> outputs) {
        if (!rig.isGpu()) {
            runAndWait();
            return;
        }
        int last = global.length - 1;
        long[] size = global.clone();
        size[last] /= slices;
        long[] offset = new long[global.length];
        int sent = 0;
        for (int slice = 0; slice < slices; slice++) {
            for (; sent < Math.min(slice + 1 + ahead, slices); sent++) {
                for (SharedArray input : inputs) {
                    input.uploadSlice(rig.uploadQueue, sent, slices);
                }
            }
            long[] arrived = new long[1];
            Driver.check(Driver.clEnqueueMarkerWithWaitList(rig.uploadQueue, 0, null, arrived));
            Driver.check(Driver.clFlush(rig.uploadQueue));
            offset[last] = slice * size[last];
            long[] computed = new long[1];
            Driver.check(Driver.clEnqueueNDRangeKernel(rig.queue, kernel, size.length, offset, size, local, 1, arrived,
                    computed));
            Driver.check(Driver.clFlush(rig.queue));
            for (SharedArray output : outputs) {
                output.downloadSlice(rig.downloadQueue, slice, slices, computed);
            }
            Driver.check(Driver.clFlush(rig.downloadQueue));
            Driver.check(Driver.clReleaseEvent(arrived[0]));
            Driver.check(Driver.clReleaseEvent(computed[0]));
        }
        Driver.check(Driver.clFinish(rig.downloadQueue));
    }
}
