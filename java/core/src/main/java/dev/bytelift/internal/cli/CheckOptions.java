package dev.bytelift.internal.cli;

import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The command line of {@code check}, which is that of the bytelift command. */
final class CheckOptions {
    static final String USAGE = """
            Usage: java -jar bytelift.jar check [OPTION...] [PATH...]

            Reports on every kernel in jars, folders or .class files (default: the class path).

              -cp, --class-path PATH   Folders, jars and DIR/*, separated by '%s'
              --entry METHOD           The method of a Kernel to start from (default: run)
              -o, --output FILE        Write to this file
              --json                   Print the result or the diagnostics as JSON
              --fast-math              As if each kernel had @FastMath
              --unchecked              As if each kernel had @Unchecked
              --release N              Read multi-release jars as this Java does (default: the running one)
              --require-kernels        Fail if there is no kernel at all

            Exit status: 0 on success, 1 for input that cannot be read or translated, 2 for wrong usage.
            """.formatted(File.pathSeparator);

    final List<String> targets = new ArrayList<>();
    final List<String> classPaths = new ArrayList<>();
    String entry = "run";
    String outputFile;
    int release = Runtime.version().feature();
    boolean json;
    boolean fastMath;
    boolean unchecked;
    boolean requiresKernels;
    boolean help;

    /** Throws IllegalArgumentException for wrong usage. */
    CheckOptions(List<String> arguments) {
        Deque<String> words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.pop();
            if (word.matches("--(class-path|entry|output|release)=.*")) {
                words.push(word.substring(word.indexOf('=') + 1));
                word = word.substring(0, word.indexOf('='));
            }
            take(word, words);
        }
        if (!help && targets.isEmpty() && classPaths.isEmpty()) {
            throw new IllegalArgumentException("PATH is required");
        }
    }

    private void take(String word, Deque<String> rest) {
        switch (word) {
            case "-cp", "-classpath", "--class-path" -> classPaths.add(valueOf(word, rest));
            case "--entry" -> entry = valueOf(word, rest);
            case "-o", "--output" -> outputFile = valueOf(word, rest);
            case "--release" -> release = releaseOf(valueOf(word, rest));
            case "--json" -> json = true;
            case "--fast-math" -> fastMath = true;
            case "--unchecked" -> unchecked = true;
            case "--require-kernels" -> requiresKernels = true;
            case "-h", "--help" -> help = true;
            case "--" -> {
                targets.addAll(rest);
                rest.clear();
            }
            default -> {
                if (word.startsWith("-")) {
                    throw new IllegalArgumentException("no option is called " + word);
                }
                targets.add(word);
            }
        }
    }

    private static String valueOf(String option, Deque<String> rest) {
        if (rest.isEmpty()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return rest.pop();
    }

    private static int releaseOf(String text) {
        if (!text.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("--release must be a number such as 17, not \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
