package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;

/** A 3 x 3 convolution over all channels of an image that is padded with zeros. */
final class ConvLayer extends Program {
    private final int n;
    private final int channels;
    private final float[] in;
    private final float[] weights;
    private final float[] out;

    ConvLayer(int n, int channels, int filters) {
        this.n = n;
        this.channels = channels;
        in = input(channels * n * n);
        weights = input(filters * channels * 9);
        out = output(filters * n * n);
        launch(Range.create3D(n, n, filters));
    }

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        int filter = getGlobalId(2);
        float sum = 0;
        for (int c = 0; c < channels; c++) {
            for (int ky = 0; ky < 3; ky++) {
                for (int kx = 0; kx < 3; kx++) {
                    int iy = y + ky - 1;
                    int ix = x + kx - 1;
                    if (iy >= 0 && iy < n && ix >= 0 && ix < n) {
                        sum += in[(c * n + iy) * n + ix] * weights[((filter * channels + c) * 3 + ky) * 3 + kx];
                    }
                }
            }
        }
        out[(filter * n + y) * n + x] = sum;
    }
}
