package com.aparapi.exception;

/** A barrier that the program installed was interrupted. A launch throws the kernel's own exception instead. */
public class AparapiBrokenBarrierException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public AparapiBrokenBarrierException(String message) {
        super(message);
    }

    public AparapiBrokenBarrierException(Throwable cause) {
        super(cause);
    }

    public AparapiBrokenBarrierException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiBrokenBarrierException(String message, Throwable cause, boolean enableSuppression,
            boolean writableStackTrace) {
        super(message, cause, enableSuppression, writableStackTrace);
    }
}
