package dev.bytelift.internal.host;

import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.memory.Extent;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.memory.Views;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the buffers and segments of one launch lie. The views of one device buffer are laid out as blocks, back to
 * back: the whole arrays behind those on the heap, and then the ranges of addresses that the others cover.
 */
final class ViewMemory {
    private final Map<Object, Extent> extents = new IdentityHashMap<>(4);
    private final Map<Object, Long> starts = new IdentityHashMap<>(4);
    /** The off-heap blocks of all device buffers. */
    private final List<Extent> offHeap = new ArrayList<>();

    Extent extentOf(Object view) {
        Extent extent = extents.get(view);
        if (extent == null) {
            extent = Views.extentOf(view);
            extents.put(view, extent);
        }
        return extent;
    }

    /** In bytes from the start of its device buffer. */
    long startOf(Object view) {
        Long start = starts.get(view);
        Extent extent = extentOf(view);
        return start != null ? start : extent.array() == null ? 0 : extent.start();
    }

    /** Returns null if there are no bytes, an array or an extent for one block, and else an {@link ObjectSet}. */
    Object layOut(List<Object> views) {
        if (views.size() == 1) {
            Extent only = extentOf(views.get(0));
            if (only.array() == null && only.bytes() > 0) {
                offHeap.add(only);
                return only;
            }
            return only.array();
        }
        List<Object> blocks = new ArrayList<>();
        long end = layOutArrays(views, blocks);
        List<Extent> addressed = new ArrayList<>();
        for (Object view : views) {
            if (extentOf(view).array() == null) {
                addressed.add(extentOf(view));
            }
        }
        Collections.sort(addressed);
        int next = 0;
        for (Extent block : Extent.merged(addressed)) {
            for (; next < addressed.size() && addressed.get(next).start() < block.end(); next++) {
                Extent member = addressed.get(next);
                starts.put(member.view(), end + Math.max(0, member.start() - block.start()));
            }
            blocks.add(block);
            offHeap.add(block);
            end += block.bytes();
        }
        return blocks.size() > 1 ? new ObjectSet(blocks.toArray()) : blocks.isEmpty() ? null : blocks.get(0);
    }

    /** Whether no off-heap byte lies in two device buffers. */
    boolean areBlocksApart() {
        return offHeap.size() < 2 || Extent.merged(offHeap).size() == offHeap.size();
    }

    /** Whether a file that is mapped read-only lies among views that may be written, which all come down together. */
    boolean mixesReadOnlyFile(List<Object> views) {
        List<Extent> writable = new ArrayList<>();
        for (Object view : views) {
            if (extentOf(view).isMapped() && !Views.isReadOnly(view)) {
                writable.add(extentOf(view));
            }
        }
        for (Object view : views) {
            Extent extent = extentOf(view);
            if (extent.isMapped() && extent.bytes() > 0 && Views.isReadOnly(view)
                    && writable.stream().noneMatch(each -> each.owner() == extent.owner() && each.overlaps(extent))) {
                return true;
            }
        }
        return false;
    }

    private long layOutArrays(List<Object> views, List<Object> blocks) {
        IdentityIndex arrays = new IdentityIndex();
        List<Long> arrayStarts = new ArrayList<>();
        long end = 0;
        for (Object view : views) {
            Object array = extentOf(view).array();
            if (array != null && arrays.addNew(array)) {
                blocks.add(array);
                arrayStarts.add(end);
                end += extentOf(array).bytes();
            }
            if (array != null) {
                starts.put(view, arrayStarts.get(arrays.numberOf(array) - 1) + extentOf(view).start());
            }
        }
        return end;
    }
}
