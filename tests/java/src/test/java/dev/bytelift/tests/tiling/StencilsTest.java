package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;

import dev.bytelift.Kernel;
import dev.bytelift.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The version for the interior is used only where it is right. */
class StencilsTest {
    private static final int WIDTH = 101;
    private static final int HEIGHT = 83;
    private static final Range ALL = Range.create2D(WIDTH, HEIGHT);
    private static final String INTERIOR_TEST = "if \\(.* >= 0L";

    @RegisterExtension
    final Variants variants = new Variants();
    private final float[] image = reals(WIDTH * HEIGHT);
    private final float[] out = reals(WIDTH * HEIGHT);

    @Test
    void clampedCoordinatesWithARadiusThatChanges() {
        class Blur extends Kernel {
            int radius;

            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                for (int dy = -radius; dy <= radius; dy++) {
                    for (int dx = -radius; dx <= radius; dx++) {
                        int column = Math.min(Math.max(x + dx, 0), WIDTH - 1);
                        int row = y + dy < 0 ? 0 : y + dy >= HEIGHT ? HEIGHT - 1 : y + dy;
                        out[y * WIDTH + x] += image[row * WIDTH + column] * dx;
                    }
                }
            }
        }
        Blur blur = new Blur();
        for (int radius : new int[] {2, 17, 0, -1}) {
            blur.radius = radius;
            variants.assertAgree(blur, ALL, out);
        }
        variants.assertSomeSourceHas(INTERIOR_TEST);
    }

    @Test
    void clampedLoopBoundsOverOneId() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId() % WIDTH;
                int y = getGlobalId() / WIDTH;
                float sum = 0;
                for (int row = Math.max(0, y - 1); row <= Math.min(HEIGHT - 1, y + 2); row++) {
                    for (int column = x - 3; column < x + 2; column++) {
                        if (column >= 0 && column < WIDTH) {
                            sum = sum * 0.5f + image[row * WIDTH + column];
                        }
                    }
                }
                out[getGlobalId()] += sum;
            }
        }, Range.create(WIDTH * HEIGHT), out);
        variants.assertSomeSourceHas(INTERIOR_TEST);
    }

    @Test
    void bordersThatAreSkippedAndOffsetsThatWrap() {
        class Edges extends Kernel {
            int shift;

            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                if (x == 0 || y < 1 || WIDTH - 1 - x <= 0 || y == getGlobalSize(1) - 1) {
                    return;
                }
                int at = y * WIDTH + x;
                out[at] += image[at - 1] + image[at + 1] - image[at - WIDTH] - image[at + WIDTH];
                out[at] += x - shift < 0 ? 1 : 2;
            }
        }
        Edges edges = new Edges();
        for (int shift : new int[] {40, Integer.MIN_VALUE + 50, Integer.MAX_VALUE}) {
            edges.shift = shift;
            variants.assertAgree(edges, ALL, out);
        }
        variants.assertSomeSourceHas(INTERIOR_TEST);
    }

    @Test
    void aMissingClampFailsInTheOneItemThatNeedsIt() {
        variants.assertFailAlike(new Kernel() {
            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                for (int d = -1; d <= 1; d++) {
                    out[y * WIDTH + x] += image[y * WIDTH + Math.max(x + d, 0)];
                }
            }
        }, ALL);
    }
}
