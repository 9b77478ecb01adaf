package com.aparapi;

import com.aparapi.exception.AparapiBrokenBarrierException;
import com.aparapi.internal.kernel.IKernelBarrier;
import dev.bytelift.internal.threads.Position;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;

/** The body of {@link Kernel.KernelState}. Launches keep their ids with the thread and do not use it. */
abstract class ManualIds {
    private int[] globalIds = new int[3];
    private int[] localIds = new int[3];
    private int[] groupIds = new int[3];
    private Range range;
    private int passId;
    private IKernelBarrier barrier;

    public int[] getGlobalIds() {
        return globalIds;
    }

    public void setGlobalIds(int[] ids) {
        globalIds = ids;
    }

    public void setGlobalId(int dimension, int id) {
        globalIds[dimension] = id;
    }

    public int[] getLocalIds() {
        return localIds;
    }

    public void setLocalIds(int[] ids) {
        localIds = ids;
    }

    public void setLocalId(int dimension, int id) {
        localIds[dimension] = id;
    }

    public int[] getGroupIds() {
        return groupIds;
    }

    public void setGroupIds(int[] ids) {
        groupIds = ids;
    }

    public void setGroupId(int dimension, int id) {
        groupIds[dimension] = id;
    }

    public Range getRange() {
        return range;
    }

    public void setRange(Range items) {
        range = items;
    }

    public int getPassId() {
        return passId;
    }

    public void setPassId(int id) {
        passId = id;
    }

    public IKernelBarrier getLocalBarrier() {
        return barrier;
    }

    public void setLocalBarrier(IKernelBarrier localBarrier) {
        barrier = localBarrier;
    }

    public void disableLocalBarrier() {
        if (barrier != null) {
            barrier.cancelBarrier();
            barrier = null;
        }
    }

    public void awaitOnLocalBarrier() {
        Position item = Position.currentOrNull();
        if (item != null) {
            item.barrier();
        } else if (barrier != null) {
            try {
                ForkJoinPool.managedBlock(barrier);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AparapiBrokenBarrierException(e);
            }
        }
    }

    public String describe() {
        return "Pass Id: " + passId + " - Group IDs: " + Arrays.toString(groupIds) + " - Global IDs: "
                + Arrays.toString(globalIds) + ", Local IDs: " + Arrays.toString(localIds);
    }

    final Range requireRange() {
        if (range == null) {
            throw new IllegalStateException("the kernel has no range; call execute(), or getKernelState().setRange()");
        }
        return range;
    }

    final void copyFrom(ManualIds other) {
        globalIds = other.globalIds.clone();
        localIds = other.localIds.clone();
        groupIds = other.groupIds.clone();
        range = other.range;
        passId = other.passId;
        barrier = other.barrier;
    }

    final void moveTo(Position item) {
        for (int dimension = 0; dimension < globalIds.length; dimension++) {
            globalIds[dimension] = item.globalId(dimension);
            localIds[dimension] = item.localId(dimension);
            groupIds[dimension] = item.groupId(dimension);
        }
        passId = item.pass();
    }
}
