package dev.bytelift.tests.algorithms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.bytelift.Half;
import dev.bytelift.Matrices;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each asynchronous algorithm does what its blocking twin does. Both choose the algorithm before the device, so JVM
 * threads will do; {@link LaunchesTest} covers asynchronous calls on a device.
 */
class AsyncFormsTest {
    private static final String ASYNC = "Async";
    private static final Shape USUAL_SHAPE = new Shape(List.of(6, 6, 6), List.of(7, 5));
    private static final Map<String, Shape> SHAPES = Map.of(
            "multiply", new Shape(List.of(8, 12, 6), List.of(2, 3, 4)),
            "multiplyVector", new Shape(List.of(6, 3, 2), List.of(2, 3)),
            "transpose", new Shape(List.of(6, 6), List.of(2, 3)));
    private static final List<Object> LAMBDAS = List.of(
            (IntUnaryOperator) i -> i % 4,
            (IntToLongFunction) i -> i,
            (Parallel.IntToFloatFunction) i -> i,
            (IntToDoubleFunction) i -> i,
            (IntBinaryOperator) Integer::sum,
            (LongBinaryOperator) Long::sum,
            (Parallel.FloatBinaryOperator) (a, b) -> a - b,
            (DoubleBinaryOperator) (a, b) -> a - b,
            (Parallel.FloatUnaryOperator) a -> -a,
            (DoubleUnaryOperator) a -> -a,
            (IntPredicate) a -> a > 2,
            (LongPredicate) a -> a > 2,
            (Parallel.FloatPredicate) a -> a > 2,
            (DoublePredicate) a -> a > 2);

    /** The lengths of a method's arrays and the values of its numbers, each in order. */
    private record Shape(List<Integer> lengths, List<Integer> numbers) {
    }

    static Stream<Method> asynchronousMethods() {
        return Stream.of(Parallel.class, Matrices.class, Half.class, Philox.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .filter(method -> method.getName().endsWith(ASYNC) && !method.getName().startsWith("forEach"));
    }

    private static Object arrayOf(Class<?> element, int length, int position) {
        Object array = Array.newInstance(element, length);
        for (int index = 0; index < length; index++) {
            Array.setShort(array, index, (short) ((3 * index + position + 4) % 7));
        }
        return array;
    }

    private static Object[] argumentsFor(Method method, Shape shape) {
        Iterator<Integer> lengths = shape.lengths().iterator();
        Iterator<Integer> numbers = shape.numbers().iterator();
        List<Object> arguments = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            if (type.isArray() || type == Object.class) {
                arguments.add(arrayOf(type.isArray() ? type.componentType() : long.class, lengths.next(),
                        arguments.size()));
            } else if (type.isPrimitive()) {
                arguments.add(numbers.next());
            } else {
                arguments.add(LAMBDAS.stream().filter(type::isInstance).findFirst().orElseThrow());
            }
        }
        return arguments.toArray();
    }

    /** The result, and the arguments as the call left them. */
    private static Object[] outcomeOf(Method method, Shape shape) {
        Object[] arguments = argumentsFor(method, shape);
        Object receiver = Modifier.isStatic(method.getModifiers()) ? null : new Philox(1);
        Object result = assertDoesNotThrow(() -> method.invoke(receiver, arguments));
        return new Object[] {result instanceof CompletableFuture<?> future ? future.join() : result, arguments};
    }

    @ParameterizedTest
    @MethodSource("asynchronousMethods")
    void agreesWithItsBlockingTwin(Method asynchronous) throws NoSuchMethodException {
        String name = asynchronous.getName().replace(ASYNC, "");
        Method blocking = asynchronous.getDeclaringClass().getMethod(name, asynchronous.getParameterTypes());
        Shape shape = SHAPES.getOrDefault(name, USUAL_SHAPE);
        Form.JVM.run(() -> assertArrayEquals(outcomeOf(blocking, shape), outcomeOf(asynchronous, shape)));
    }
}
