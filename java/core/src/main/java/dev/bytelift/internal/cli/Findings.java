package dev.bytelift.internal.cli;

import java.io.PrintStream;

/** Prints what the doctor finds as it goes, so that a driver that crashes leaves the rest on the screen. */
final class Findings {
    private final PrintStream out;

    Findings(PrintStream out) {
        this.out = out;
    }

    void section(String title) {
        out.println();
        out.println(title);
    }

    void ok(String finding) {
        print("ok", finding);
    }

    void note(String finding, String... advice) {
        print("note", finding, advice);
    }

    void problem(String finding, String... advice) {
        print("PROBLEM", finding, advice);
    }

    private void print(String verdict, String finding, String... advice) {
        out.printf("  %-8s %s%n", verdict, finding);
        for (String text : advice) {
            text.lines().forEach(line -> out.printf("  %-8s %s%n", "", line));
        }
    }
}
