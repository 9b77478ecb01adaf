package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.bytelift.Parallel;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.io.Serializable;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Lambdas and method references, made in the kernel or held by it. */
class LambdasTest {
    private interface Field extends Serializable {
        float at(float x, long seed);
    }

    private static final class Box {
        int value;

        Box(int value) {
            this.value = value;
        }

        int plus(int other) {
            return value + other;
        }
    }

    private static int fold(int count, int start, IntBinaryOperator step) {
        for (int k = 0; k < count; k++) {
            start = step.applyAsInt(start, k);
        }
        return start;
    }

    private static IntUnaryOperator scaler(int factor) {
        return x -> x * factor;
    }

    private static long widen(long x) {
        return x << 33;
    }

    @Test
    void madeInTheKernel() {
        Twins.agree(20, () -> new Probe() {
            final int[] data = sample(20);

            int lookUp(int at) {
                return data[at % 20];
            }

            @Override
            protected void item(int i) {
                long wide = (long) i << 34;
                Box box = new Box(i);
                int[] total = {0};
                out(fold(i, 1, (a, k) -> a * 3 + data[k] + (int) (wide >> 33)));
                out(fold(i, 5, Math::max));
                out(fold(i, 0, Integer::sum));
                out(fold(3, 0, (a, k) -> fold(k + i, a, (b, j) -> b + j * k)));
                IntConsumer add = x -> total[0] += box.value++ * x;
                add.accept(2);
                add.andThen(add).accept(3);
                out(total[0]);
                out(box.value);
                IntUnaryOperator chosen = i % 3 == 0 ? scaler(i) : i % 3 == 1 ? this::lookUp : box::plus;
                out(chosen.applyAsInt(7));
                out(chosen.andThen(scaler(2)).compose(x -> x + 1).applyAsInt(i));
                // Each of these adapts its arguments or its result.
                Function<Integer, Box> make = Box::new;
                BiFunction<Box, Integer, Integer> unbound = Box::plus;
                IntToLongFunction widening = LambdasTest::widen;
                IntToDoubleFunction root = Math::sqrt;
                Function<Integer, Function<Float, Float>> curried = a -> b -> a * b;
                Supplier<int[]> fresh = () -> new int[] {i, 1};
                Field field = (x, seed) -> x * seed + wide;
                out(unbound.apply(make.apply(i), 4));
                out(widening.applyAsLong(i));
                out(root.applyAsDouble(i));
                out(curried.apply(i).apply(0.1f));
                out(fresh.get()[i % 2]);
                out(field.at(0.5f, i));
                IntSupplier anonymous = new IntSupplier() {
                    private int calls;

                    @Override
                    public int getAsInt() {
                        return i + calls++;
                    }
                };
                out(anonymous.getAsInt() * anonymous.getAsInt());
            }
        });
    }

    private static final class Holder extends Probe {
        IntUnaryOperator plain = scaler(3);
        Field serializable = (x, seed) -> x + seed;
        final DoubleBinaryOperator reference = Math::min;
        final IntUnaryOperator bound = new Box(40)::plus;
        final IntUnaryOperator[] stages = {scaler(2), x -> x - 1, scaler(5), Integer::bitCount, Math::abs};

        @Override
        protected void item(int i) {
            out(plain.applyAsInt(i));
            out(serializable.at(0.1f, i));
            out(reference.applyAsDouble(i, 4.5));
            out(bound.applyAsInt(i));
            int value = i;
            for (IntUnaryOperator stage : stages) {
                value = stage.applyAsInt(value);
                out(value);
            }
        }
    }

    @Test
    void heldInFieldsAndReplacedBetweenLaunches() {
        int[] table = sample(10);
        Twins.of(Holder::new).agree(10)
                .change(probe -> probe.plain = scaler(4)).agree(10)
                .change(probe -> probe.plain = scaler(2).andThen(x -> table[x])).agree(5).failAlike(10);
    }

    @Test
    void parallelForEach() {
        int[] input = sample(35);
        long[] output = new long[35];
        long factor = 1L << 40;
        Parallel.forEach(35, i -> output[i] = input[i] * factor);
        Parallel.forEach(7, 5, (x, y) -> output[y * 7 + x] += x - y);
        assertArrayEquals(IntStream.range(0, 35).mapToLong(i -> input[i] * factor + i % 7 - i / 7).toArray(), output);
    }

    private interface Marked {
        default int mark() {
            return 7;
        }
    }

    @Test
    void aLambdaHasAllTheInterfacesOfItsCast() {
        Twins.agree(5, () -> new Probe() {
            @Override
            protected void item(int i) {
                Object lambda = (java.util.function.IntSupplier & Marked & java.io.Serializable) () -> i;
                out(lambda instanceof java.io.Serializable);
                out(lambda instanceof Runnable);
                out(((Marked) lambda).mark() + ((java.util.function.IntSupplier) lambda).getAsInt());
            }
        });
    }
}
