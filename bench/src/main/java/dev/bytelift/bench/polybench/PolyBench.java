package dev.bytelift.bench.polybench;

import static dev.bytelift.bench.programs.Suite.of;

import dev.bytelift.bench.programs.Suite;

/**
 * The programs of PolyBench/GPU, written from their mathematical definitions. The sizes are for a GPU, for a CPU and
 * for tests.
 */
public final class PolyBench {
    public static final Suite SUITE = new Suite()
            .add("2dconv", Convolution2d::new, 8192, 2048, 50)
            .add("3dconv", Convolution3d::new, 384, 128, 20)
            .add("2mm", TwoProducts::new, 2048, 384, 50)
            .add("3mm", ThreeProducts::new, 2048, 320, 50)
            .add("atax", Atax::new, 8192, 2048, 50)
            .add("bicg", Bicg::new, 8192, 2048, 50)
            .add("gemm", Gemm::new, 2048, 384, 50)
            .add("gesummv", Gesummv::new, 8192, 2048, 50)
            .add("gramschmidt", GramSchmidt::new, 512, 256, 20)
            .add("mvt", Mvt::new, 8192, 2048, 50)
            .add("syrk", Syrk::new, 2048, 512, 50)
            .add("syr2k", Syr2k::new, 2048, 384, 50)
            .add("correlation", s -> new Correlation(s[0], s[1]), of(1024, 1024), of(384, 512), of(50, 37))
            .add("covar", s -> new Covar(s[0], s[1]), of(2048, 4096), of(384, 512), of(50, 37))
            .add("fdtd-2d", s -> new Fdtd2d(s[0], s[1]), of(2048, 100), of(512, 20), of(50, 3))
            .add("adi", s -> new Adi(s[0], s[1]), of(2048, 5), of(512, 5), of(50, 3))
            .add("doitgen", Doitgen::new, 256, 96, 20)
            .add("gemver", Gemver::new, 8192, 2048, 50)
            .add("jacobi-1d", s -> new Jacobi1d(s[0], s[1]), of(1 << 22, 100), of(1 << 18, 50), of(500, 3))
            .add("jacobi-2d", s -> new Jacobi2d(s[0], s[1]), of(4096, 20), of(1024, 10), of(50, 3))
            .add("lu", Lu::new, 1024, 256, 20);

    private PolyBench() {
    }
}
