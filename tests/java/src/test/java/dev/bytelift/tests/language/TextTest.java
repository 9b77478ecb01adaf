package dev.bytelift.tests.language;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.bytelift.Kernel;
import dev.bytelift.tests.language.support.Devices;
import dev.bytelift.tests.language.support.Probe;
import dev.bytelift.tests.language.support.Twins;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

/** Reading strings, and printing. */
class TextTest {
    private static final class Reader extends Probe {
        String text = "plain";
        final String[] words = {"", "größe", "\u4e2d\ud83d\ude00\0"};

        static int hash(String word) {
            int hash = 0;
            for (int k = 0; k < word.length(); k++) {
                hash = hash * 31 + word.charAt(k);
            }
            return hash;
        }

        @Override
        protected void item(int i) {
            out(text.length());
            out(text.charAt(i));
            out(hash(text));
            out(hash(words[i % 3]));
            out(words[i % 3].isEmpty());
            out("0123456789abcdef".charAt(i * 3));
            out(hash(i % 2 == 0 ? "\u00ff\u0100" : "odd"));
            out(hash(i > 2 ? text : "x"));
        }
    }

    @Test
    void lengthsAndCharacters() {
        Twins<Reader> twins = Twins.of(Reader::new).agree(5);
        twins.change(probe -> probe.text = "wide \u2603").agree(6);
        twins.change(probe -> probe.text = "abc").failAlike(4);
        twins.change(probe -> probe.text = "long enough").failAlike(7);
    }

    @Test
    void comparingSearchingAndSwitching() {
        Twins.agree(9, () -> new Probe() {
            // The first two have one hash code.
            final String[] words = {"Aa", "BB", "C#", "", "\ud83d\ude00 GATTACA"};
            final String mode = new String("add");

            @Override
            protected void item(int i) {
                String word = words[i % 5];
                out(mode.equals("add"));
                out("BB".equals(word));
                out(word.equals(null));
                out(word.hashCode());
                out(word.startsWith("B"));
                out(word.indexOf(i == 4 ? 0x1f600 : 'A'));
                out("ACGT".indexOf('A' + i));
                for (char letter : mode.toCharArray()) {
                    out(letter);
                }
                switch (word) {
                    case "Aa":
                        out(1);
                        break;
                    case "BB":
                    case "":
                        out(2);
                        break;
                    default:
                        out(3);
                }
            }
        });
    }

    private static void report(int i) {
        System.out.println("100% \"plain\"\t\u00e9");
        System.out.println();
        System.out.println(i);
        System.out.println(i * 0.1f);
        System.out.println(i * 1e-5);
        System.out.println((long) i << 40);
        System.out.println((char) ('A' + i));
        System.out.println(i > 2);
        System.out.print(i);
        System.out.print(" and ");
        System.out.println("item " + i + " of " + 0.5 * i);
        for (int k = 0; k < i; k++) {
            System.out.printf("%3d|%-8.3f|%x|%c|%b|%s|%e%%%n", k, i / 7f, -1L * k, (char) ('a' + k), k == 1,
                    "text", 1e9 * k);
        }
    }

    private static String printedBy(Runnable action) {
        PrintStream original = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true));
        try {
            action.run();
        } finally {
            System.setOut(original);
        }
        return bytes.toString();
    }

    @Test
    void printingGivesTheJvmsText() {
        Kernel kernel = new Kernel() {
            @Override
            public void run() {
                if (getGlobalId() == 3) {
                    report(getGlobalId());
                }
            }
        };
        assertEquals(printedBy(() -> report(3)), printedBy(() -> kernel.execute(8)));
        Devices.assertRanOnDevice(kernel);
        assertEquals("", printedBy(() -> kernel.execute(3)));
    }
}
