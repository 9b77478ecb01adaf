package dev.bytelift.samples;

import dev.bytelift.Parallel;
import java.io.IOException;

/** Draws the Mandelbrot set, one work item for each pixel. */
public final class Mandelbrot {
    private static final int STEPS = 256;

    private Mandelbrot() {
    }

    private static int escapeTime(float real, float imaginary) {
        float x = 0;
        float y = 0;
        int step = 0;
        for (; step < STEPS && x * x + y * y < 4; step++) {
            float next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
        }
        return step;
    }

    static Picture draw(int width) {
        Picture picture = new Picture(width, (width * 3 + 3) / 4);
        float scale = 3.2f / width;
        Parallel.forEach(picture.width(), picture.height(), (x, y) -> {
            float glow = (float) Math.sqrt(escapeTime(x * scale - 2.3f, y * scale - 1.2f) % STEPS / 48f);
            picture.set(x, y, glow * glow * glow, glow * glow, glow);
        });
        return picture;
    }

    public static void main(String[] words) throws IOException {
        Arguments arguments = Arguments.parse(words, 1600, 16_384, "mandelbrot.png");
        draw(arguments.size()).write(arguments.file());
    }
}
