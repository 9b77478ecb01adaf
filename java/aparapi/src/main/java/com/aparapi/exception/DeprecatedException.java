package com.aparapi.exception;

import com.aparapi.internal.exception.AparapiException;

/** Never thrown; it lets programs that name it link. */
public class DeprecatedException extends AparapiException {
    private static final long serialVersionUID = 1L;

    public DeprecatedException(String message) {
        super(message);
    }
}
