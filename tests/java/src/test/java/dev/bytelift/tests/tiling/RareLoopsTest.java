package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bytelift.Atomics;
import dev.bytelift.Kernel;
import dev.bytelift.Range;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Loops at the edge of what a schedule may do with them. */
class RareLoopsTest {
    private static final int N = 24;

    @RegisterExtension
    final Variants variants = new Variants();
    private final float[] a = reals(N * 64);
    private final float[] b = reals(N * 64);
    private final float[] out = reals(N * N);

    /** {@link Variants} puts the property back. */
    @BeforeEach
    void drawSchedules() {
        System.setProperty("bytelift.tuning", "sample");
    }

    @Test
    void aStagedLoopWithALongStepStartsAtASharedCounter() {
        assumeTrue(Variants.AS_ON_GPU);
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                float best = -1e9f;
                for (int j = 0; j < N; j++) {
                    float sum = 0;
                    for (int k = j; k < 64; k += 2) {
                        sum += a[i * 64 + k] * b[j * 64 + k];
                    }
                    best = Math.max(best, sum);
                }
                out[i] = best;
            }
        }, Range.create(N), out);
        variants.assertSomeSourceHas("Schedule: .* shared=.* staged=");
    }

    @Test
    void aLoopThatIsTooLongToCountFailsAtOnce() {
        assumeTrue(Variants.AS_ON_GPU);
        class Rounds extends Kernel {
            int from = -2_000_000_000;
            int to = 2_000_000_000;

            @Override
            public void run() {
                int x = getGlobalId(0);
                int y = getGlobalId(1);
                float sum = 0;
                for (int round = x + y == 0 ? from : 0; round < (x + y == 0 ? to : 1); round++) {
                    sum += a[round];
                    for (int k = 0; k < N; k++) {
                        sum += a[y * N + k] * b[k * N + x];
                    }
                }
                out[y * N + x] = sum;
            }
        }
        variants.assertFailAlike(new Rounds(), Range.create2D(N, N));
    }

    @Test
    void aSearchAndARecurrenceShareACondition() {
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                float sum = 0;
                float best = 99;
                for (int k = 0; k < 64; k++) {
                    float v = a[i * 64 + k];
                    boolean counts = sum < 3 & sum + v > -4;
                    sum = counts ? sum + v : sum / 2;
                    best = counts & v < best ? v : best;
                }
                out[i] = sum + best;
            }
        }, Range.create(N), out);
        variants.assertSomeSourceHas("Schedule: .*fed");
    }

    /** The last tile moves back over item 63, and must not act on what it reads in that item's place. */
    @Test
    void oneItemReadsBackWhatItWrote() {
        int[] notes = {-1};
        int[] places = {0};
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                float value = a[i];
                if (i == 63) {
                    notes[places[0]] = 1;
                    value = b[notes[0]];
                    notes[0] = -1;
                }
                out[i] = value;
            }
        }, Range.create(65), out);
        variants.assertSomeSourceHas("Schedule: .* (copies|lanes)=");
    }

    @Test
    void aSwitchOnAnAtomicKeepsItsLoopInOrder() {
        int[] tickets = new int[N];
        variants.assertAgree(new Kernel() {
            @Override
            public void run() {
                int i = getGlobalId();
                for (int k = 0; k < N; k++) {
                    // The tickets end as they began.
                    switch (Atomics.add(tickets, i, k < N / 2 ? 1 : -1)) {
                        case 0 -> out[i * N + k] = 1;
                        case 1 -> out[i * N + k] = a[k];
                        default -> out[i * N + k] = b[k];
                    }
                }
            }
        }, Range.create(N), out);
        variants.assertNoSourceHas("Schedule: .*(spread|shared)");
    }
}
