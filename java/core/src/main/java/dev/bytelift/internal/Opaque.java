package dev.bytelift.internal;

/** An object of the library that a kernel may refer to, and that a search for the kernel's arrays must not enter. */
public abstract class Opaque {
    protected Opaque() {
    }
}
