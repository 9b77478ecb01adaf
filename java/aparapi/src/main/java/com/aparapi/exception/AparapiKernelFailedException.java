package com.aparapi.exception;

/** Never thrown: a launch throws the kernel's own exception. */
public class AparapiKernelFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public AparapiKernelFailedException(String message) {
        super(message);
    }

    public AparapiKernelFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiKernelFailedException(String message, Throwable cause, boolean enableSuppression,
            boolean writableStackTrace) {
        super(message, cause, enableSuppression, writableStackTrace);
    }
}
