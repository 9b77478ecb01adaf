package dev.bytelift.internal;

/** Passes a kernel's exception on as it is. */
public final class Throwables {
    private Throwables() {
    }

    /** Throws {@code failure} even if it is checked. Write {@code throw rethrow(failure)}. */
    public static RuntimeException rethrow(Throwable failure) {
        return Throwables.<RuntimeException>throwAs(failure);
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> T throwAs(Throwable failure) throws T {
        throw (T) failure;
    }
}
