package com.aparapi.device;

import com.aparapi.ProfileInfo;
import com.aparapi.opencl.OpenCL;
import dev.bytelift.Profile;
import dev.bytelift.Range;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.source.BoundKernel;
import dev.bytelift.internal.source.Proxies;
import dev.bytelift.internal.source.SourceProgram;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** What an object from {@link OpenCLDevice#bind} does. Arrays travel with every call, as in Aparapi. */
final class BoundKernels {
    private final dev.bytelift.Device device;
    private final SourceProgram program;
    private volatile List<ProfileInfo> lastSteps = List.of();
    private volatile boolean isDisposed;

    private BoundKernels(dev.bytelift.Device device, String source) {
        this.device = device;
        program = new SourceProgram(source);
        program.kernelsOn(device);
    }

    static <T> T bind(Class<T> kernels, String source, dev.bytelift.Device device) {
        BoundKernels bound = new BoundKernels(device, source);
        return Proxies.implement(kernels, bound::actionOf);
    }

    private Proxies.Action actionOf(Method method) {
        if (!AnnotatedSource.isKernel(method)) {
            return (proxy, arguments) -> {
                isDisposed |= method.getName().equals("dispose");
                return method.getName().equals("getProfileInfo") ? lastSteps : proxy;
            };
        }
        if (method.getParameterCount() == 0 || method.getParameterTypes()[0] != com.aparapi.Range.class) {
            throw new IllegalArgumentException(Proxies.nameOf(method) + " must take a Range first");
        }
        BoundKernel kernel = new BoundKernel(method, program, device,
                index -> method.getParameters()[index + 1].isAnnotationPresent(OpenCL.GlobalReadOnly.class));
        return (proxy, arguments) -> {
            if (isDisposed) {
                throw new IllegalStateException(Proxies.nameOf(method) + " was called after dispose()");
            }
            com.aparapi.Range range = (com.aparapi.Range) Objects.requireNonNull(arguments[0], "range");
            Engine engine = new Engine(Engine.Owner.FOREIGN);
            kernel.run(engine, engineRange(range), range.isLocalIsDerived(), arguments);
            lastSteps = steps(method.getName(), engine.lastReport());
            return proxy;
        };
    }

    private static Range engineRange(com.aparapi.Range range) {
        int[] global = IntStream.range(0, 3).map(range::getGlobalSize).toArray();
        int[] local = IntStream.range(0, 3).map(range::getLocalSize).toArray();
        return switch (range.getDims()) {
            case 1 -> Range.create(global[0], local[0]);
            case 2 -> Range.create2D(global[0], global[1], local[0], local[1]);
            default -> Range.create3D(global[0], global[1], global[2], local[0], local[1], local[2]);
        };
    }

    private static List<ProfileInfo> steps(String name, Profile launch) {
        long end = System.nanoTime();
        long download = end - launch.downloadNanos();
        long run = download - launch.kernelNanos();
        return List.of(step("upload", ProfileInfo.TYPE.W, run - launch.uploadNanos(), run),
                step(name, ProfileInfo.TYPE.X, run, download), step("download", ProfileInfo.TYPE.R, download, end));
    }

    private static ProfileInfo step(String label, ProfileInfo.TYPE type, long start, long end) {
        return new ProfileInfo(label, type.ordinal(), start, end, start, start);
    }
}
