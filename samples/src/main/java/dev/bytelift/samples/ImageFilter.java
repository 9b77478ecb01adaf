package dev.bytelift.samples;

import dev.bytelift.Parallel;
import java.io.IOException;

/** Finds the edges in a picture with Sobel's filter, and draws them dark on white. */
public final class ImageFilter {
    private ImageFilter() {
    }

    private static float brightness(int pixel) {
        return (0.299f * (pixel >> 16) + 0.587f * (pixel >> 8 & 255) + 0.114f * (pixel & 255)) / 255;
    }

    private static Picture edges(Picture source) {
        Picture target = new Picture(source.width(), source.height());
        Parallel.forEach(source.width(), source.height(), (x, y) -> {
            float across = 0;
            float down = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    float value = brightness(source.get(x + dx, y + dy));
                    across += dx * (2 - Math.abs(dy)) * value;
                    down += dy * (2 - Math.abs(dx)) * value;
                }
            }
            float grey = 1 - (float) Math.sqrt(across * across + down * down);
            target.set(x, y, grey, grey, grey);
        });
        return target;
    }

    public static void main(String[] words) throws IOException {
        Arguments arguments = Arguments.parse(words, 1600, 16_384, "edges.png");
        edges(Mandelbrot.draw(arguments.size())).write(arguments.file());
    }
}
