package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.bytelift.Atomics;
import dev.bytelift.Parallel;
import dev.bytelift.Philox;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Advice on the JDK's methods, text and exceptions. */
final class LibraryAdvice extends AdviceExamples {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    private static final class Coded extends RuntimeException {
        private static final long serialVersionUID = 1;

        int code;

        Coded(int code) {
            this.code = code;
        }

        Coded(int[] counts, int item) {
            counts[item]++;
        }
    }

    @Override
    void addAll() {
        adviceOnLibraries();
        adviceOnText();
        adviceOnExceptions();
    }

    private static Executable throwsText(String message, IntConsumer body) {
        return () -> assertEquals(message,
                assertThrows(IllegalStateException.class, () -> Parallel.forEach(1, body)).getMessage());
    }

    private void adviceOnLibraries() {
        ThreadLocalRandom fromHost = ThreadLocalRandom.current();
        advice("Draw from Philox", Map.of(
                "ThreadLocalRandom.current", tries(i -> ThreadLocalRandom.current().nextInt()),
                "ThreadLocalRandom.nextInt", tries(i -> fromHost.nextInt()),
                "Math.random", tries(i -> (long) Math.random())),
                computes(i -> new SplittableRandom(42 + i).nextInt() + new Philox(42, i).nextLong()));
        advice("Compute in long", "BigDecimal", tries(i -> new BigDecimal(i * 0.1).add(BigDecimal.TEN).longValue()),
                computes(i -> Math.addExact(Math.multiplyExact(i, 10L), 1000) / 100));
        LongAdder adder = new LongAdder();
        AtomicLong total = new AtomicLong();
        int[] sum = {0};
        advice("Use Atomics on a plain array", Map.of(
                "LongAdder.add", does(i -> adder.add(i)),
                "synchronized", does(i -> {
                    synchronized (sum) {
                        sum[0] += i;
                    }
                })),
                gives(56L, i -> {
                    total.addAndGet(i);
                    Atomics.add(sum, 0, i);
                }, () -> total.get() + sum[0]));
        int[] counts = {0};
        advice("Use get and set on a segment", "VarHandle", does(i -> ELEMENT.getAndAdd(counts, 0, i)),
                gives(28, i -> Atomics.add(counts, 0, i), () -> counts[0]));
        long[] before = {System.nanoTime()};
        advice("Make this call before or after", Map.of(
                "nanoTime.* is native", tries(i -> System.nanoTime() + i),
                "toString", tries(i -> new Point(i, i).toString().length())),
                computes(i -> before[0] + i));
        advice("Give its class a hashCode()", "HashSet.add.* no hashCode",
                tries(i -> new HashSet<>().add(new Box()) ? 1 : 0),
                computes(i -> new HashSet<>().add(new Point(i, i)) ? 1 : 0));
        advice("Use Math.", "StrictMath.exp", tries(i -> (long) StrictMath.exp(i + 0.5)),
                computes(i -> (long) Math.exp(i + 0.5)));
    }

    private void adviceOnText() {
        String word = "a word";
        advice("Read strings with charAt", Map.of(
                "StringBuilder", tries(i -> {
                    StringBuilder text = new StringBuilder();
                    return text.append(word.charAt(i % 6)).length();
                }),
                "toUpperCase", tries(i -> word.toUpperCase().charAt(i % 6)),
                "split", tries(i -> word.split("\\s+").length),
                "string that is built", tries(i -> (word + i).length())),
                computes(i -> {
                    char[] text = new char[word.length()];
                    for (int k = 0; k < text.length; k++) {
                        text[k] = Character.toUpperCase(word.charAt(k));
                    }
                    return text[i % 6];
                }));
        advice("Compare the values", "== on texts", tries(i -> word.substring(i % 6) == word ? 1 : 0),
                computes(i -> word.substring(i % 6).equals(word) ? 1 : 0));
        advice("Pass its primitive values", "Point that lives on the device", does(i -> {
            throw new IllegalStateException(String.format("at %s", new Point(i, 2)));
        }), throwsText("at 0, 2", i -> {
            Point point = new Point(i, 2);
            throw new IllegalStateException(String.format("at %d, %d", point.x(), point.y()));
        }));
        advice("Build the message from fewer values", "too many values", does(i -> {
            throw new IllegalStateException("" + i + -i + ~i + i * 2 + i * 3 + i * 4 + i * 5 + i * 6 + i * 7 + i * 8
                    + i / 2 + i / 3 + i / 4 + i / 5 + i / 6 + i / 7 + i / 8 + i % 2 + i % 3 + i % 4 + i % 5 + i % 6
                    + i % 7 + i % 8 + (i ^ 1) + (i ^ 2) + (i ^ 3) + (i ^ 4) + (i ^ 5) + (i ^ 6));
        }), throwsText("00", i -> {
            throw new IllegalStateException("" + i + -i);
        }));
    }

    private void adviceOnExceptions() {
        advice("Only throw or print it", "whether this text is null", tries(i -> {
            try {
                return 10 / (values[i] - 1);
            } catch (ArithmeticException e) {
                return e.getMessage() == null ? -1 : -2;
            }
        }), computes(i -> values[i] == 1 ? -2 : 10 / (values[i] - 1)));
        advice("Keep what the handler needs", "keeps no cause", tries(i -> {
            try {
                throw new IllegalStateException(new Coded(i));
            } catch (IllegalStateException e) {
                return ((Coded) e.getCause()).code;
            }
        }), computes(i -> {
            try {
                throw new Coded(i);
            } catch (Coded e) {
                return e.code;
            }
        }));
        advice("Pass the value to the constructor", "no field code", does(i -> {
            Coded failure = new Coded(0);
            failure.code = i + 7;
            throw failure;
        }), () -> assertEquals(7, assertThrows(Coded.class, () -> Parallel.forEach(1, i -> {
            throw new Coded(i + 7);
        })).code));
        int[] counts = new int[ITEMS];
        advice("Make that change before the throw", "changes more than the exception", tries(i -> {
            try {
                throw new Coded(counts, i);
            } catch (Coded e) {
                return e.code;
            }
        }), gives(ITEMS, i -> {
            try {
                counts[i]++;
                throw new Coded(0);
            } catch (Coded e) {
                results[i] = e.code;
            }
        }, () -> IntStream.of(counts).sum()));
        List<Integer> list = new ArrayList<>(List.of(4));
        advice("Build it from primitives and strings", "passes through a handler", does(i -> {
            try {
                throw new IllegalStateException(String.valueOf(list));
            } finally {
                results[i]++;
            }
        }), throwsText("[4]", i -> {
            try {
                throw new IllegalStateException("[" + list.get(0).intValue() + "]");
            } finally {
                results[i]++;
            }
        }));
        advice("Catch it in the kernel", "may suppress", does(i -> {
            Coded first = new Coded(i);
            for (int k = 0; k < values[i]; k++) {
                first.addSuppressed(new Coded(k));
            }
            throw first;
        }), computes(i -> {
            try {
                Coded first = new Coded(i);
                for (int k = 0; k < values[i]; k++) {
                    first.addSuppressed(new Coded(k));
                }
                throw first;
            } catch (Coded e) {
                return e.code;
            }
        }));
        ByteBuffer bytes = ByteBuffer.allocate(5);
        advice("Test for the condition with an if", "whether the exception", tries(i -> {
            try {
                return bytes.slice(i, 1).get(0);
            } catch (IndexOutOfBoundsException e) {
                return -1;
            }
        }), computes(i -> i < bytes.limit() ? bytes.slice(i, 1).get(0) : -1));
    }
}
