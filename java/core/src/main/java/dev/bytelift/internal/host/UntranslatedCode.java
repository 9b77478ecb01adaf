package dev.bytelift.internal.host;

import dev.bytelift.internal.Mirrors;
import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.host.KernelInterface.Input;
import java.util.HashMap;
import java.util.Map;

/** A program's hand-over points and gaps, which {@code kernel_interface.hpp} explains. */
public final class UntranslatedCode {
    @Mirrors("kGapPrefix")
    private static final String GAP_PREFIX = "gap ";

    private final KernelInterface kernel;
    private final Map<String, Untranslatable> gaps = new HashMap<>();

    UntranslatedCode(KernelInterface kernel) {
        this.kernel = kernel;
        for (String gap : kernel.gaps()) {
            gaps.put(GAP_PREFIX + gaps.size(), new Untranslatable(gap));
        }
    }

    /** Whether the launch must provide a record and marks. Points may have been optimised away. */
    public boolean handsOver() {
        return indexOf(Buffer.Kind.HAND_OVER_MARKS) >= 0;
    }

    public String describe(int point) {
        return kernel.handOverPoints().get(point);
    }

    /** Null unless the runtime's refusal is about a gap. */
    public Untranslatable gapCalled(String reason) {
        return gaps.get(reason);
    }

    /** Completes the values of a launch. */
    public void provide(Binding binding, int[] record, int[] marks, int firstPass) {
        binding.buffers()[indexOf(Buffer.Kind.HAND_OVER_RECORD)] = record;
        binding.buffers()[indexOf(Buffer.Kind.HAND_OVER_MARKS)] = marks;
        for (int slot = 0; slot < kernel.inputs().size(); slot++) {
            if (kernel.inputs().get(slot).kind() == Input.Kind.FIRST_PASS) {
                binding.inputs()[slot] = firstPass;
            }
        }
    }

    private int indexOf(Buffer.Kind kind) {
        int index = kernel.buffers().size() - 1;
        while (index >= 0 && kernel.buffers().get(index).kind() != kind) {
            index--;
        }
        return index;
    }
}
