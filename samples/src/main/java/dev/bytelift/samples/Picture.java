package dev.bytelift.samples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/** Pixels as 0xRRGGBB, row by row. Kernels use it like any other object. */
record Picture(int width, int height, int[] pixels) {
    Picture(int width, int height) {
        this(width, height, new int[width * height]);
    }

    /** Beyond an edge, the nearest pixel. */
    int get(int x, int y) {
        return pixels[Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)];
    }

    /** Each part of the colour is from 0 to 1. */
    void set(int x, int y, float red, float green, float blue) {
        pixels[y * width + x] = level(red) << 16 | level(green) << 8 | level(blue);
    }

    private static int level(float part) {
        return (int) (255 * Math.min(Math.max(part, 0), 1) + 0.5f);
    }

    void write(Path file) throws IOException {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, pixels, 0, width);
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
        System.out.println("Wrote " + file);
    }
}
