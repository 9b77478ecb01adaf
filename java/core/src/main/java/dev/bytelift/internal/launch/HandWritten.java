package dev.bytelift.internal.launch;

/** A receiver that needs no translation: a native kernel with the values of one launch. */
public interface HandWritten extends Call {
}
