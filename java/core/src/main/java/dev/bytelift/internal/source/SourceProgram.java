package dev.bytelift.internal.source;

import dev.bytelift.Device;
import dev.bytelift.DeviceException;
import dev.bytelift.internal.launch.SourceKernel;
import dev.bytelift.internal.launch.SourceKernel.Declaration;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Hand-written OpenCL C. It is built for each device when that is first needed. */
public final class SourceProgram {
    private static final String ASYNC = "Async";

    private final String source;
    private final Map<Device, List<Declaration>> kernels = new ConcurrentHashMap<>();

    public SourceProgram(String source) {
        this.source = Objects.requireNonNull(source, "source");
    }

    String source() {
        return source;
    }

    /** Builds the source unless that has been done. Throws a {@link DeviceException} if it cannot be. */
    public List<Declaration> kernelsOn(Device device) {
        if (device == Device.jvm()) {
            throw new DeviceException("hand-written OpenCL needs an OpenCL device, and cannot run on JVM threads");
        }
        return kernels.computeIfAbsent(device, unused -> SourceKernel.declaredIn(source, device));
    }

    /** The kernel of the method's name, or else of that name without "Async". */
    Declaration kernelFor(Method method, Device device) {
        String name = method.getName();
        String plain = name.endsWith(ASYNC) ? name.substring(0, name.length() - ASYNC.length()) : name;
        List<Declaration> declared = kernelsOn(device);
        return Stream.of(name, plain).flatMap(wanted -> declared.stream().filter(each -> each.name().equals(wanted)))
                .findFirst().orElseThrow(() -> new IllegalArgumentException(Proxies.nameOf(method)
                        + " has no kernel; the source has " + declared.stream().map(Declaration::name).toList()));
    }
}
