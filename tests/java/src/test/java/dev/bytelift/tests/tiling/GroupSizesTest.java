package dev.bytelift.tests.tiling;

import static dev.bytelift.tests.tiling.Variants.reals;

import dev.bytelift.Kernel;
import dev.bytelift.Local;
import dev.bytelift.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Code that is built for one group size serves no other. */
class GroupSizesTest {
    @RegisterExtension
    final Variants variants = new Variants();

    @Test
    void aTreeSumInGroupsOfManySizes() {
        float[] values = reals(96);
        float[] sums = new float[96];
        Kernel kernel = new Kernel() {
            @Local
            final float[] partial = new float[33];

            @Override
            public void run() {
                int id = getLocalId();
                partial[id] = values[getGlobalId()];
                localBarrier();
                for (int stride = getLocalSize() / 2; stride > 0; stride /= 2) {
                    if (id < stride) {
                        partial[id] += partial[id + stride];
                    }
                    localBarrier();
                }
                sums[getGlobalId()] = partial[0] + partial[32] + getLocalSize();
            }
        };
        for (int group : new int[] {32, 1, 12, 8, 3, 32}) {
            variants.assertAgree(kernel, Range.create(96, group), sums);
        }
        variants.assertSomeSourceHas("id < 16");
    }
}
