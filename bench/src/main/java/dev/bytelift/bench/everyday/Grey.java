package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** The brightness of pixels whose three colours are interleaved bytes. */
final class Grey extends Program {
    private final byte[] rgb;
    private final byte[] grey;

    Grey(int n) {
        rgb = inputBytes(3 * n);
        grey = outputBytes(n);
        launch(Range.create(n));
    }

    @Override
    public void run() {
        int i = getGlobalId();
        int r = rgb[3 * i] & 0xff;
        int g = rgb[3 * i + 1] & 0xff;
        int b = rgb[3 * i + 2] & 0xff;
        grey[i] = (byte) ((77 * r + 150 * g + 29 * b) >> 8);
    }
}
