package com.aparapi.natives;

import dev.bytelift.internal.NativeLibrary;
import java.io.IOException;

/** Aparapi's programs may load its native library ahead of their first kernel. */
public class NativeLoader {
    public NativeLoader() {
    }

    /**
     * Loads Bytelift's native library.
     *
     * @throws IOException if it cannot be loaded; kernels then run on JVM threads
     */
    public static void load() throws IOException {
        if (!NativeLibrary.isAvailable()) {
            throw new IOException(NativeLibrary.problem());
        }
    }
}
