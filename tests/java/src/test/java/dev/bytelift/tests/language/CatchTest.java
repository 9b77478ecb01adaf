package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bytelift.Unchecked;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.nio.IntBuffer;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Handlers run on the device, for the exceptions of checks and of throw alike. */
class CatchTest {
    private static class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1L;
        final int code;

        Rejected(int code) {
            super("code " + code);
            this.code = code;
        }

        int severity() {
            return 1;
        }
    }

    private static final class Fatal extends Rejected {
        private static final long serialVersionUID = 1L;

        Fatal(int code) {
            super(-code);
        }

        @Override
        int severity() {
            return 100 + code;
        }
    }

    private static final class Tally implements AutoCloseable {
        int count;

        @Override
        public void close() {
            count += 1000;
        }
    }

    @Test
    void eachKindOfCheckGoesToItsOwnHandler() {
        Twins.agree(40, () -> new Probe() {
            final int[] values = sample(4);
            final Object[] things = {"text", null, 5};
            final IntBuffer buffer = IntBuffer.wrap(sample(3));

            int risk(int i) {
                int n = i / 10;
                switch (i % 10) {
                    case 0: return values[n * 2 - 1];
                    case 1: return 100 / (n - 1);
                    case 2: return ((String) things[n % 3]).length();
                    case 3: return new int[n % 3 - 1].length;
                    case 4: return Math.addExact(Integer.MAX_VALUE - 1, n);
                    case 5: return "ab".charAt(n);
                    case 6: return Objects.requireNonNull(things[n % 3]) instanceof String ? 1 : 2;
                    case 7: return buffer.get(n);
                    case 8:
                        Object[] strings = new String[1];
                        strings[0] = things[n % 3];
                        return 8;
                    default: return n;
                }
            }

            @Override
            protected void item(int i) {
                try {
                    out(risk(i));
                } catch (ArrayIndexOutOfBoundsException | ArrayStoreException e) {
                    out(e instanceof ArrayStoreException ? -1 : -2);
                } catch (IndexOutOfBoundsException e) {
                    out(e instanceof StringIndexOutOfBoundsException ? -3 : -4);
                } catch (ArithmeticException e) {
                    out(-5);
                } catch (NullPointerException e) {
                    out(-6);
                } catch (RuntimeException e) {
                    out(e.getClass() == ClassCastException.class ? -7 : -8);
                }
            }
        });
    }

    @Test
    void handlersSeeVariablesAndObjectsAsTheyWereAtTheThrow() {
        Twins.agree(24, () -> new Probe() {
            final int[] values = sample(6);
            final RuntimeException[] ready = {new Rejected(7), new IllegalStateException()};

            int step(Tally tally, int at) {
                try {
                    tally.count++;
                    if (at % 5 == 4) {
                        throw at % 2 == 0 ? new Fatal(at) : new Rejected(at);
                    } else if (at % 7 == 3) {
                        throw ready[at % 2];
                    }
                    return values[at % 8];
                } finally {
                    tally.count = tally.count * 3 + 1000;
                }
            }

            @Override
            protected void item(int i) {
                Tally tally = new Tally();
                long sum = 0;
                outer:
                for (int k = 0; k < 6; k++) {
                    int stage = 0;
                    try {
                        for (int j = 0; j < 2; j++) {
                            stage++;
                            sum += step(tally, i + k + j);
                            if (sum % 11 == 0) {
                                continue outer;
                            }
                        }
                    } catch (Rejected e) {
                        sum += e.code * 7 + e.severity();
                    } catch (IllegalStateException | IndexOutOfBoundsException e) {
                        if (k > 3) {
                            break;
                        }
                    } finally {
                        out(stage);
                    }
                    out(sum);
                }
                out(tally.count);
            }
        });
    }

    @Test
    void aResourceIsClosedOnTheWayToAHandler() {
        assumeFalse(System.getenv().getOrDefault("TEST_CLASSES", "").endsWith("ecj"), "ecj compares the exceptions");
        Twins.agree(12, () -> new Probe() {
            final int[] values = sample(6);

            @Override
            protected void item(int i) {
                Tally tally = new Tally();
                out(i);
                try (Tally closing = tally) {
                    closing.count++;
                    if (i % 5 == 4) {
                        throw new Rejected(i);
                    }
                    out(values[i]);
                } catch (Rejected | IndexOutOfBoundsException e) {
                    tally.count *= 3;
                }
                out(tally.count);
            }
        });
    }

    @Test
    void anUncheckedKernelKeepsTheChecksThatItCatches() {
        @Unchecked
        class Lenient extends Probe {
            final int[] values = sample(4);

            @Override
            protected void item(int i) {
                try {
                    out(values[i]);
                } catch (IndexOutOfBoundsException e) {
                    out(-1);
                }
            }
        }
        Twins.agree(8, Lenient::new);
    }

    @TestFactory
    Stream<DynamicTest> whatNoHandlerKeepsIsTheJvmsException() {
        return Faults.each(5, () -> new Faults() {
            final int[] values = sample(4);

            int read(int at) {
                return values[at];
            }

            @Override
            protected void fault(int which, int i) {
                try {
                    if (which == 0 || which == 1) {
                        out(read(i + 4));
                    } else if (which == 2) {
                        out(i / (which - 2));
                    } else if (which == 3 || which == 4) {
                        throw new Rejected(i);
                    }
                } catch (ArrayIndexOutOfBoundsException e) {
                    if (which == 0) {
                        throw e;
                    }
                    throw new IllegalStateException("reading failed: " + e.getMessage(), e);
                } catch (Rejected e) {
                    if (which == 3) {
                        throw e;
                    }
                    out(read(-e.code));
                } finally {
                    out(7);
                }
            }
        });
    }
}
