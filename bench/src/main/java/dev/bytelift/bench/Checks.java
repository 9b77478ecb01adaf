package dev.bytelift.bench;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The places where OpenCL C from the translator can still fail.
 *
 * @param total all of them
 * @param inLoops those in a loop, or in a function that a loop might call
 */
public record Checks(int total, int inLoops) {
    public static Checks in(String source) {
        int total = 0;
        int inLoops = 0;
        // For each open brace, whether what it encloses may run repeatedly.
        Deque<Boolean> repeats = new ArrayDeque<>();
        boolean inKernel = false;
        for (String line : source.replaceAll("//.*", "").lines().map(String::strip).toList()) {
            inKernel |= line.startsWith("kernel ");
            boolean repeated = !inKernel || repeats.contains(true) || line.matches("(while|for|do)\\b.*");
            if (line.contains("record_failure(failure_record")) {
                total++;
                inLoops += repeated ? 1 : 0;
            }
            for (char character : line.toCharArray()) {
                if (character == '{') {
                    repeats.push(repeated);
                } else if (character == '}') {
                    repeats.pop();
                }
            }
        }
        return new Checks(total, inLoops);
    }
}
