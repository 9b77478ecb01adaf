package dev.bytelift.tests.limits;

import dev.bytelift.tests.host.Jvm;
import dev.bytelift.tests.host.Sources;
import dev.bytelift.tests.language.support.Probe;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Supplier;

/** Kernels of any number of lines, in the shapes that large programs have. Each item works on a row of its own. */
enum LargeKernel {
    /** Layers of methods that each call several of the layer below, as a renderer's materials and textures do. */
    LAYERS {
        @Override
        String method(int number, int count, Random random) {
            int width = Math.max(count / 6, 1);
            int below = (number / width + 1) * width;
            Supplier<String> callee = () -> below >= count ? "blend(row, at, x)"
                    : "m" + (below + random.nextInt(Math.min(width, count - below))) + "(row, at, x)";
            return """
                    int at = (key * %d + %d) & 63;
                    float weight = table[(key + cells[row + at]) & 255];
                    x = x * %s + weight;
                    if (cells[row + %d] > key) {
                        x += %s;
                    } else if (weight < 0.5f) {
                        x -= %s;
                        cells[row + at] += %d;
                    } else {
                        x = Math.min(x, %s) * 0.5f;
                    }
                    values[row + %d] = x;
                    """.formatted(odd(random), column(random), factor(random), column(random), callee.get(),
                    callee.get(), column(random), callee.get(), column(random));
        }

        @Override
        int calledByItem(int count) {
            return Math.max(count / 6, 1);
        }
    },
    /** The steps of a simulation. Each runs once, has a loop, and uses a few helpers. */
    STEPS {
        @Override
        String method(int number, int count, Random random) {
            return """
                    float sum = %s;
                    for (int k = 0; k < length; k++) {
                        float value = values[row + k + %d];
                        sum += value * table[k + %d];
                    }
                    x = blend(row, key + %d, x * %s + sum);
                    if (x > %s) {
                        record(row, cells[row + %d], x);
                    }
                    values[row + %d] = Math.max(-4f, Math.min(x, 4f));
                    """.formatted(factor(random), random.nextInt(48), column(random), column(random), factor(random),
                    factor(random), column(random), column(random));
        }
    },
    /** Formulas that a tool has written out, as for the rates of many reactions. */
    FORMULAS {
        @Override
        String method(int number, int count, Random random) {
            StringBuilder text = new StringBuilder("float t0 = x;\n");
            int last = 0;
            for (int line = 1; line < 99; line++) {
                String earlier = "t" + (last - random.nextInt(Math.min(last + 1, 8)));
                text.append(line % 10 == 0 ? "values[row + %d] = t%d * 0.25f;\n".formatted(column(random), last)
                        : "float t%d = t%d * %s %s %s * %s;\n".formatted(last + 1, last++, factor(random),
                                random.nextBoolean() ? "+" : "-", random.nextBoolean() ? earlier : "0.125f",
                                line % 3 == 0 ? "values[row + " + column(random) + "]"
                                        : "table[" + random.nextInt(256) + "]"));
            }
            return text + "x = t" + last + ";\n";
        }
    },
    /** Rules that test an item's fields. */
    RULES {
        @Override
        String method(int number, int count, Random random) {
            return """
                    int first = cells[row + %d];
                    if (first < %d && values[row + %d] > %s) {
                        x += table[first & 255];
                    } else if (first %% %d == 0 || key > %d) {
                        x *= %s;
                        cells[row + %d] = first + 1;
                    } else if (x > values[row + %d]) {
                        return x - 1;
                    }
                    switch (cells[row + %d] & 7) {
                        case 0:
                            x -= %s;
                            break;
                        case 1:
                        case 2:
                            values[row + (first & 63)] = x * 0.5f;
                            break;
                        case 5:
                            x = x > 1 ? x / (first + 1) : -x;
                            break;
                        default:
                            x += key;
                    }
                    """.formatted(column(random), random.nextInt(1000), column(random), factor(random), odd(random),
                    column(random), factor(random), column(random), column(random), column(random), factor(random));
        }
    };

    static final int ITEMS = 64;

    /** The statements of {@code float m(int row, int key, float x)}, which then returns x. */
    abstract String method(int number, int count, Random random);

    int calledByItem(int count) {
        return count;
    }

    String source(int lines) {
        // Each method also has a heading, an end and a call.
        int count = lines / ((int) method(0, 1, new Random(1)).lines().count() + 3);
        Random random = new Random(1);
        return """
                public class %s extends dev.bytelift.tests.language.support.Probe {
                final int[] cells = new java.util.Random(1).ints(%d * 64, 0, 1000).toArray();
                final float[] values = fractions(cells.length);
                final float[] table = fractions(256);
                int length = 9;
                static float[] fractions(int count) {
                    float[] fractions = new float[count];
                    for (int k = 0; k < count; k++) fractions[k] = k * 37 %% 101 / 202f;
                    return fractions;
                }
                float blend(int row, int key, float x) {
                    float share = table[key & 255];
                    return x * share + values[row + (key * 7 & 63)] * (1 - share);
                }
                void record(int row, int key, float x) {
                    cells[row + (key & 63)]++;
                    values[row + (key >> 2 & 63)] += x * 0.125f;
                }
                @Override protected void item(int i) {
                float x = i;
                %sout(x);
                }
                %s}
                """.formatted(name(), ITEMS,
                Oversized.repeat(calledByItem(count), n -> "x = m" + n + "(i * 64, i, x);\n"),
                Oversized.repeat(count, n -> "float m" + n + "(int row, int key, float x) {\n"
                        + method(n, count, random) + "return x; }\n"));
    }

    Path compile(Path folder, int lines) throws IOException {
        return Sources.compile(folder, Jvm.classPath(), name(), source(lines));
    }

    /** Each call loads the class afresh, so that it is translated again. */
    Supplier<Probe> load(Path folder) throws IOException, ClassNotFoundException {
        Class<?> type = new URLClassLoader(new URL[] {folder.toUri().toURL()}).loadClass(name());
        return () -> {
            try {
                return (Probe) type.getConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static int column(Random random) {
        return random.nextInt(64);
    }

    private static int odd(Random random) {
        return 3 + 2 * random.nextInt(20);
    }

    private static String factor(Random random) {
        return "0." + (10 + random.nextInt(50)) + "f";
    }
}
