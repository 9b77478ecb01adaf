package dev.bytelift;

import dev.bytelift.internal.launch.Engine;
import dev.bytelift.internal.threads.WorkItem;
import java.util.concurrent.CompletableFuture;

/**
 * Code that runs once for each work item of a range, on an OpenCL device or else on JVM threads.
 *
 * <pre>{@code
 * new Kernel() {
 *     @Override public void run() { int i = getGlobalId(); c[i] = a[i] + b[i]; }
 * }.execute(n);
 * }</pre>
 *
 * <p>A launch gives the JVM's answer or throws the JVM's exception. Work items are unordered except by barriers,
 * {@link Atomics} and passes. Fields of the kernel itself that {@link #run} assigns are private to the work item and
 * are not copied back, unless they are volatile; every other write is. Any number of threads may launch at once.
 * Closing is optional.
 */
public abstract class Kernel implements AutoCloseable, Cloneable {
    private static final String ENTRY = "run";

    private final Engine engine = new Engine(Engine.Owner.KERNEL);

    /** Creates a kernel in implicit mode, for the default device. */
    protected Kernel() {
    }

    /** The work of one item. */
    public abstract void run();

    /**
     * Runs a line of work items and waits for them.
     *
     * @param size the number of work items
     * @return this kernel
     */
    public final Kernel execute(int size) {
        return execute(Range.create(size), 1);
    }

    /**
     * Runs a line of work items several times and waits for them.
     *
     * @param size the number of work items
     * @param passes how often to run them
     * @return this kernel
     */
    public final Kernel execute(int size, int passes) {
        return execute(Range.create(size), passes);
    }

    /**
     * Runs a range and waits for it.
     *
     * @param range the work items
     * @return this kernel
     */
    public final Kernel execute(Range range) {
        return execute(range, 1);
    }

    /**
     * Runs a range several times and waits for it. Each pass sees the writes of those before it, and arrays stay on
     * the device between passes.
     *
     * @param range the work items
     * @param passes how often to run them, 0 or more
     * @return this kernel
     * @throws IllegalArgumentException if the range's group size breaks a limit; nothing has run then
     * @throws DeviceException if the device fails, or cannot run the kernel and falling back is turned off
     */
    public final Kernel execute(Range range, int passes) {
        engine.execute(this, ENTRY, range, passes);
        return this;
    }

    /**
     * Starts a line of work items.
     *
     * @param size the number of work items
     * @return the future of {@link #executeAsync(Range, int)}
     */
    public final CompletableFuture<Void> executeAsync(int size) {
        return executeAsync(Range.create(size), 1);
    }

    /**
     * Starts several passes over a line of work items.
     *
     * @param size the number of work items
     * @param passes how often to run them
     * @return the future of {@link #executeAsync(Range, int)}
     */
    public final CompletableFuture<Void> executeAsync(int size, int passes) {
        return executeAsync(Range.create(size), passes);
    }

    /**
     * Starts a range.
     *
     * @param range the work items
     * @return the future of {@link #executeAsync(Range, int)}
     */
    public final CompletableFuture<Void> executeAsync(Range range) {
        return executeAsync(range, 1);
    }

    /**
     * Starts several passes over a range. Fields and implicit inputs are captured before this returns, so they may be
     * changed at once. Launches that share an array run in the order in which they were started. On JVM threads the
     * work is done before this returns.
     *
     * @param range the work items
     * @param passes how often to run them, 0 or more
     * @return a future that completes when the results are in place, or with the launch's exception. Cancelling it
     *     drops the passes that are not yet queued, and returns once the launch has stopped.
     */
    public final CompletableFuture<Void> executeAsync(Range range, int passes) {
        return engine.executeAsync(this, ENTRY, range, passes);
    }

    /** {@return the passes that the latest launch has finished so far; any thread may ask} */
    public final int getCompletedPasses() {
        return engine.completedPasses();
    }

    /**
     * Asks the launches of this kernel that have been started to stop after a whole pass. They end normally, with the
     * results of the passes that ran. Any thread may call this.
     */
    public final void cancelPasses() {
        engine.cancel();
    }

    /**
     * Chooses who moves data. In implicit mode, the default, each launch uploads its inputs and fetches its outputs.
     * In explicit mode an array goes up on this kernel's first use of it and on {@link #put}, and comes down only on
     * {@link #get}.
     *
     * @param explicit whether to use explicit mode
     */
    public final void setExplicit(boolean explicit) {
        engine.setExplicit(explicit);
    }

    /** {@return whether the kernel is in explicit mode} */
    public final boolean isExplicit() {
        return engine.isExplicit();
    }

    /**
     * Copies an array to the device, for every kernel that uses it, replacing any unfetched results.
     *
     * @param array a primitive array of any number of dimensions, a buffer, a segment, or an object that holds such
     * @return this kernel
     */
    public final Kernel put(Object array) {
        engine.put(array);
        return this;
    }

