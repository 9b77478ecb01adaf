package dev.bytelift.tests.language;

import static dev.bytelift.tests.language.support.Edges.sample;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.bytelift.FailedWorkItem;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Faults;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The class, the message, the stack trace and the work item of each exception are the JVM's. */
class ExceptionsTest {
    private static final class Node {
        int value;
        int[] data;
        Node next;
        static int[] missing;

        int get() {
            return 1;
        }

        Node following(int steps, long[] unused) {
            return next;
        }
    }

    @TestFactory
    Stream<DynamicTest> indicesAndDivisors() {
        return Faults.each(22, () -> new Faults() {
            final int[] ints = sample(5);
            final byte[] empty = {};
            final double[][] grid = new double[3][4];
            final long[][] jagged = {{1}, {1, 2}};
            final int[] zero = {0};

            int nested(int[] values, int at) {
                return deeper(values, at + 1) + 1;
            }

            int deeper(int[] values, int at) {
                return values[at];
            }

            @Override
            protected void fault(int which, int i) {
                int unused;
                switch (which) {
                    case 0:
                        out(ints[5]);
                        break;
                    case 1:
                        out(ints[-i]);
                        break;
                    case 2:
                        ints[i + 4] = 1;
                        break;
                    case 3:
                        ints[Integer.MIN_VALUE + zero[0]]++;
                        break;
                    case 4:
                        out(empty[0]);
                        break;
                    case 5:
                        out(grid[3][0]);
                        break;
                    case 6:
                        grid[1][4 + zero[0]] = 1;
                        break;
                    case 7:
                        out(grid[1][-1]);
                        break;
                    case 8:
                        out(jagged[zero[0]][1]);
                        break;
                    case 9:
                        out(nested(ints, i + 3));
                        break;
                    case 10:
                        out(nested(new int[3], i + 1));
                        break;
                    case 11:
                        out(i / zero[0]);
                        break;
                    case 12:
                        out(i % zero[0]);
                        break;
                    case 13:
                        out((long) i / zero[0]);
                        break;
                    case 14:
                        out(Long.MIN_VALUE % zero[0]);
                        break;
                    case 15:
                        // The result is not needed, but the exception is.
                        unused = ints[i + 5];
                        break;
                    case 16:
                        unused = i / zero[0];
                        break;
                    case 17:
                        // The right side is evaluated before the index is checked, unless the assignment is compound.
                        ints[9] = i / zero[0];
                        break;
                    case 18:
                        ints[9] += i / zero[0];
                        break;
                    case 19:
                        for (int k = 0; k <= ints.length; k++) {
                            out(ints[k]);
                        }
                        break;
                    case 20:
                        for (int k = 0; k < 3; k++) {
                            out(k);
                            out(ints[7] + 1 / (1 - k));
                        }
                        break;
                    case 21:
                        out((i % 2 == 0 ? ints : zero)[i + 5]);
                        break;
                    default:
                        // Neither loop is entered, so neither may fail.
                        for (int k = 0; k < zero[0]; k++) {
                            out(ints[100] + i / zero[0]);
                        }
                        while (zero[0] > i) {
                            out(empty[0]);
                        }
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> nullPointersWithHelpfulMessages() {
        return Faults.each(19, () -> new Faults() {
            final Node node = new Node();
            final Node[] nodes = {node, null};
            final float[][] rows = {{1}, null};
            final int[] one = {1};
            int[] absent;
            Node nobody;
            String text;
            Integer boxed;

            int length(long padding, int[] parameter) {
                return parameter.length;
            }

            @Override
            protected void fault(int which, int i) {
                int[] local = which > 100 ? one : null;
                int at = one[0];
                switch (which) {
                    case 0:
                        out(absent[0]);
                        break;
                    case 1:
                        absent[-1] = 1;
                        break;
                    case 2:
                        out(absent.length);
                        break;
                    case 3:
                        out(local[0]);
                        break;
                    case 4:
                        out(length(0, local));
                        break;
                    case 5:
                        out(nobody.value);
                        break;
                    case 6:
                        nobody.value = 3;
                        break;
                    case 7:
                        out(nobody.get());
                        break;
                    case 8:
                        out(node.next.next.value);
                        break;
                    case 9:
                        out(node.data[i]);
                        break;
                    case 10:
                        out(Node.missing[0]);
                        break;
                    case 11:
                        out(nodes[at].value);
                        break;
                    case 12:
                        out(nodes[one[0]].get());
                        break;
                    case 13:
                        rows[1][0] = 2;
                        break;
                    case 14:
                        out(node.following(1, null).value);
                        break;
                    case 15:
                        out(new Node().next.value);
                        break;
                    case 16:
                        out(text.length());
                        break;
                    case 17:
                        out(boxed + 1);
                        break;
                    case 18:
                        out((i > 0 ? absent : one)[0]);
                        break;
                    default:
                        out(local == null);
                }
            }
        });
    }

    private static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Rejected(int code, double weight) {
            super(String.format(Locale.ROOT, "code %04d weighs %.2f", code, weight));
        }
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }

    private static IllegalStateException failure(int i) {
        return new IllegalStateException("made elsewhere for " + i);
    }

    @TestFactory
    Stream<DynamicTest> throwAndAssert() {
        return Faults.each(17, () -> new Faults() {
            final String name = new String("held");

            @Override
            protected void fault(int which, int i) {
                switch (which) {
                    case 0:
                        throw new IllegalStateException();
                    case 1:
                        throw new UnsupportedOperationException("a \"literal\" with \\, \0, \u00e9 and \ud83d\ude00");
                    case 2:
                        throw new IllegalArgumentException("item " + i + " of " + name + '!');
                    case 3:
                        throw new ArithmeticException(i * 0.1f + " " + i * 1e100 + " " + ((long) -i << 40) + (i > 0));
                    case 4:
                        throw new Error("" + (char) ('a' + i) + (byte) (i + 127) + (short) -i + "\1\2" + null);
                    case 5:
                        throw new Rejected(i, i / 3.0);
                    case 6:
                        throw new ArrayIndexOutOfBoundsException(i);
                    case 7:
                        throw new RuntimeException("outer", new IllegalStateException("inner " + i));
                    case 8:
                        throw new IllegalStateException(i % 2 == 0 ? "even" : "odd");
                    case 9:
                        throw new IllegalStateException(String.format("%d and %s", i, name));
                    case 10:
                        throw failure(i);
                    case 11:
                        throw null;
                    case 12:
                        require(i < 0, "must be negative");
                        break;
                    case 13:
                        assert i < 0;
                        break;
                    case 14:
                        assert i < 0 : "item " + i;
                        break;
                    case 15:
                        assert i < 0 : i * 0.5;
                        break;
                    case 16:
                        assert i < 0 : i;
                        break;
                    default:
                        assert i >= 0 : "never";
                        require(i >= 0, "must not be negative");
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> libraryMethods() {
        return Faults.each(27, () -> new Faults() {
            final int[] values = {0, Integer.MAX_VALUE, Integer.MIN_VALUE};
            final long[] wide = {Long.MAX_VALUE, Long.MIN_VALUE};
            int[] absent;

            @Override
            protected void fault(int which, int i) {
                int[] scratch = new int[4];
                switch (which) {
                    case 0:
                        out(Math.addExact(values[1], i));
                        break;
                    case 1:
                        out(Math.subtractExact(values[2], i));
                        break;
                    case 2:
                        out(Math.multiplyExact(values[1], i + 1));
                        break;
                    case 3:
                        out(Math.negateExact(values[2]));
                        break;
                    case 4:
                        out(Math.incrementExact(wide[0]));
                        break;
                    case 5:
                        out(Math.decrementExact(wide[1]));
                        break;
                    case 6:
                        out(Math.addExact(wide[0], i));
                        break;
                    case 7:
                        out(StrictMath.multiplyExact(wide[1], -1L));
                        break;
                    case 8:
                        out(Math.toIntExact(wide[0]));
                        break;
                    case 9:
                        out(Math.floorMod(i, values[0]));
                        break;
                    case 10:
                        out(Math.floorDiv(wide[0], (long) values[0]));
                        break;
                    case 11:
                        out(Integer.divideUnsigned(i, values[0]));
                        break;
                    case 12:
                        out(Integer.remainderUnsigned(i, values[0]));
                        break;
                    case 13:
                        out(Long.divideUnsigned(i, values[0]));
                        break;
                    case 14:
                        System.arraycopy(values, -i, scratch, 0, 1);
                        break;
                    case 15:
                        System.arraycopy(values, 0, scratch, -i, 1);
                        break;
                    case 16:
                        System.arraycopy(values, 0, scratch, 0, -i);
                        break;
                    case 17:
                        System.arraycopy(values, values[1], scratch, 0, i);
                        break;
                    case 18:
                        System.arraycopy(wide, 0, new long[1], 0, 2);
                        break;
                    case 19:
                        System.arraycopy(absent, 0, scratch, 0, 0);
                        break;
                    case 20:
                        Arrays.fill(scratch, i + 1, 1, 0);
                        break;
                    case 21:
                        Arrays.fill(scratch, -i, 1, 0);
                        break;
                    case 22:
                        Arrays.fill(scratch, 0, i + 4, 0);
                        break;
                    case 23:
                        out(Objects.requireNonNull(absent).length);
                        break;
                    case 24:
                        out(Objects.requireNonNull(absent, "absent").length);
                        break;
                    case 25:
                        out(new int[-2].length);
                        break;
                    case 26:
                        out(absent.clone().length);
                        break;
                    default:
                        break;
                }
                out(scratch[i % 4]);
            }
        });
    }

    private static final class Seven {
        final int value = 7;
    }

    @TestFactory
    Stream<DynamicTest> casts() {
        return Faults.each(6, () -> new Faults() {
            final Object[] things = {new Node(), new Seven(), new int[1], new float[2]};
            final Object held = new Seven();

            @Override
            protected void fault(int which, int i) {
                Object made = which == 2 ? new Seven() : new Node();
                Object boxed = i;
                switch (which) {
                    case 0:
                        out(((Node) things[which + 1]).value);
                        break;
                    case 1:
                        out(((Node) held).value);
                        break;
                    case 2:
                        out(((Node) made).value);
                        break;
                    case 3:
                        out(((Seven) things[which - 1]).value);
                        break;
                    case 4:
                        out((Long) boxed);
                        break;
                    case 5:
                        out(((float[]) things[2]).length);
                        break;
                    default:
                        out(((Node) made).value);
                        out(((Seven) things[1]).value);
                        out((Integer) boxed);
                        // HotSpot words its message differently until a cast to this class has succeeded.
                        out(((float[]) things[3]).length);
                }
            }
        });
    }

    @Test
    void oneOfManyFailuresIsReportedWhole() {
        Twins.of(() -> new Probe() {
            final int[] data = sample(10);

            @Override
            protected void item(int i) {
                out(i % 2 == 0 ? data[i] : data[-i] / (i % 3));
            }
        }).failAlike(5000);
    }

    @Test
    void aFailureNamesItsItemAndPassAndStopsLaterPasses() {
        int[] passesRun = new int[6 * 5];
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                int at = getGlobalId(1) * 6 + getGlobalId(0);
                passesRun[at] = getPassId() + 1;
                if (at == 22 && getPassId() == 2) {
                    passesRun[at] = getGlobalId(at);
                }
            }
        };
        Throwable thrown = assertThrows(IllegalArgumentException.class, () -> kernel.execute(Range.create2D(6, 5), 9));
        Devices.assertRanOnDevice(kernel);
        assertEquals("dimension 22 is not 0, 1 or 2", thrown.getMessage());
        FailedWorkItem item = FailedWorkItem.of(thrown).get();
        assertArrayEquals(new int[] {4, 3, 2}, new int[] {item.getGlobalId(0), item.getGlobalId(1), item.getPassId()});
        assertTrue(Arrays.stream(passesRun).allMatch(count -> count <= 3), Arrays.toString(passesRun));
    }
}
