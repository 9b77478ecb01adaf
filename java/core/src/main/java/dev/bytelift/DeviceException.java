package dev.bytelift;

/**
 * A device failed, or a kernel cannot run on it and the property {@code bytelift.fallback} is {@code false}.
 * Exceptions that a kernel's own code raises are never wrapped in this one.
 */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates an exception.
     *
     * @param message what went wrong
     */
    public DeviceException(String message) {
        super(message);
    }
}
