package dev.bytelift.bench.opencl;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.function.Function;

/** The few functions of OpenCL 1.2 that the floors call, on a 64-bit system. */
final class Driver {
    static final long DEVICE_TYPE_ALL = 0xffffffffL;
    static final int DEVICE_NAME = 0x102b;
    static final int PROGRAM_BUILD_LOG = 0x1183;
    static final long MEM_READ_WRITE = 1;
    static final long MEM_USE_HOST_PTR = 1 << 3;
    static final long MEM_ALLOC_HOST_PTR = 1 << 4;
    static final long MAP_READ_WRITE = 3;

    static {
        Native.register(Driver.class, "libOpenCL.so.1");
    }

    private Driver() {
    }

    static void check(int status) {
        if (status != 0) {
            throw new IllegalStateException("OpenCL error " + status);
        }
    }

    /** Calls a function that reports its status through its last argument. */
    static Pointer create(Function<int[], Pointer> call) {
        int[] status = new int[1];
        Pointer made = call.apply(status);
        check(status[0]);
        return made;
    }

    static native int clGetPlatformIDs(int room, long[] platforms, int[] count);

    static native int clGetDeviceIDs(long platform, long type, int room, long[] devices, int[] count);

    static native int clGetDeviceInfo(long device, int what, long room, byte[] value, long[] size);

    static native Pointer clCreateContext(Pointer properties, int count, long[] devices, Pointer callback, Pointer data,
            int[] status);

    static native Pointer clCreateCommandQueue(Pointer context, long device, long properties, int[] status);

    static native Pointer clCreateProgramWithSource(Pointer context, int count, Pointer texts, long[] lengths,
            int[] status);

    static native int clBuildProgram(Pointer program, int count, long[] devices, String options, Pointer callback,
            Pointer data);

    static native int clGetProgramBuildInfo(Pointer program, long device, int what, long room, byte[] value,
            long[] size);

    static native Pointer clCreateKernel(Pointer program, String name, int[] status);

    static native int clSetKernelArg(Pointer kernel, int index, long size, long[] value);

    static native Pointer clCreateBuffer(Pointer context, long flags, long size, Pointer host, int[] status);

    static native Pointer clEnqueueMapBuffer(Pointer queue, Pointer buffer, int blocking, long flags, long offset,
            long size, int waits, long[] events, long[] event, int[] status);

    static native int clEnqueueUnmapMemObject(Pointer queue, Pointer buffer, Pointer host, int waits, long[] events,
            long[] event);

    static native int clEnqueueWriteBuffer(Pointer queue, Pointer buffer, int blocking, long offset, long size,
            Pointer host, int waits, long[] events, long[] event);

    static native int clEnqueueReadBuffer(Pointer queue, Pointer buffer, int blocking, long offset, long size,
            Pointer host, int waits, long[] events, long[] event);

    static native int clEnqueueFillBuffer(Pointer queue, Pointer buffer, int[] pattern, long patternSize, long offset,
            long size, int waits, long[] events, long[] event);

    static native int clEnqueueNDRangeKernel(Pointer queue, Pointer kernel, int dimensions, long[] offset,
            long[] global, long[] local, int waits, long[] events, long[] event);

    static native int clEnqueueMarkerWithWaitList(Pointer queue, int waits, long[] events, long[] event);

    static native int clFlush(Pointer queue);

    static native int clFinish(Pointer queue);

    static native int clReleaseEvent(long event);

    static native int clReleaseMemObject(Pointer buffer);
}
