package dev.bytelift.internal.host;

/**
 * A receiver that meets many sizes and gains nothing from a translation for each. Its code is not specialised on the
 * numbers and array lengths that the classes of its package hold, apart from the lengths of local arrays.
 */
public interface SizeAgnostic {
}
