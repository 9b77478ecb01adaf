package dev.bytelift.bench.everyday;

import dev.bytelift.Range;
import dev.bytelift.bench.programs.Program;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import javax.tools.ToolProvider;

/** {@link Matvec}, with its matrix in a mapped file or in a memory segment. */
public final class MatvecOffHeap extends Program {
    private static final int FIRST_RELEASE_WITH_SEGMENTS = 22;

    private final int n;
    private final Matrix a;
    private final float[] x;
    private final float[] y;

    /** A square matrix. */
    public interface Matrix {
        float at(int row, int column, int side);
    }

    private interface Storage {
        Matrix copyOf(float[] values) throws IOException, ReflectiveOperationException;
    }

    private MatvecOffHeap(int n, Storage storage) {
        this.n = n;
        try {
            a = storage.copyOf(input(n * n));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        x = input(n);
        y = output(n);
        launch(Range.create(n));
    }

    static Program mapped(int n) {
        return new MatvecOffHeap(n, MatvecOffHeap::inFile);
    }

    static Program segment(int n) {
        return new MatvecOffHeap(n, MatvecOffHeap::inSegment);
    }

    /** The benchmark is built for Java 17, so the segment's class is compiled when it is needed. */
    static boolean hasSegments() {
        return Runtime.version().feature() >= FIRST_RELEASE_WITH_SEGMENTS
                && ToolProvider.getSystemJavaCompiler() != null;
    }

    @Override
    public void run() {
        int row = getGlobalId();
        float sum = 0;
        for (int k = 0; k < n; k++) {
            sum += a.at(row, k, n) * x[k];
        }
        y[row] = sum;
    }

    private static Matrix inFile(float[] values) throws IOException {
        try (FileChannel file = FileChannel.open(Files.createTempFile("matrix", ".bin"), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, (long) Float.BYTES * values.length)
                    .order(ByteOrder.LITTLE_ENDIAN);
            mapped.asFloatBuffer().put(values);
            return (row, column, side) -> mapped.getFloat(Float.BYTES * (row * side + column));
        }
    }

    private static Matrix inSegment(float[] values) throws IOException, ReflectiveOperationException {
        Path folder = Files.createTempDirectory("segment");
        Path source = folder.resolve("SegmentMatrix.java");
        for (Path made : new Path[] {folder, source, folder.resolve("SegmentMatrix.class")}) {
            made.toFile().deleteOnExit();
        }
        try (InputStream text = MatvecOffHeap.class.getResourceAsStream("SegmentMatrix.java")) {
            Files.copy(text, source);
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()) != 0) {
            throw new IllegalStateException("cannot compile " + source);
        }
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Matrix.class.getClassLoader());
        return (Matrix) loader.loadClass("SegmentMatrix").getConstructor(float[].class).newInstance((Object) values);
    }
}
