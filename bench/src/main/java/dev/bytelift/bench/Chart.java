package dev.bytelift.bench;

import dev.bytelift.bench.Result.Figure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A run as SVG: a line for each workload, with a mark for each contender's time relative to Bytelift's. */
final class Chart {
    private static final int WIDTH = 860;
    private static final int LEFT = 130;
    private static final int RIGHT = 100;
    private static final int TOP = 100;
    private static final int LINE = 17;
    /** The axis, in powers of two. Marks beyond it stand at its ends. */
    private static final int LEAST = -4;
    private static final int MOST = 7;
    /** By contender, in colours and shapes that tell apart without the other. */
    private static final List<String> MARKS = List.of(
            "<circle r='6' fill='#0072b2'/>",
            "<circle r='4.5' fill='white' stroke='#0072b2' stroke-width='2'/>",
            "<rect x='-5' y='-5' width='10' height='10' fill='#d55e00'/>",
            "<path d='M0-6L6 5H-6Z' fill='#777'/>",
            "<path d='M0-7L7 0L0 7L-7 0Z' fill='#009e73'/>",
            "<path d='M0-5L5 0L0 5L-5 0Z' fill='white' stroke='#009e73' stroke-width='2'/>",
            "<path d='M-5-5L5 5M5-5L-5 5' stroke='#cc79a7' stroke-width='3'/>",
            "<path d='M0-6V6M-6 0H6' stroke='#56b4e9' stroke-width='2.5'/>",
            "<path d='M0 5L5-4H-5Z' fill='white' stroke='#e69f00' stroke-width='2'/>",
            "<rect x='-4' y='-4' width='8' height='8' fill='#56b4e9'/>",
            "<rect x='-4' y='-4' width='8' height='8' fill='white' stroke='#56b4e9' stroke-width='2'/>");

    private final Run run;
    private final Map<String, List<String>> suites;
    private final StringBuilder svg = new StringBuilder();

    private Chart(Run run) {
        this.run = run;
        suites = run.workloads().stream()
                .collect(Collectors.groupingBy(Suites::suiteOf, LinkedHashMap::new, Collectors.toList()));
    }

    static String of(Run run) {
        return new Chart(run).draw();
    }

    private String draw() {
        int bottom = TOP + LINE * (run.workloads().size() + suites.size());
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                WIDTH, bottom + 50);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add("<text x='20' y='28' font-size='16' font-weight='bold'>Time relative to Bytelift: %s</text>",
                escape(run.device()));
        int x = 26;
        for (Contender contender : run.contenders(Figure.MILLIS)) {
            mark(contender, x, 56);
            add("<text x='%d' y='60'>%s</text>", x + 12, contender.title);
            x += 36 + 7 * contender.title.length();
        }
        for (int power = LEAST; power <= MOST; power++) {
            add("<path d='M%.1f %dV%d' stroke='%s'/>", position(power), TOP - 12, bottom - 8,
                    power == 0 ? "#0072b2" : "#e4e4e4");
            for (int y : List.of(TOP - 18, bottom + 10)) {
                add("<text x='%.1f' y='%d' text-anchor='middle'>%s%s</text>", position(power), y,
                        power < 0 ? "1/" + (1 << -power) : 1 << power, power == MOST ? "+" : "");
            }
        }
        add("<text x='%.1f' y='%d' text-anchor='end' fill='#555'>faster than Bytelift</text>", position(0) - 10,
                bottom + 34);
        add("<text x='%.1f' y='%d' fill='#555'>slower than Bytelift</text>", position(0) + 10, bottom + 34);
        int y = TOP;
        for (Map.Entry<String, List<String>> suite : suites.entrySet()) {
            add("<rect x='10' y='%d' width='%d' height='%d' fill='#eee'/>", y - LINE / 2, WIDTH - 20, LINE);
            add("<text x='20' y='%d' font-weight='bold'>%s</text>", y + 4, suite.getKey());
            y += LINE;
            for (String workload : suite.getValue()) {
                drawLine(workload, y);
                y += LINE;
            }
        }
        return svg + "</svg>\n";
    }

    private void drawLine(String workload, int y) {
        double own = run.millis(workload, Contender.BYTELIFT);
        add("<path d='M%d %dH%d' stroke='#f0f0f0'/>", LEFT, y, WIDTH - RIGHT);
        add("<text x='20' y='%d'>%s</text>", y + 4, escape(workload));
        add("<text x='%d' y='%d' text-anchor='end' fill='#0072b2'>%s ms</text>", WIDTH - 12, y + 4, Table.number(own));
        for (Contender contender : Contender.values()) {
            double power = Math.log(run.millis(workload, contender) / own) / Math.log(2);
            if (!Double.isNaN(power)) {
                mark(contender, position(Math.max(LEAST, Math.min(power, MOST))), y);
            }
        }
    }

    private static double position(double power) {
        return LEFT + (power - LEAST) / (MOST - LEAST) * (WIDTH - LEFT - RIGHT);
    }

    private void mark(Contender contender, double x, int y) {
        add("<g transform='translate(%.1f %d)'>%s</g>", x, y, MARKS.get(contender.ordinal()));
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
