package dev.bytelift.tests.random;

/** The device and the JVM disagree. */
final class Mismatch extends AssertionError {
    private static final long serialVersionUID = 1;

    /** What a reduced program must still show. */
    enum Kind { VALUE, EXCEPTION, LEFTOVER, TEXT, DID_NOT_RUN }

    final Kind kind;

    Mismatch(Kind kind, String detail) {
        super(kind + ": " + detail);
        this.kind = kind;
    }
}
