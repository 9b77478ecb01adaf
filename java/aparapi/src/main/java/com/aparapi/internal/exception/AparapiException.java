package com.aparapi.internal.exception;

/** The base of the checked exceptions. */
public class AparapiException extends Exception {
    private static final long serialVersionUID = 1L;

    public AparapiException(String message) {
        super(message);
    }

    public AparapiException(String message, Throwable cause) {
        super(message, cause);
    }

    public AparapiException(Throwable cause) {
        super(cause);
    }
}
