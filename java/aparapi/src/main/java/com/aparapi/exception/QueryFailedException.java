package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** The limits of a kernel are unknown, because it cannot be built for the device. */
public class QueryFailedException extends AparapiException {
    private static final long serialVersionUID = 1L;

    public QueryFailedException(String message) {
        super(message);
    }

    public QueryFailedException(String message, Throwable cause) {
        super(message, cause);
    }

    public QueryFailedException(Throwable cause) {
        super(cause);
    }
}
