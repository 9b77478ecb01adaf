package dev.bytelift.tests.random;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The source of one class whose work items run several unrelated kernels in turn, because building costs far more than
 * running. The seed also decides the scenes in which it is launched.
 */
record Program(long seed, String source) {
    private static final Pattern KERNEL = Pattern.compile("void (kernel\\d+)\\(");
    /** Marks a line that a rule wrote inside a method, but that belongs to the class. */
    private static final String MEMBER = "^ ";
    /** The same for a part of a line. */
    private static final Pattern INLINE_MEMBER = Pattern.compile("\\^\\{(.*?)}\\^");
    /** Comes before any effect. The device cannot build the string, so the JVM must run these items. */
    private static final String HAND_OVER = "if ((cell + pass()) % 13 == 5 && data[cell & 63] != 12345) {\n"
            + "if (Integer.toString(cell).isEmpty()) return;\n}\nvisits[cell]++; wrote(visits, cell);\n"
            + MEMBER + "final int[] visits = stock.output(new int[cells]);\n";

    /** The same in a loop, by a test of floats. */
    private static final String HAND_OVER_IN_LOOP = "float seen = 0;\nfor (int turn = 0; turn < radius; turn++) {\n"
            + "float level = (cell * 7 + turn) % 61 + data[turn] * 0f;\n"
            + "if (level == 17) seen += Integer.toString(cell).length();\nseen += level;\n}\n"
            + HAND_OVER.replace("visits[cell]++", "visits[cell] += seen");

    /** A near miss for testing after the loop: an item that went on past the point would fail. */
    private static final String HAND_OVER_BEFORE_CHECK = HAND_OVER_IN_LOOP
            .replace("seen += Integer.toString(cell).length();", "{ seen += Integer.toString(cell).length(); break; }")
            .replace("seen += level;", "seen += 100 / (17 - (int) level);");

    /** A near miss for starting a vector again: its other items have had an effect by then. */
    private static final String HAND_OVER_BESIDE_STORE = HAND_OVER.replaceFirst("if",
            "if (cell % 3 == 0) { visits[cell] += 5; wrote(visits, cell); } else if");

    private static final List<String> HAND_OVERS =
            List.of(HAND_OVER, HAND_OVER_IN_LOOP, HAND_OVER_BEFORE_CHECK, HAND_OVER_BESIDE_STORE);

    /** Such a program runs each kernel twice and is too large to expand, so that its kernels become subroutines. */
    static boolean usesSubroutines(long seed) {
        return seed % 24 == 5;
    }

    /** Such a program can run only one pass. */
    static boolean storesObjects(long seed) {
        return seed % 24 == 0;
    }

    /** Such a program starts with objects that pile up. An item that runs out of room for them is handed over. */
    static boolean pilesUp(long seed) {
        return seed % 24 == 12 && !handsOver(seed);
    }

    static boolean handsOver(long seed) {
        return seed % 7 == 3 && !Family.of(seed).hasGroups();
    }

    static Program generate(long seed) {
        List<String> lines = new ArrayList<>(List.of("import dev.bytelift.*;", "import dev.bytelift.tests.random.*;",
                "import dev.bytelift.tests.random.Things.*;", "import java.util.*;", "import java.util.function.*;",
                "public final class Program" + seed + " extends RandomKernel {",
                "public Program" + seed + "(Scene scene) { super(scene); }"));
        String kind = storesObjects(seed) ? "storingProgram" : usesSubroutines(seed) ? "largeProgram"
                : pilesUp(seed) ? "pilingProgram" : "program";
        String text = new Grammar(randomFor(seed), Family.of(seed).ruleFiles()).expand(kind);
        String calls = KERNEL.matcher(text).results().map(kernel -> kernel.group(1) + "(x, y, cell);")
                .collect(Collectors.joining("\n"));
        if (usesSubroutines(seed)) {
            calls = "if (data[0] == 12345) own += Things.sprawl(data, cell);\n" + calls + "\n" + calls;
        }
        if (handsOver(seed)) {
            calls = HAND_OVERS.get((int) ((seed / 7 + seed / 84) % HAND_OVERS.size())) + calls;
        }
        INLINE_MEMBER.matcher(text).results().map(member -> member.group(1)).distinct().forEach(lines::add);
        List<String> body = INLINE_MEMBER.matcher(text).replaceAll("").replace("CALLS", calls).lines()
                .map(String::strip).filter(line -> !line.matches(";?")).toList();
        body.stream().filter(line -> line.startsWith(MEMBER)).forEach(line -> lines.add(line.substring(2)));
        body.stream().filter(line -> !line.startsWith(MEMBER)).forEach(lines::add);
        lines.add("}");
        return of(seed, lines);
    }

    static Program of(long seed, List<String> lines) {
        StringBuilder source = new StringBuilder();
        int depth = 0;
        for (String line : lines) {
            String text = line.strip();
            source.append("    ".repeat(Math.max(0, depth - (text.startsWith("}") ? 1 : 0)))).append(text).append('\n');
            depth += bracesOpenedBy(text);
        }
        return new Program(seed, source.toString());
    }

    static Program read(Path file) throws IOException {
        return new Program(Long.parseLong(file.getFileName().toString().replaceAll("\\D", "")), Files.readString(file));
    }

    static int bracesOpenedBy(String line) {
        return line.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
    }

    /** Neighbouring seeds would otherwise start alike. */
    static Random randomFor(long seed) {
        return new Random(seed * 0x9e3779b97f4a7c15L >>> 13);
    }

    String name() {
        return "Program" + seed;
    }

    int kernels() {
        return (int) KERNEL.matcher(source).results().count();
    }

    Path writeTo(Path folder) throws IOException {
        return Files.writeString(Files.createDirectories(folder).resolve(name() + ".java"), source);
    }
}
