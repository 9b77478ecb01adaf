package dev.bytelift.bench.opencl;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;

/**
 * A Java array as a C program would hold it: in page-locked host memory and in a GPU's buffer, or in aligned memory
 * that a CPU device works on in place.
 */
public final class SharedArray {
    private static final int PAGE = 4096;

    final Pointer buffer;
    private final Rig rig;
    private final Object array;
    private final long bytes;
    private final Pointer host;
    /** The buffer behind the page-locked memory; null on a CPU device. */
    private final Pointer locked;

    SharedArray(Rig rig, Object array, int unit) {
        this.rig = rig;
        this.array = array;
        long length = array instanceof float[][] rows ? (long) rows.length * rows[0].length
                : array instanceof float[] floats ? floats.length : ((int[]) array).length;
        bytes = (length + unit - 1) / unit * unit * Float.BYTES;
        if (rig.isGpu()) {
            locked = createBuffer(Driver.MEM_ALLOC_HOST_PTR, null);
            host = Driver.create(status -> Driver.clEnqueueMapBuffer(rig.queue, locked, 1, Driver.MAP_READ_WRITE, 0,
                    bytes, 0, null, null, status));
            buffer = createBuffer(Driver.MEM_READ_WRITE, null);
        } else {
            locked = null;
            host = new Memory(bytes + PAGE).align(PAGE);
            buffer = createBuffer(Driver.MEM_USE_HOST_PTR, host);
        }
        host.setMemory(length * Float.BYTES, bytes - length * Float.BYTES, (byte) 0);
        readJavaArray();
    }

    public boolean holds(Object other) {
        return array == other;
    }

    /** Copies the Java array to the host memory. */
    public void readJavaArray() {
        if (array instanceof float[][] rows) {
            for (int row = 0; row < rows.length; row++) {
                host.write((long) row * rows[0].length * Float.BYTES, rows[row], 0, rows[0].length);
            }
        } else if (array instanceof float[] floats) {
            host.write(0, floats, 0, floats.length);
        } else if (array instanceof int[] ints) {
            host.write(0, ints, 0, ints.length);
        }
    }

    /** Copies the host memory to the Java array. */
    public void writeJavaArray() {
        if (array instanceof float[][] rows) {
            for (int row = 0; row < rows.length; row++) {
                host.read((long) row * rows[0].length * Float.BYTES, rows[row], 0, rows[0].length);
            }
        } else if (array instanceof float[] floats) {
            host.read(0, floats, 0, floats.length);
        } else if (array instanceof int[] ints) {
            host.read(0, ints, 0, ints.length);
        }
    }

    /** Fills a GPU's copy with NaN, so that nothing passes on what an earlier run left there. */
    public void spoilDeviceCopy() {
        if (rig.isGpu()) {
            Driver.check(Driver.clEnqueueFillBuffer(rig.queue, buffer, new int[] {-1}, Integer.BYTES, 0, bytes, 0, null,
                    null));
            rig.finish();
        }
    }

    /** Queues the copy in front of the kernels that follow. */
    public SharedArray upload() {
        uploadSlice(rig.queue, 0, 1);
        return this;
    }

    /** Queues the copy behind the kernels so far. */
    public void download() {
        downloadSlice(rig.queue, 0, 1, null);
    }

    void uploadSlice(Pointer queue, int slice, int slices) {
        long size = bytes / slices;
        if (rig.isGpu()) {
            Driver.check(Driver.clEnqueueWriteBuffer(queue, buffer, 0, slice * size, size, host.share(slice * size), 0,
                    null, null));
        }
    }

    void downloadSlice(Pointer queue, int slice, int slices, long[] after) {
        long size = bytes / slices;
        if (rig.isGpu()) {
            Driver.check(Driver.clEnqueueReadBuffer(queue, buffer, 0, slice * size, size, host.share(slice * size),
                    after == null ? 0 : after.length, after, null));
        }
    }

    void release() {
        if (locked != null) {
            Driver.check(Driver.clEnqueueUnmapMemObject(rig.queue, locked, host, 0, null, null));
            rig.finish();
            Driver.check(Driver.clReleaseMemObject(locked));
        }
        Driver.check(Driver.clReleaseMemObject(buffer));
    }

    private Pointer createBuffer(long flags, Pointer memory) {
        return Driver.create(status -> Driver.clCreateBuffer(rig.context, flags, bytes, memory, status));
    }
}
