package dev.bytelift.internal.source;

import dev.bytelift.Device;
import dev.bytelift.Range;
import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.launch.LaunchOptions;
import dev.bytelift.internal.launch.LaunchOptions.BadGroup;
import dev.bytelift.internal.launch.Refusal;
import dev.bytelift.internal.launch.SourceKernel;
import dev.bytelift.internal.launch.SourceKernel.Declaration;
import dev.bytelift.internal.launch.SourceKernel.Parameter;
import dev.bytelift.internal.launch.SourceKernel.Space;
import dev.bytelift.internal.launch.SourceKernel.Use;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** A method that has been checked against the kernel that it calls on one device. Any thread may use it. */
public final class BoundKernel {
    private final Method method;
    private final Device device;
    private final String source;
    private final Declaration declaration;
    private final List<Class<?>> types;
    private final IntPredicate isOnlyRead;
    /** By the way in which parameters share arrays. */
    private final Map<List<Use>, SourceKernel> kernels = new ConcurrentHashMap<>();

    /**
     * Throws an {@link IllegalArgumentException} unless the method's parameters after the first suit the kernel's.
     *
     * @param isOnlyRead by the kernel's parameter: whether its array need not come back, even if it is not const
     */
    public BoundKernel(Method method, SourceProgram program, Device device, IntPredicate isOnlyRead) {
        this.method = method;
        this.device = device;
        this.isOnlyRead = isOnlyRead;
        source = program.source();
        declaration = program.kernelFor(method, device);
        types = List.of(method.getParameterTypes()).subList(1, method.getParameterCount());
        List<Parameter> parameters = declaration.parameters();
        if (types.size() != parameters.size()) {
            throw new IllegalArgumentException(Proxies.nameOf(method) + " has " + types.size()
                    + " parameters after the range, but the kernel has " + parameters.size() + ": "
                    + String.join(", ", parameters.stream().map(ParameterTypes::textOf).toList()));
        }
        for (int index = 0; index < types.size(); index++) {
            if (!ParameterTypes.accepts(parameters.get(index), types.get(index))) {
                throw new IllegalArgumentException(Proxies.nameOf(method) + " passes "
                        + types.get(index).getSimpleName() + " for " + ParameterTypes.textOf(parameters.get(index))
                        + "; " + ParameterTypes.adviceFor(parameters.get(index)));
            }
        }
    }

    /**
     * Runs the kernel and waits for it. The first of the method's arguments is not looked at.
     *
     * @param isGroupDefault whether the range's group size may be replaced
     */
    public void run(Engine engine, Range range, boolean isGroupDefault, Object[] arguments) {
        try {
            BadGroup badGroup = isGroupDefault && !requiresGroup() ? BadGroup.REPLACE : BadGroup.THROW;
            LaunchOptions call = call(arguments, badGroup);
            engine.executeOn(device, this, declaration.name(), grouped(range, isGroupDefault), 1, call);
        } catch (Refusal refusal) {
            throw Throwables.rethrow(refusal.asFailure());
        }
    }

    /** Like {@link #run}. Bad arguments are thrown at once. */
    public CompletableFuture<Void> start(Range range, Object[] arguments) {
        try {
            LaunchOptions call = call(arguments, BadGroup.THROW);
            return new Engine(Engine.Owner.FOREIGN).executeAsyncOn(device, this, declaration.name(),
                    grouped(range, false), 1, call);
        } catch (Refusal refusal) {
            return CompletableFuture.failedFuture(refusal.asFailure());
        }
    }

    private boolean requiresGroup() {
        return declaration.requiredGroup()[0] != 0;
    }

    private Range grouped(Range range, boolean isGroupDefault) {
        if (!requiresGroup()) {
            return range;
        }
        List<Integer> required = Arrays.stream(declaration.requiredGroup()).boxed().toList();
        List<Integer> given = List.of(range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2));
        if (!isGroupDefault && given.get(0) != 0 && !given.equals(required)) {
            throw new IllegalArgumentException(
                    "the kernel " + declaration.name() + " requires groups of " + required + ", not " + given);
        }
        return Range.create3D(range.getGlobalSize(0), range.getGlobalSize(1), range.getGlobalSize(2), required.get(0),
                required.get(1), required.get(2));
    }

    private LaunchOptions call(Object[] arguments, BadGroup badGroup) {
        long[] inputs = new long[types.size()];
        int inputCount = 0;
        List<Object> buffers = new ArrayList<>();
        List<Use> uses = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            Parameter parameter = declaration.parameters().get(index);
            Space space = parameter.space();
            Object value = Objects.requireNonNull(arguments[index + 1], parameter.name());
            Class<?> type = ParameterTypes.primitiveOf(types.get(index));
            if (space == Space.PRIVATE) {
                uses.add(new Use(space, type, inputCount, 0, false));
                inputs[inputCount++] = ParameterTypes.bitsOf(value);
            } else if (space == Space.LOCAL) {
                uses.add(new Use(space, type, inputCount, buffers.size(), false));
                inputs[inputCount++] = ParameterTypes.lengthOf(value);
                buffers.add(null);
            } else {
                boolean mayWrite = space == Space.GLOBAL && !parameter.isConst() && !isOnlyRead.test(index);
                requireUsable(parameter, value, type, mayWrite);
                uses.add(new Use(space, type, 0, positionOf(value, buffers), mayWrite));
            }
        }
        return kernels.computeIfAbsent(uses, key -> new SourceKernel(declaration.name(), source, key))
                .with(Arrays.copyOf(inputs, inputCount), buffers.toArray(), badGroup);
    }

    /** By identity, because buffers are equal when their contents are. */
    private static int positionOf(Object array, List<Object> buffers) {
        for (int position = 0; position < buffers.size(); position++) {
            if (buffers.get(position) == array) {
                return position;
            }
        }
        buffers.add(array);
        return buffers.size() - 1;
    }

    private void requireUsable(Parameter parameter, Object value, Class<?> element, boolean mayWrite) {
        long bytes = (long) ParameterTypes.lengthOf(value) * ParameterTypes.bytesOf(element);
        String fault = null;
        if (parameter.space() == Space.CONSTANT && bytes > device.getMaxConstantBufferSize()) {
            fault = bytes + " bytes, above the device's limit of " + device.getMaxConstantBufferSize() + ",";
        } else if (value instanceof Buffer buffer && !buffer.isDirect()) {
            fault = "a buffer that is not direct";
        } else if (value instanceof Buffer buffer && ParameterTypes.orderOf(buffer) != ByteOrder.nativeOrder()) {
            fault = "a buffer that is not in native byte order";
        } else if (value instanceof Buffer buffer && mayWrite && buffer.isReadOnly()) {
            fault = "a read-only buffer";
        }
        if (fault != null) {
            throw new IllegalArgumentException(
                    Proxies.nameOf(method) + " was given " + fault + " for " + ParameterTypes.textOf(parameter));
        }
    }
}
