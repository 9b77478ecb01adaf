package dev.bytelift.internal.launch;

import java.lang.ref.WeakReference;

/** The handle of what devices hold of one array, and who wants it kept. {@link Residents} guards the counts. */
final class Resident extends WeakReference<Object> {
    final long handle = NativeRuntime.createResident();
    final int arrayHash;
    Runnable release;
    /** The next resident whose array has the same identity hash. */
    Resident sibling;

    /** Explicit kernels that have used the array and are not closed. */
    int users;
    int scopes;
    /** Operations under way that are neither of the above. */
    int holds;
    /** A kernel may have reached the array through a static field, so other code may too. */
    boolean viaStatic;

    Resident(Object array) {
        super(array);
        arrayHash = System.identityHashCode(array);
    }
}
