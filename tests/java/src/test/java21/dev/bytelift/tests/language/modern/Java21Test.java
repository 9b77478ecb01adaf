package dev.bytelift.tests.language.modern;

import static dev.bytelift.tests.language.support.Edges.doubleX;
import static dev.bytelift.tests.language.support.Edges.floatX;
import static dev.bytelift.tests.language.support.Edges.floatY;
import static dev.bytelift.tests.language.support.Edges.intX;
import static dev.bytelift.tests.language.support.Edges.intY;
import static dev.bytelift.tests.language.support.Edges.longX;
import static dev.bytelift.tests.language.support.Edges.longY;

import dev.bytelift.tests.language.support.Edges;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The language and the numeric methods that came between Java 18 and 21. */
class Java21Test {
    private sealed interface Shape {
    }

    private record Point(int x, int y) {
    }

    private record Circle(Point centre, float radius) implements Shape {
    }

    private record Box(Point low, Point high) implements Shape {
    }

    private enum Special implements Shape { EMPTY, EVERYTHING }

    private static float measure(Shape shape) {
        return switch (shape) {
            case null -> -1;
            case Circle circle when circle.radius() > 4 -> circle.radius() * 100;
            case Circle(Point(int x, int y), float radius) -> x + y * radius;
            case Box(Point(var x, var y), Point high) when x == y -> high.x();
            case Box box -> box.high().y() - box.low().y();
            case Special.EMPTY -> 0;
            case Special.EVERYTHING -> Float.POSITIVE_INFINITY;
        };
    }

    private static int classify(Object value) {
        return switch (value) {
            case Integer whole when whole % 2 == 0 -> whole;
            case Integer whole -> -whole;
            case Float real -> (int) (real * 10);
            case int[] array -> array.length;
            default -> 77;
        };
    }

    private static final class Patterns extends Probe {
        final Shape[] shapes = {new Circle(new Point(1, 2), 3), new Circle(null, 5), null, Special.EMPTY,
            new Box(new Point(2, 2), new Point(7, 9)), new Box(null, null), Special.EVERYTHING};

        @Override
        protected void item(int i) {
            Shape made = i % 2 == 0 ? new Circle(new Point(i, 1), i) : new Box(new Point(i, 3), new Point(8, 9));
            out(measure(made));
            out(made instanceof Box(Point(int x, int y), Point high) ? x * y + high.x() : 0);
            out(classify(i % 4 == 0 ? made : i % 4 == 1 ? (Object) (i / 4) : i % 4 == 2 ? (Object) 0.5f : new int[3]));
            Special special = i % 3 == 0 ? null : i % 3 == 1 ? Special.EMPTY : Special.EVERYTHING;
            out(switch (special) {
                case null -> 0;
                case EMPTY -> 1;
                case Special other when i > 5 -> 2 + other.ordinal();
                case EVERYTHING -> 9;
            });
            out(measure(shapes[i % 7]));
        }
    }

    @Test
    void patternSwitchesAndRecordPatterns() {
        Twins<Patterns> twins = Twins.of(Patterns::new);
        twins.failAlike(14);
        twins.change(probe -> probe.shapes[5] = null).agree(14);
    }

    @Test
    void numericMethods() {
        Twins.agree(Edges.PAIRS, () -> new Probe() {
            @Override
            protected void item(int i) {
                int x = intX(i);
                int y = intY(i);
                long a = longX(i);
                long b = longY(i);
                out(Math.unsignedMultiplyHigh(a, b));
                out(Integer.compress(x, y));
                out(Integer.expand(x, y));
                out(Long.compress(a, b));
                out(Long.expand(a, b));
                out(Float.float16ToFloat((short) (x + y)));
                out(Math.clamp(a, -5, y & 255));
                out(Math.clamp(a, Math.min(b, 0), 1L << 40));
                out(Math.clamp(floatX(i), -0f, 2f));
                out(Math.clamp(doubleX(i), -1, 0d));
                float product = floatX(i) * floatY(i);
                out(product != product ? 0 : Float.floatToFloat16(product));
                if (y != 0 && b != 0) {
                    out(Math.ceilDiv(x, y));
                    out(Math.ceilMod(x, y));
                    out(Math.ceilDiv(a, y));
                    out(Math.ceilMod(a, y));
                    out(Math.ceilDiv(a, b));
                    out(Math.ceilMod(a, b));
                    out(Math.divideExact(x | 1, y));
                    out(Math.divideExact(a | 1, b));
                    out(Math.floorDivExact(x | 1, y));
                    out(Math.floorDivExact(a | 1, b));
                    out(Math.ceilDivExact(x | 1, y));
                    out(Math.ceilDivExact(a | 1, b));
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> exceptions() {
        return Faults.each(7, () -> new Faults() {
            final int[] values = {Integer.MIN_VALUE, -1, 0};

            @Override
            protected void fault(int which, int i) {
                switch (which) {
                    case 0 -> out(Math.divideExact(values[0], values[1]));
                    case 1 -> out(Math.floorDivExact((long) values[0] << 32, values[1]));
                    case 2 -> out(Math.ceilDivExact(values[0], values[1]));
                    case 3 -> out(Math.ceilMod(i, values[2]));
                    case 4 -> out(Math.clamp(0, i, values[1]));
                    case 5 -> out(Math.clamp(0f, i * 0.1f, values[1]));
                    case 6 -> out(Math.clamp(0d, 0d / values[2], 1));
                    default -> out(i);
                }
            }
        });
    }

    private record Sized(int width, Integer height) {
    }

    @Test
    void patternsOnStringsAndOnPrimitiveComponents() {
        Twins.agree(12, () -> new Probe() {
            final String[] words = {"a", "bb", "ccc"};

            @Override
            protected void item(int i) {
                out(switch (words[i % 3]) {
                    case "a" -> 1;
                    case String word when word.length() == 2 -> 2;
                    default -> 3;
                });
                out(switch (new Sized(i, i % 2 == 0 ? null : i)) {
                    case Sized(int width, Integer height) when height != null -> width * height;
                    case Sized(int width, Integer height) -> -width;
                });
            }
        });
    }
}
