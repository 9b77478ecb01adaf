package dev.bytelift.bench.everyday;

import static dev.bytelift.bench.programs.Suite.of;

import dev.bytelift.bench.programs.Suite;

/** Common kernels, spelled as a user first writes them. The sizes are for a GPU, for a CPU and for tests. */
public final class Everyday {
    public static final Suite SUITE = new Suite()
            .add("matvec", Matvec::new, 8192, 2048, 50)
            .add("matvec-mapped", MatvecOffHeap::mapped, 8192, 2048, 50)
            .add("matvec-t", MatvecTransposed::new, 8192, 2048, 50)
            .add("matvec-q8", s -> new MatvecQuantised(s[0], s[1]), of(14_336, 4096), of(2048, 2048), of(50, 96))
            .add("linear", s -> new Linear(s[0], s[1], s[2]), of(4096, 3072, 4096), of(256, 768, 512), of(20, 50, 37))
            .add("outer-only", OuterOnly::new, 2048, 384, 50)
            .add("covariance", s -> new Covariance(s[0], s[1]), of(4096, 4096), of(384, 512), of(50, 37))
            .add("batched", s -> new Batched(s[0], s[1]), of(4096, 64), of(64, 64), of(5, 12))
            .add("dgemm", Dgemm::new, 4096, 384, 50)
            .add("hand-tiled", HandTiled::new, 4096, 384, 48)
            .add("transpose", Transpose::new, 8192, 2048, 50)
            .add("softmax", s -> new Softmax(s[0], s[1]), of(16_384, 4096), of(1024, 1024), of(50, 37))
            .add("histogram", Histogram::new, 1 << 26, 1 << 22, 5000)
            .add("heat3d", Heat3d::new, 512, 128, 20)
            .add("conv-layer", s -> new ConvLayer(s[0], s[1], s[2]), of(512, 128, 128), of(96, 32, 32), of(20, 3, 5))
            .add("nearest", s -> new Nearest(s[0], s[1], s[2]), of(16_384, 16_384, 128), of(512, 1024, 128),
                    of(50, 37, 12))
            .add("grey", Grey::new, 1 << 26, 1 << 22, 5000);

    static {
        if (MatvecOffHeap.hasSegments()) {
            SUITE.add("matvec-segment", MatvecOffHeap::segment, 8192, 2048, 50);
        }
    }

    private Everyday() {
    }

    /** Whether the workload's data is off the heap, where Aparapi cannot reach it. */
    public static boolean isOffHeap(String workload) {
        return workload.equals("matvec-mapped") || workload.equals("matvec-segment");
    }
}
