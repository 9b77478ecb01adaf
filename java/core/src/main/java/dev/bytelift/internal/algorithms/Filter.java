package dev.bytelift.internal.algorithms;

import static dev.bytelift.internal.threads.WorkItem.getGroupId;
import static dev.bytelift.internal.threads.WorkItem.getLocalId;
import static dev.bytelift.internal.threads.WorkItem.getNumGroups;
import static dev.bytelift.internal.threads.WorkItem.getPassId;
import static dev.bytelift.internal.threads.WorkItem.localBarrier;

import dev.bytelift.Device;
import dev.bytelift.Local;
import java.util.function.IntFunction;

/**
 * Keeps the elements that meet a condition, in their order. The first pass counts them in each chunk, and the second
 * writes them behind those of the earlier chunks.
 *
 * @param <R> the result
 */
public final class Filter<R> extends Job<R> {
    private static final int CHUNKS_PER_UNIT = 8;

    private final Values array;
    private final Values out;
    /** The output if its old elements do not matter, else null. */
    private final Object unset;
    private final Condition condition;
    private final IntFunction<R> resultOfCount;
    private final int[] kept = new int[1];

    private Filter(Values array, Values out, Object unset, Condition condition, IntFunction<R> resultOfCount) {
        this.array = array;
        this.out = out;
        this.unset = unset;
        this.condition = condition;
        this.resultOfCount = resultOfCount;
    }

    /** The result is the number of elements kept. */
    public static Job<Integer> into(Object array, Object out, Condition condition) {
        Values source = Values.of(array, "array");
        Values target = Values.of(out, "out");
        Sizes.requireDistinct("array", source, "out", target);
        if (target.length() < source.length()) {
            throw new IllegalArgumentException("out has " + target.length()
                    + " elements, but must have room for all " + source.length() + " of the array");
        }
        return new Filter<>(source, target, null, condition, count -> count);
    }

    /** The result is an array of the elements kept, from {@code newArray}. */
    public static <A> Job<A> toArray(A array, Condition condition, IntFunction<A> newArray) {
        Values source = Values.of(array, "array");
        Values out = source.blank(source.length());
        return new Filter<>(source, out, out.array(), condition, count -> {
            A exact = newArray.apply(count);
            System.arraycopy(out.array(), 0, exact, 0, count);
            return exact;
        });
    }

    @Override
    Launch serially(Device device) {
        int span = span(device);
        int chunks = Sizes.parts(array.length(), span);
        long[] marks = new long[Sizes.parts(array.length(), Long.SIZE)];
        return Launch.ofChunks(new Serial(array, out, span, condition, new int[chunks], marks, kept, unset),
                chunks, 2);
    }

    @Override
    Launch inGroups(Device device) {
        int span = span(device);
        int chunks = Sizes.parts(array.length(), span);
        Group group = Group.fitting(device, InGroups.localBytes(Group.FULL, array));
        return Launch.ofGroups(new InGroups(array, out, span, condition, new int[chunks], kept, unset, group,
                Cells.of(array.isWide(), Cells.spread(group.tile())), new char[group.tile()], new GroupSums(group)),
                group, chunks, 2);
    }

    @Override
    R result() {
        return resultOfCount.apply(kept[0]);
    }

    private int span(Device device) {
        return Sizes.span(array.length(), device.getMaxComputeUnits() * CHUNKS_PER_UNIT, Cells.TILE);
    }

