package dev.bytelift.library;

/** Lets a stand-in leave a case to the JVM. */
final class Untranslated {
    private Untranslated() {
    }

    /** The lifter refuses this call, with these literals as its diagnostic. */
    static void stop(String reason, String advice) {
        throw new UnsupportedOperationException(reason + ". " + advice);
    }
}
