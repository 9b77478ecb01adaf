package dev.bytelift.spark;

import java.io.Serializable;
import java.util.Objects;

/**
 * A function of the user's, as one from a row to the bits of a result.
 *
 * @param original names the launches, and decides whether {@link dev.bytelift.FastMath} applies
 */
record Formula(Serializable original, SparkParallel.RowToLong bits) implements Serializable {
    Formula {
        Objects.requireNonNull(original, "function");
    }
}
