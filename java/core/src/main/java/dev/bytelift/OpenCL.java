package dev.bytelift;

import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.launch.Fallback;
import dev.bytelift.internal.source.BoundKernel;
import dev.bytelift.internal.source.Proxies;
import dev.bytelift.internal.source.SourceProgram;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Binds hand-written OpenCL C to a Java interface.
 *
 * <pre>{@code
 * interface Blas {
 *     void saxpy(Range range, float a, float[] x, float[] y);
 * }
 *
 * Blas blas = OpenCL.bind(Blas.class, """
 *     kernel void saxpy(float a, global const float* x, global float* y) {
 *         y[get_global_id(0)] += a * x[get_global_id(0)];
 *     }""");
 * blas.saxpy(Range.create(n), 2, x, y);
 * }</pre>
 *
 * <p>Each abstract method launches the kernel of its name. Its first parameter is the {@link Range}, or an int for the
 * number of work items, and the others are the kernel's. A pointer takes a primitive array or a direct NIO buffer; for
 * a local pointer, only the length counts. A method that returns {@code CompletableFuture<Void>} is asynchronous, and
 * may add {@code Async} to the name. Any other returns nothing, or the interface.
 *
 * <p>Arrays move as for a {@link Kernel} in implicit mode, but whole, and those behind const pointers do not come back.
 * A {@link DeviceScope} shares them with other kernels on the device. Nothing checks the source's indices or divisors.
 */
public final class OpenCL {
    private OpenCL() {
    }

    /** Like {@link #bind(Class, String, Device)}, for the default device. */
    public static <T> T bind(Class<T> kernels, String source) {
        return bind(kernels, source, Fallback.defaultDevice());
    }

    /**
     * Builds the source and checks each method against its kernel.
     *
     * @param <T> the interface
     * @param kernels the interface
     * @param source OpenCL C 1.2
     * @param device where the kernels run, unless a range names another device
     * @return an object that any number of threads may use
     * @throws IllegalArgumentException if a method has no kernel, or a parameter does not suit the kernel's
     * @throws DeviceException with the driver's log if the source does not build, or if the device is the JVM
     */
    public static <T> T bind(Class<T> kernels, String source, Device device) {
        SourceProgram program = new SourceProgram(source);
        program.kernelsOn(Objects.requireNonNull(device, "device"));
        return Proxies.implement(kernels, method -> actionOf(kernels, method, program, device));
    }

    private static Proxies.Action actionOf(Class<?> kernels, Method method, SourceProgram program, Device usual) {
        Class<?> first = method.getParameterCount() == 0 ? null : method.getParameterTypes()[0];
        if (first != Range.class && first != int.class) {
            throw new IllegalArgumentException(
                    Proxies.nameOf(method) + " must take a Range, or the number of work items, first");
        }
        Class<?> result = method.getReturnType();
        if (result != void.class && result != CompletableFuture.class && !result.isAssignableFrom(kernels)) {
            throw new IllegalArgumentException(Proxies.nameOf(method) + " must return void, CompletableFuture<Void> or "
                    + kernels.getSimpleName() + ", not " + result.getSimpleName());
        }
        Function<Device, BoundKernel> check = device -> new BoundKernel(method, program, device, parameter -> false);
        Map<Device, BoundKernel> byDevice = new ConcurrentHashMap<>(Map.of(usual, check.apply(usual)));
        return (proxy, arguments) -> {
            Range range = arguments[0] instanceof Integer size
                    ? Range.create(size) : (Range) Objects.requireNonNull(arguments[0], "range");
            BoundKernel kernel = byDevice.computeIfAbsent(Objects.requireNonNullElse(range.getDevice(), usual), check);
            if (result == CompletableFuture.class) {
                return kernel.start(range, arguments);
            }
            kernel.run(new Engine(Engine.Owner.FOREIGN), range, false, arguments);
            return proxy;
        };
    }
}
