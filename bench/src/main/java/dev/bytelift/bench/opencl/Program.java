package dev.bytelift.bench.opencl;

import com.sun.jna.Pointer;

/** A built file of OpenCL C. */
public final class Program {
    private final Rig rig;
    private final Pointer handle;

    Program(Rig rig, Pointer handle) {
        this.rig = rig;
        this.handle = handle;
    }

    /** A kernel over a line, in groups of {@code group} items. */
    public Launch line(String name, long items, long group, SharedArray... arguments) {
        return new Launch(rig, kernel(name, arguments), new long[] {items}, new long[] {group});
    }

    /** A kernel over a rectangle. */
    public Launch sheet(String name, long width, long height, long groupWidth, long groupHeight,
            SharedArray... arguments) {
        return new Launch(rig, kernel(name, arguments), new long[] {width, height},
                new long[] {groupWidth, groupHeight});
    }

    private Pointer kernel(String name, SharedArray[] arguments) {
        Pointer kernel = Driver.create(status -> Driver.clCreateKernel(handle, name, status));
        for (int index = 0; index < arguments.length; index++) {
            long[] buffer = {Pointer.nativeValue(arguments[index].buffer)};
            Driver.check(Driver.clSetKernelArg(kernel, index, Long.BYTES, buffer));
        }
        return kernel;
    }
}
