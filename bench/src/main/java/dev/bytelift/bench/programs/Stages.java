package dev.bytelift.bench.programs;

import dev.bytelift.Range;

/**
 * A program of up to four kernels. Bytelift runs each as a kernel of its own. Aparapi's kernels cannot share arrays on
 * the device, so it gets one that branches on a field, as its users write.
 */
public abstract class Stages extends Program {
    protected static final int FIRST = 0;
    protected static final int SECOND = 1;
    protected static final int THIRD = 2;
    protected static final int FOURTH = 3;

    /** The counter of the host's loop around the launches. */
    protected int step;
    /** The stage that runs. Aparapi does not see a private field of a superclass. */
    protected int current;

    protected abstract void first();

    protected abstract void second();

    protected void third() {
    }

    protected void fourth() {
    }

    protected final void launch(int stage, Range range) {
        launch(stage, range, 0);
    }

    protected final void launch(int stage, Range range, int atStep) {
        add(new Launch(stage, atStep, range));
    }

    @Override
    public final void run() {
        if (current == FIRST) {
            first();
        } else if (current == SECOND) {
            second();
        } else if (current == THIRD) {
            third();
        } else {
            fourth();
        }
    }

    @Override
    final void prepare(Launch launch) {
        current = launch.stage();
        step = launch.step();
    }

    @Override
    final Runnable body(int stage) {
        return switch (stage) {
            case FIRST -> this::first;
            case SECOND -> this::second;
            case THIRD -> this::third;
            default -> this::fourth;
        };
    }
}
