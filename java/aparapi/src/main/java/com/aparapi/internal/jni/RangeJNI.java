package com.aparapi.internal.jni;

/** The fields that {@link com.aparapi.Range} inherits. */
public abstract class RangeJNI {
    protected int globalSize_0 = 1;
    protected int localSize_0 = 1;
    protected int globalSize_1 = 1;
    protected int localSize_1 = 1;
    protected int globalSize_2 = 1;
    protected int localSize_2 = 1;
    protected int dims;
    protected boolean valid = true;
    protected boolean localIsDerived;

    public RangeJNI() {
    }
}
