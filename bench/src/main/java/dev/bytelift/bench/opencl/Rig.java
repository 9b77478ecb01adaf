package dev.bytelift.bench.opencl;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.StringArray;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** One device, driven through OpenCL with nothing of Bytelift's in between. */
public final class Rig {
    private static final int MOST_DEVICES = 32;
    private static final int LONGEST_TEXT = 1 << 16;

    final Pointer context;
    final Pointer queue;
    final Pointer uploadQueue;
    final Pointer downloadQueue;
    private final long device;
    private final String options;
    private final boolean gpu;
    private final List<SharedArray> arrays = new ArrayList<>();

    /**
     * Opens a device.
     *
     * @param gpu whether to use the kernels written for a GPU, and copies, or those for a CPU, working in place
     * @param exact whether kernels must round as Java does
     */
    public Rig(String deviceName, boolean gpu, boolean exact) {
        this.gpu = gpu;
        device = find(deviceName);
        context = Driver.create(status -> Driver.clCreateContext(null, 1, new long[] {device}, null, null, status));
        queue = createQueue();
        uploadQueue = createQueue();
        downloadQueue = createQueue();
        options = "-w " + (exact ? "-cl-fp32-correctly-rounded-divide-sqrt -DEXACT" : "-cl-fast-relaxed-math")
                + (gpu ? " -DGPU" : "") + (deviceName.contains("NVIDIA") ? " -DNVIDIA" : "") + " -DLANES=" + lanes();
    }

    public boolean isGpu() {
        return gpu;
    }

    /** The floats in one of the kernels' vectors. */
    public int lanes() {
        return gpu ? 4 : 8;
    }

    /** Builds a file beside this class. Each constant is {@code NAME=value}. */
    public Program build(String file, String... constants) {
        StringArray texts = new StringArray(new String[] {read("common.cl"), read(file)});
        Pointer program = Driver.create(status -> Driver.clCreateProgramWithSource(context, 2, texts, null, status));
        StringBuilder all = new StringBuilder(options);
        for (String constant : constants) {
            all.append(" -D").append(constant);
        }
        if (Driver.clBuildProgram(program, 1, new long[] {device}, all.toString(), null, null) != 0) {
            byte[] log = new byte[LONGEST_TEXT];
            Driver.clGetProgramBuildInfo(program, device, Driver.PROGRAM_BUILD_LOG, log.length, log, null);
            throw new IllegalStateException(file + " does not build: " + Native.toString(log));
        }
        return new Program(this, program);
    }

    /** Takes an {@code int[]}, a {@code float[]} or a rectangular {@code float[][]}. */
    public SharedArray share(Object array) {
        return share(array, 1);
    }

    /** Pads the copies to a multiple of {@code unit} elements. */
    public SharedArray share(Object array, int unit) {
        SharedArray shared = new SharedArray(this, array, unit);
        arrays.add(shared);
        return shared;
    }

    /** Every array that has been shared. */
    public List<SharedArray> arrays() {
        return List.copyOf(arrays);
    }

    public void finish() {
        Driver.check(Driver.clFinish(queue));
    }

    public void releaseArrays() {
        arrays.forEach(SharedArray::release);
        arrays.clear();
    }

    private Pointer createQueue() {
        return Driver.create(status -> Driver.clCreateCommandQueue(context, device, 0, status));
    }

    private static long find(String name) {
        long[] platforms = new long[MOST_DEVICES];
        int[] platformCount = new int[1];
        Driver.check(Driver.clGetPlatformIDs(platforms.length, platforms, platformCount));
        for (int platform = 0; platform < platformCount[0]; platform++) {
            long[] devices = new long[MOST_DEVICES];
            int[] count = new int[1];
            Driver.clGetDeviceIDs(platforms[platform], Driver.DEVICE_TYPE_ALL, devices.length, devices, count);
            for (int index = 0; index < count[0]; index++) {
                byte[] text = new byte[LONGEST_TEXT];
                Driver.check(Driver.clGetDeviceInfo(devices[index], Driver.DEVICE_NAME, text.length, text, null));
                if (Native.toString(text).strip().equals(name)) {
                    return devices[index];
                }
            }
        }
        throw new IllegalStateException("no device is called " + name);
    }

    private static String read(String file) {
        try (InputStream source = Rig.class.getResourceAsStream(file)) {
            return new String(source.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
