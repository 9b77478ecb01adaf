package com.aparapi.internal.kernel;

import java.util.concurrent.ForkJoinPool;

/** A barrier for programs that call {@code run()} from threads of their own. */
public interface IKernelBarrier extends ForkJoinPool.ManagedBlocker {
    void cancelBarrier();

    void breakBarrier(Throwable cause);
}
