package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;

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

    /** Fails to close if its code is odd. */
    private static final class Leaky implements AutoCloseable {
        private final int code;

        Leaky(int code) {
            this.code = code;
        }

        @Override
        public void close() {
            if (code % 2 != 0) {
                throw new IllegalStateException("leak " + code);
            }
        }
    }

    @Test
    void resourcesFailToCloseOnTheWayToAHandler() {
        Twins.agree(16, () -> new Probe() {
            final int[] values = sample(8);

            @Override
            protected void item(int i) {
                out(i);
                try (Leaky outer = new Leaky(i); Leaky inner = new Leaky(i / 2)) {
                    out(values[i] + outer.code + 10 / (inner.code - 2));
                } catch (IllegalStateException e) {
                    out(-1);
                } catch (IndexOutOfBoundsException | ArithmeticException e) {
                    out(-2);
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> theHostGetsWhatWasSuppressed() {
        return Faults.each(4, () -> new Faults() {
            final int[] values = sample(2);

            @Override
            protected void fault(int which, int i) {
                try (Leaky resource = new Leaky(which == 1 || which == 2 ? 2 * i + 1 : 0)) {
                    out(values[which == 0 || which == 1 ? resource.code + 2 : 0]);
                }
                if (which == 3) {
                    Rejected first = new Rejected(i);
                    Rejected alias = values[0] >= 0 ? first : new Rejected(0);
                    first.addSuppressed(new Fatal(i));
                    alias.addSuppressed(new Rejected(-i));
                    throw first;
                }
            }
        });
    }

    @Test
    void exceptionsKeepTheirIdentity() {
        Twins.agree(12, () -> new Probe() {
            @Override
            protected void item(int i) {
                RuntimeException first = null;
                RuntimeException last = null;
                for (int turn = 0; turn < i % 4; turn++) {
                    try {
                        out(10 / (i / 4 * turn));
                    } catch (ArithmeticException e) {
                        first = first == null ? e : first;
                        last = e;
                    }
                }
                out(first == last);
                try {
                    first.addSuppressed(last);
                } catch (IllegalArgumentException e) {
                    out(-1);
                } catch (NullPointerException e) {
                    out(-2);
                }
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
