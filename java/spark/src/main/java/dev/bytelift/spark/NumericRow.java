package dev.bytelift.spark;

/** The inputs of one row, by their position from 0. None is null. It is valid only during the function's call. */
public final class NumericRow {
    private final BatchKernel batch;
    private final int index;

    NumericRow(BatchKernel batch, int index) {
        this.batch = batch;
        this.index = index;
    }

    /** {@return an input of any type, widened as Java does} */
    public double getDouble(int input) {
        return batch.isFloating()[input] ? Double.longBitsToDouble(bits(input)) : bits(input);
    }

    /**
     * {@return an input of bytes, shorts, ints or longs}
     *
     * @throws ClassCastException if it is one of floats or doubles
     */
    public long getLong(int input) {
        if (batch.isFloating()[input]) {
            throw new ClassCastException("input " + input + " has floats or doubles; read it with getDouble");
        }
        return bits(input);
    }

    long bits(int input) {
        return batch.inputs()[input * batch.results().length + index];
    }
}
