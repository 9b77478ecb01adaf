import dev.bytelift.bench.everyday.MatvecOffHeap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** It needs Java 22, and is compiled by the workload that uses it. */
public final class SegmentMatrix implements MatvecOffHeap.Matrix {
    private final MemorySegment values;

    public SegmentMatrix(float[] values) {
        this.values = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_FLOAT, values);
    }

    @Override
    public float at(int row, int column, int side) {
        return values.getAtIndex(ValueLayout.JAVA_FLOAT, (long) row * side + column);
    }
}
