package dev.bytelift.tests.language.modern;

import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The language of Java 17. */
class RecordsTest {
    private record Vec3(float x, float y, float z) {
        static final Vec3 ZERO = new Vec3(0, 0, 0);

        Vec3 plus(Vec3 other) {
            return new Vec3(x + other.x, y + other.y, z + other.z);
        }

        Vec3 times(float factor) {
            return new Vec3(x * factor, y * factor, z * factor);
        }

        float dot(Vec3 other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    private record Ray(Vec3 origin, Vec3 direction) {
        Vec3 at(float t) {
            return origin.plus(direction.times(t));
        }
    }

    private record Span(int low, long high) {
        Span {
            if (low > high) {
                throw new IllegalArgumentException(low + " > " + high);
            }
            high++;
        }
    }

    private static final class Tracer extends Probe {
        final Ray[] rays = IntStream.range(0, 12)
                .mapToObj(i -> new Ray(i % 2 == 0 ? Vec3.ZERO : new Vec3(i, 1, 2), new Vec3(0.1f, i, -i)))
                .toArray(Ray[]::new);

        @Override
        protected void item(int i) {
            var sum = Vec3.ZERO;
            Ray nearest = null;
            for (int k = 0; k < i % 13; k++) {
                sum = sum.plus(rays[k].at(0.5f));
                if (nearest == null || sum.dot(sum) % 3 < 1) {
                    nearest = new Ray(sum, rays[k].direction());
                }
            }
            out(sum.x());
            out(sum.dot(sum));
            out(sum == Vec3.ZERO);
            out(nearest == null ? 0 : nearest.at(2).y());
            out(new Span(i, 20).high());
            out(sum.equals(Vec3.ZERO));
            out(new Vec3(0, -0f, 0).equals(Vec3.ZERO));
            out(sum.equals(null));
            out(sum.hashCode());
            out(new Ray(new Vec3(0, 0, 0), rays[2].direction()).equals(rays[i % 12]));
            out(new Span(-i, i).hashCode());
        }
    }

    @Test
    void recordsMadeInTheKernelAndHeldByTheHost() {
        Twins.of(Tracer::new).agree(21).failAlike(22);
    }

    private sealed interface Token permits Literal, Negate, Scale {
    }

    private record Literal(int value) implements Token {
    }

    private enum Negate implements Token { INSTANCE }

    private record Scale(double factor, Literal offset) implements Token {
    }

    private enum Direction { NORTH, EAST, SOUTH, WEST }

    private interface Stepper {
        private int twice(int x) {
            return 2 * x;
        }

        default int step(int x) {
            return twice(x) + 1;
        }
    }

    @Test
    void sealedTypesPatternsAndSwitchExpressions() {
        Twins.agree(16, () -> new Probe() {
            final Token[] tokens = {new Literal(4), Negate.INSTANCE, new Scale(1.5, new Literal(2)), null};

            double apply(Token token, double value) {
                if (token instanceof Literal literal && literal.value() > 3) {
                    return value + literal.value();
                }
                if (!(token instanceof Scale scale)) {
                    return token == Negate.INSTANCE ? -value : value;
                }
                return value * scale.factor() + scale.offset().value();
            }

            @Override
            protected void item(int i) {
                out(apply(tokens[i % 4], i));
                out(apply(i % 2 == 0 ? new Literal(i) : new Scale(i, new Literal(1)), 3));
                Direction direction = Direction.NORTH;
                int position = 0;
                for (int k = 0; k < i; k++) {
                    direction = switch (direction) {
                        case NORTH -> Direction.EAST;
                        case EAST -> k % 3 == 0 ? Direction.WEST : Direction.SOUTH;
                        case SOUTH, WEST -> Direction.NORTH;
                    };
                    position += 100 * switch (k % 4) {
                        case 0, 2 -> direction.ordinal();
                        case 1 -> {
                            for (int j = 0; j < k; j++) {
                                if (j * j > i) {
                                    yield j;
                                }
                            }
                            yield -1;
                        }
                        default -> new Stepper() { }.step(k);
                    };
                }
                out(position);
                out(direction.ordinal());
            }
        });
    }
}
