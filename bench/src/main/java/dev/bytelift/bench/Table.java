package dev.bytelift.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Rows of cells, printed as Markdown that also lines up in a terminal. The first column is text, the rest figures. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(List<String> headings) {
        rows.add(headings);
    }

    /** Three digits, or a dash for no value. */
    static String number(double value) {
        return Double.isFinite(value) ? new BigDecimal(value, new MathContext(3)).toPlainString() : "-";
    }

    void add(List<String> cells) {
        rows.add(cells);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < rows.size(); row++) {
            StringBuilder rule = new StringBuilder();
            for (int column = 0; column < rows.get(0).size(); column++) {
                int width = width(column);
                text.append(String.format("| %" + (column == 0 ? -width : width) + "s ", rows.get(row).get(column)));
                rule.append('|').append("-".repeat(width + 1)).append(column == 0 ? '-' : ':');
            }
            text.append("|\n").append(row == 0 ? rule + "|\n" : "");
        }
        return text.toString();
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
