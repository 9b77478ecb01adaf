package dev.bytelift.internal.threads;

import dev.bytelift.Parallel;
import dev.bytelift.internal.host.Delegating;
import java.util.function.IntConsumer;

/** The kernels behind {@link Parallel}. */
public sealed interface ForEach extends Delegating {
    /** The work of one item. */
    void run();

    int dimensions();

    /** A loop in one dimension. */
    record Line(IntConsumer body) implements ForEach {
        @Override
        public void run() {
            body.accept(WorkItem.getGlobalId());
        }

        @Override
        public int dimensions() {
            return 1;
        }

        @Override
        public Class<?> delegateClass() {
            return body.getClass();
        }
    }

    /** A loop in two dimensions. */
    record Rectangle(Parallel.Body2D body) implements ForEach {
        @Override
        public void run() {
            body.accept(WorkItem.getGlobalId(0), WorkItem.getGlobalId(1));
        }

        @Override
        public int dimensions() {
            return 2;
        }

        @Override
        public Class<?> delegateClass() {
            return body.getClass();
        }
    }

    /** A loop in three dimensions. */
    record Box(Parallel.Body3D body) implements ForEach {
        @Override
        public void run() {
            body.accept(WorkItem.getGlobalId(0), WorkItem.getGlobalId(1), WorkItem.getGlobalId(2));
        }

        @Override
        public int dimensions() {
            return 3;
        }

        @Override
        public Class<?> delegateClass() {
            return body.getClass();
        }
    }
}
