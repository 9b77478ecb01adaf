package dev.bytelift.tests.runtime;

import dev.bytelift.Kernel;

/** The few kernels that most tests share, since each new one costs a build. */
final class Kernels {
    private Kernels() {
    }

    /** Overwrites {@code out} with {@code in} plus an amount. */
    static final class Add extends Kernel {
        int[] in;
        int[] out;
        int amount;

        Add(int[] in, int[] out, int amount) {
            this.in = in;
            this.out = out;
            this.amount = amount;
        }

        Add explicit() {
            setExplicit(true);
            return this;
        }

        @Override
        public void run() {
            int i = getGlobalId();
            out[i] = in[i] + amount;
        }
    }

    /** Adds 1 to every {@code stride}th element from {@code first} on. */
    static final class Increment extends Kernel {
        int[] data;
        int first;
        int stride = 1;

        Increment(int[] data) {
            this.data = data;
        }

        Increment explicit() {
            setExplicit(true);
            return this;
        }

        @Override
        public void run() {
            data[first + getGlobalId() * stride]++;
        }
    }

    /** Counts the visits to each point of a range of up to three dimensions. */
    static final class Mark extends Kernel {
        final int[] visits;

        Mark(int points) {
            visits = new int[points];
        }

        @Override
        public void run() {
            visits[(getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize(0) + getGlobalId(0)]++;
        }
    }

    /** Takes as long as {@code steps} and {@code moreSteps} say. */
    static final class Spin extends Kernel {
        final int[] data;
        final int[] moreSteps = {0};
        int steps;

        Spin(int[] data) {
            this.data = data;
        }

        @Override
        public void run() {
            int value = data[getGlobalId()];
            for (int step = 0; step < steps + moreSteps[0]; step++) {
                value = (value ^ step) * 31 + (value >>> 7);
            }
            data[getGlobalId()] = value;
        }
    }
}
