package dev.bytelift.tests.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a probe that always ends, out of random statements and expressions. */
final class RandomProgram {
    private static final String TEMPLATE = """
            public final class %s extends dev.bytelift.tests.random.RandomProbe {
                static final class Cell {
                    int value;

                    Cell(int value) {
                        this.value = value;
                    }
                }

                final Cell held = new Cell(5);

                int helper(int i, int a, int[] given) {
            %s
                }

                @Override
                protected void item(int i) {
                    int a = i;
                    int[] given = data;
            %s
                }
            }
            """;
    private static final String LOCALS = """
            int b = p; int c = data[i %% 16]; int h = 0; long w = q; float f = i * 0.3f;
            int[] s = new int[4]; int[] t = new int[4]; Cell x = new Cell(i); Cell y = new Cell(1); Cell z = held;
            %s
            h += a + b * 3 + c * 5 + (int) (w ^ w >>> 32) + Float.floatToIntBits(f);
            h += s[0] + 3 * s[1] + 5 * s[2] + 7 * s[3] + 11 * t[i & 3] + 13 * x.value + 17 * y.value + z.value;
            """;
    private static final String SHEET = """
            public final class %s extends dev.bytelift.tests.tiling.Sheet {
                @Override
                protected long cell(int i, int j) {
                    int a = i; int b = j; int c = data[i %% 16]; int h = 0; long w = q; float f = i * 0.3f;
                    for (int n = 0; n < p; n++) {
                        h += data[j + n & 63] * data[i + n & 63];
            %s
                    }
                    return h + a + b * 3 + c * 5 + w + Float.floatToIntBits(f);
                }
            }
            """;
    /** Finds the objects, scratch arrays and calls that a sheet does without. */
    private static final Pattern NOT_IN_SHEETS = Pattern.compile("\\b([stxyz]|given|helper|new)\\b");

    private final Random random;
    private final List<String> counters = new ArrayList<>();
    private final List<String> loops = new ArrayList<>();
    private int names;
    private boolean inHelper = true;
    private boolean inSheet;