    /** The first pass leaves a bit for each element, so the second has no branch to mispredict. */
    record Serial(Values array, Values out, int span, Condition condition, int[] counts, long[] marks, int[] kept,
            Object unset) implements LibraryKernel {
        void run() {
            int chunk = getGroupId();
            int firstWord = chunk * (span / Long.SIZE);
            int endWord = Math.min(firstWord + span / Long.SIZE, marks.length);
            if (getPassId() == 0) {
                int count = 0;
                for (int word = firstWord; word < endWord; word++) {
                    marks[word] = mark(word * Long.SIZE);
                    count += Long.bitCount(marks[word]);
                }
                counts[chunk] = count;
                return;
            }
            int position = 0;
            for (int earlier = 0; earlier < chunk; earlier++) {
                position += counts[earlier];
            }
            for (int word = firstWord; word < endWord; word++) {
                for (long rest = marks[word]; rest != 0; rest &= rest - 1) {
                    out.set(position++, array.get(word * Long.SIZE + Long.numberOfTrailingZeros(rest)));
                }
            }
            if (chunk == getNumGroups() - 1) {
                kept[0] = position;
            }
        }

        private long mark(int first) {
            int end = Math.min(first + Math.min(Long.SIZE, array.length() - first), array.length());
            long mark = 0;
            for (int index = first; index < end; index++) {
                mark |= (condition.test(array.get(index)) ? 1L : 0L) << index - first;
            }
            return mark;
        }

        @Override
        public int scratchLength(Object candidate) {
            return candidate == counts ? counts.length : candidate == marks ? marks.length : -1;
        }

        @Override
        public boolean overwrites(Object candidate) {
            return candidate == kept || candidate == unset;
        }

        @Override
        public Class<?> delegateClass() {
            return condition.code();
        }
    }

    /** The second pass tests the elements again. */
    record InGroups(Values array, Values out, int span, Condition condition, int[] counts, int[] kept, Object unset,
            Group group, Cells cells, @Local @Uncleared char[] chosen, GroupSums sums) implements LibraryKernel {
        static int localBytes(Group group, Values array) {
            return Cells.bytes(array.isWide(), Cells.spread(group.tile())) + group.tile() * Character.BYTES
                    + GroupSums.bytes(group);
        }

        void run() {
            int item = getLocalId();
            int chunk = getGroupId();
            int first = chunk * span;
            int count = Math.min(span, array.length() - first);
            boolean isCounting = getPassId() == 0;
            // In the first pass this is the chunk's count, and in the second the place of its first element.
            int position = sums.of(isCounting ? countShare(first, count) : earlierShare(chunk)).total();
            int toMove = isCounting ? 0 : count;
            for (int done = 0; done < toMove; done += group.tile()) {
                position += moveTile(first + done, Math.min(count - done, group.tile()), position);
            }
            if (item == 0 && isCounting) {
                counts[chunk] = position;
            } else if (item == 0 && chunk == getNumGroups() - 1) {
                kept[0] = position;
            }
        }

        private int countShare(int first, int count) {
            int share = 0;
            for (int offset = getLocalId(); offset < count; offset += group.items()) {
                share += condition.test(array.get(Math.min(first + offset, array.length() - 1))) ? 1 : 0;
            }
            return share;
        }

        private int earlierShare(int chunk) {
            int share = 0;
            for (int earlier = getLocalId(); earlier < chunk; earlier += group.items()) {
                share += counts[earlier];
            }
            return share;
        }

        /** Returns how many elements were kept. */
        private int moveTile(int first, int count, int position) {
            int item = getLocalId();
            cells.load(group, array, array.length(), first, count);
            localBarrier();
            int firstCell = Cells.spread(item * Cells.RUN);
            int mask = 0;
            for (int step = 0; step < Cells.RUN; step++) {
                long bits = cells.get(firstCell + step);
                mask |= item * Cells.RUN + step < count && condition.test(bits) ? 1 << step : 0;
            }
            GroupSums.Sums found = sums.of(Integer.bitCount(mask));
            int place = found.before();
            for (int step = 0; step < Cells.RUN; step++) {
                if ((mask >> step & 1) != 0) {
                    chosen[place++ & group.tile() - 1] = (char) (item * Cells.RUN + step);
                }
            }
            localBarrier();
            for (int offset = item; offset < Math.min(found.total(), group.tile()); offset += group.items()) {
                int index = position + offset;
                if (index >= 0 && index < array.length()) {
                    out.set(index, cells.get(Cells.spread(chosen[offset] & group.tile() - 1)));
                }
            }
            localBarrier();
            return found.total();
        }

        @Override
        public int scratchLength(Object candidate) {
            return candidate == counts ? counts.length : -1;
        }

        @Override
        public boolean overwrites(Object candidate) {
            return candidate == kept || candidate == unset;
        }

        @Override
        public Class<?> delegateClass() {
            return condition.code();
        }
    }
}
