package dev.bytelift.tests.random;

import dev.bytelift.Range;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;

/** Runs a kernel's items as plain Java, with none of Bytelift's help. An item that fails stops only its own group. */
final class Oracle {
    private static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    });

    /** Buffers compare by identity, as arrays do. */
    record Write(Object array, int index, long bits) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Write write && array == write.array && index == write.index && bits == write.bits;
        }

        @Override
        public int hashCode() {
            return (System.identityHashCode(array) + index) * 31 + Long.hashCode(bits);
        }
    }

    record Item(int x, int y, int z) {
    }

    /** Unwinds an item whose group has failed. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    final Range range;
    final Map<Item, Throwable> failures = new ConcurrentHashMap<>();
    final Set<Write> writes = ConcurrentHashMap.newKeySet();
    int pass;

    private final RandomKernel kernel;
    private final boolean notesWrites;
    private final ThreadLocal<Item> current = new ThreadLocal<>();
    private Phaser barrier;

    Oracle(RandomKernel kernel, boolean notesWrites) {
        this.kernel = kernel;
        this.notesWrites = notesWrites;
        range = kernel.range();
        kernel.oracle = this;
    }

    /** Leaves {@code pass} at the one that failed, if any did. */
    void run(int passes, boolean inGroups) {
        Item whole = new Item(range.getGlobalSize(0), range.getGlobalSize(1), range.getGlobalSize(2));
        Item single = new Item(1, 1, 1);
        Item group = inGroups ? new Item(range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2)) : single;
        for (pass = 0; pass < passes; pass++) {
            for (Item first : itemsOf(new Item(0, 0, 0), whole, group)) {
                if (inGroups) {
                    runGroup(itemsOf(first, group, single));
                } else {
                    kernel.own = RandomKernel.OWN_AT_START;
                    runItem(first);
                }
            }
            if (!failures.isEmpty()) {
                return;
            }
        }
    }

    private static List<Item> itemsOf(Item first, Item size, Item step) {
        List<Item> items = new ArrayList<>();
        for (int z = 0; z < size.z; z += step.z) {
            for (int y = 0; y < size.y; y += step.y) {
                for (int x = 0; x < size.x; x += step.x) {
                    items.add(new Item(first.x + x, first.y + y, first.z + z));
                }
            }
        }
        return items;
    }

    private void runGroup(List<Item> items) {
        for (Object local : kernel.stock.locals) {
            int length = Array.getLength(local);
            System.arraycopy(Array.newInstance(local.getClass().getComponentType(), length), 0, local, 0, length);
        }
        int failuresBefore = failures.size();
        barrier = new Phaser(items.size()) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return failures.size() > failuresBefore;
            }
        };
        items.stream().map(item -> CompletableFuture.runAsync(() -> {
            runItem(item);
            barrier.arriveAndDeregister();
        }, THREADS)).toList().forEach(CompletableFuture::join);
    }

    private void runItem(Item item) {
        current.set(item);
        try {
            kernel.run();
        } catch (RuntimeException | AssertionError e) {
            if (!(e instanceof Abandoned)) {
                failures.put(item, e);
            }
        }
    }

    int id(int dimension) {
        Item item = current.get();
        return dimension == 0 ? item.x : dimension == 1 ? item.y : item.z;
    }

    void meet() {
        barrier.arriveAndAwaitAdvance();
        if (barrier.isTerminated()) {
            throw new Abandoned();
        }
    }

    void noteWrite(Object array, int index) {
        if (notesWrites) {
            writes.add(new Write(array, index, Stock.bits(array, index)));
        }
    }
}