    private RandomProgram(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    static String source(String className, long seed) {
        RandomProgram program = new RandomProgram(seed);
        String helper = LOCALS.formatted(program.statements(1, 3)) + "return h;";
        program.inHelper = false;
        return TEMPLATE.formatted(className, helper, LOCALS.formatted(program.statements(3, 6)) + "out(h);");
    }

    /** A program that cannot fail, so that it may be tiled. */
    static String sheet(String className, long seed) {
        RandomProgram program = new RandomProgram(seed);
        program.inSheet = true;
        program.counters.addAll(List.of("j", "n"));
        return SHEET.formatted(className, program.statements((int) (seed % 3), 4));
    }

    private String any(String... choices) {
        List<String> allowed = Stream.of(choices).filter(choice -> !inSheet || !NOT_IN_SHEETS.matcher(choice).find())
                .toList();
        return allowed.get(random.nextInt(allowed.size()));
    }

    /** Replaces $E with an expression, $C with a condition, $K with a constant and $V with a variable. */
    private String expand(int depth, String... patterns) {
        return Pattern.compile("\\$.").matcher(any(patterns)).replaceAll(match -> switch (match.group()) {
            case "$E" -> expression(depth - 1);
            case "$C" -> condition(depth - 1);
            case "$V" -> any("a", "b", "c");
            default -> any("0", "1", "2", "3", "4", "7", "8", "15", "16", "31", "(-1)", "(-4)", "100", "65536",
                    "Integer.MAX_VALUE", "Integer.MIN_VALUE");
        });
    }

    private String expression(int depth) {
        if (depth <= 0 || random.nextInt(5) == 0) {
            return !counters.isEmpty() && random.nextInt(3) == 0 ? any(counters.toArray(String[]::new))
                    : expand(0, "$V", "$V", "$K", "$K", "i", "i", "p", "q", "x.value", "given.length");
        }
        if (!inSheet && random.nextInt(50) == 0) {
            return expand(depth, "data[$E]", "data[$E % 64]", "data[Math.min($E, 63)]", "s[i + $E & 4]",
                    "($E / (i - $E))");
        }
        return expand(depth, "($E + $E)", "($E + $K)", "($E - $E)", "($E * $E)", "($E * $K)", "($E & $K)", "($E | $E)",
                "($E ^ $E)", "($E >> $K)", "($E >>> $K)", "($E << $K)", "($E / ($K | 1))", "($E % ($E | 1))",
                "($E % 5)", "($E / 4)", "(-$E)", "(int) (byte) $E", "(int) (char) $E",
                "Math.min($E, $E)", "Math.max($E, $K)", "Math.abs($E)", "($C ? $E : $E)",
                "data[$E & 63]", "data[Math.floorMod($E, data.length)]",
                "data[Math.max(0, Math.min($E, 63))]", "given[$E >>> 30]", "s[$E & 3]", "t[$E & 3]", "z.value", "$V++",
                "($V = $E)", "(int) (w >> $K)", "(int) ((long) $E * $E >> 16)", "(int) (f * $E)");
    }

    private String condition(int depth) {
        if (depth > 0 && random.nextInt(3) == 0) {
            return expand(depth, "($C && $C)", "($C || $C)", "!$C", "($C ? $C : $C)", "($C ^ $C)");
        }
        // The operands are never both constants, which would make code unreachable.
        return expand(depth, "($V < $E)", "(i + $E > $E)", "(i * $E <= $K)", "(($V + $E & 3) == 0)", "($E >= $V)",
                "(i % 3 != $E)", "(p < $E)", "(f < $E)", "(w > $E)", "(x == y)", "(z == x)", "(s == t)");
    }

    private String statements(int depth, int count) {
        return Stream.generate(() -> statement(depth) + "\n").limit(count).collect(Collectors.joining());
    }

    private String block(int depth) {
        return "{\n" + statements(depth - 1, 1 + random.nextInt(3)) + "}";
    }

    private String statement(int depth) {
        return switch (random.nextInt(depth > 0 ? 12 : 6)) {
            case 0, 1, 2 -> expand(4, "$V = $E;", "$V += $E;", "h = h * 31 + $E;", "h = h * 31 + $E;",
                    "w = w * 5 + $E;",
                    "f = f * 0.5f - $E;", "s[$E & 3] = $E;", "t[1] += $E;", "x.value += $E;", "y.value = $E;");
            case 3 -> expand(3, "{ int[] u = s; s = t; t = u; }", "s = new int[] {$E, t[0], s[1], $E};", "t = s;",
                    "t = s.clone();", "given = $C ? s : data;", "{ Cell u = x; x = y; y = u; }", "y = x;",
                    "x = new Cell($E);", "z = $C ? y : held;", "{ int u = a; a = b; b = u; }");
            case 4 -> inHelper ? expand(2, "if ($C) return h + $E;")
                    : expand(2, "h ^= helper(i, $E, $C ? t : data);", "if ($C && i % 4 == 1) { out(h + $E); return; }");
            case 5 -> loops.isEmpty() ? expand(3, "h += $E;")
                    : expand(3, "if ($C) ") + any("break ", "continue ") + any(loops.toArray(String[]::new)) + ";";
            case 6, 7 -> expand(3, "if ($C) ") + block(depth) + (random.nextBoolean() ? " else " + block(depth) : "");
            case 8 -> expand(3, "switch ($E % 5) {\n") + Stream.of("case 0:", any("case 1:", "case 900:"), "default:",
                    "case -2:").map(label -> label + block(depth) + any(" break;\n", "\n"))
                    .collect(Collectors.joining()) + "}";
            default -> loop(depth);
        };
    }

    private String loop(int depth) {
        String counter = "k" + names++;
        String label = "loop" + names;
        String[] parts = expand(2, "@: for (int # = 0; # < Math.min($E, 5); #++) ~ ",
                "@: for (int # = $E & 7; # >= 0; # -= 2) ~ ", "@: for (int # = i % 4; # <= (p & 7); #++) ~ ",
                "@: for (int # : new int[] {$E, 2, $E}) ~ ", "@: for (int # = Integer.MAX_VALUE - 2; # > 0; #++) ~ ",
                "{ int # = 0; @: while (#++ < 4 && $C) ~ }", "{ int # = 0; @: do ~ while (++# < 3 && $C); }",
                "@: for (int # = 1; # != 16; # *= 2) ~ ").replace("#", counter).replace("@", label).split("~");
        counters.add(counter);
        loops.add(label);
        String body = block(depth);
        counters.remove(counter);
        loops.remove(label);
        return parts[0] + body + parts[1];
    }
}
