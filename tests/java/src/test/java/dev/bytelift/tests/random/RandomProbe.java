package dev.bytelift.tests.random;

import static dev.bytelift.tests.language.support.Edges.sample;

import dev.bytelift.tests.language.support.Probe;

/** The host's data for a random program. */
public abstract class RandomProbe extends Probe {
    protected final int[] data = sample(64);
    protected int p = 3;
    protected int q = 10;

    protected RandomProbe() {
    }
}