    /**
     * Copies part of an array to the device, replacing any unfetched results in that part.
     *
     * @param array a primitive array of any number of dimensions, an NIO buffer or a memory segment
     * @param offset the first element, or the first row if the array has rows
     * @param length the number of elements or rows
     * @return this kernel
     */
    public final Kernel put(Object array, int offset, int length) {
        engine.put(array, offset, length);
        return this;
    }

    /**
     * Fetches the results that any kernel left in an array, waiting for launches that use it.
     *
     * @param array a primitive array of any number of dimensions, a buffer, a segment, or an object that holds such
     * @return this kernel
     */
    public final Kernel get(Object array) {
        engine.get(array);
        return this;
    }

    /**
     * Fetches the results that any kernel left in part of an array.
     *
     * @param array a primitive array of any number of dimensions, an NIO buffer or a memory segment
     * @param offset the first element, or the first row if the array has rows
     * @param length the number of elements or rows
     * @return this kernel
     */
    public final Kernel get(Object array, int offset, int length) {
        engine.get(array, offset, length);
        return this;
    }

    /**
     * Chooses the device for {@link #put}, and for ranges that name none.
     *
     * @param device the device, or null for {@link Device#getDefault()}
     */
    public final void setDevice(Device device) {
        engine.setDevice(device);
    }

    /** {@return where the last launch ran, which is {@link Device#jvm()} after a fallback; null before any} */
    public final Device getLastDevice() {
        return engine.lastDevice();
    }

    /** {@return the times, bytes and group size of the last launch; null before any} */
    public final Profile getLastProfile() {
        return engine.lastReport();
    }

    /** {@return the bytes that this kernel's launches, puts and gets have copied} */
    public final Transfers getTransfers() {
        return engine.transfers();
    }

    /**
     * {@return the OpenCL C of the last launch on a device, or before any, the source with every check in place}
     *
     * @throws DeviceException if the kernel cannot be translated
     */
    public final String getOpenCLSource() {
        return engine.openClSource(this, ENTRY);
    }

    /**
     * Frees the device copies that only this kernel has used, without waiting for the collector. Unfetched results are
     * kept, and the kernel can run again.
     */
    @Override
    public void close() {
        engine.release();
    }

    /** {@return this work item's index in the range, along dimension 0} */
    public final int getGlobalId() {
        return WorkItem.getGlobalId();
    }

    /**
     * {@return this work item's index in the range, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getGlobalId(int dimension) {
        return WorkItem.getGlobalId(dimension);
    }

    /** {@return the number of work items, along dimension 0} */
    public final int getGlobalSize() {
        return WorkItem.getGlobalSize();
    }

    /**
     * {@return the number of work items, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getGlobalSize(int dimension) {
        return WorkItem.getGlobalSize(dimension);
    }

    /** {@return this work item's index in its group, along dimension 0} */
    public final int getLocalId() {
        return WorkItem.getLocalId();
    }

    /**
     * {@return this work item's index in its group, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getLocalId(int dimension) {
        return WorkItem.getLocalId(dimension);
    }

    /** {@return the number of work items in a group, along dimension 0} */
    public final int getLocalSize() {
        return WorkItem.getLocalSize();
    }

    /**
     * {@return the number of work items in a group, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getLocalSize(int dimension) {
        return WorkItem.getLocalSize(dimension);
    }

    /** {@return the index of this work item's group, along dimension 0} */
    public final int getGroupId() {
        return WorkItem.getGroupId();
    }

    /**
     * {@return the index of this work item's group, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getGroupId(int dimension) {
        return WorkItem.getGroupId(dimension);
    }

    /** {@return the number of groups, along dimension 0} */
    public final int getNumGroups() {
        return WorkItem.getNumGroups();
    }

    /**
     * {@return the number of groups, along a dimension}
     *
     * @param dimension 0, 1 or 2
     */
    public final int getNumGroups(int dimension) {
        return WorkItem.getNumGroups(dimension);
    }

    /** {@return the current pass, from 0} */
    public final int getPassId() {
        return WorkItem.getPassId();
    }

    /** Waits for the whole group, and makes its writes to {@link Local} arrays visible within it. */
    public final void localBarrier() {
        WorkItem.localBarrier();
    }

    /** Waits for the whole group, and makes its writes to ordinary arrays visible within it. */
    public final void globalBarrier() {
        WorkItem.globalBarrier();
    }

    /** Waits for the whole group, and makes all its writes visible within it. */
    public final void localGlobalBarrier() {
        WorkItem.localGlobalBarrier();
    }

    /** JVM threads call this by reflection. Nothing else may copy a final field from Java 26 on. */
    private Object copyForThread() throws CloneNotSupportedException {
        return super.clone();
    }
}
