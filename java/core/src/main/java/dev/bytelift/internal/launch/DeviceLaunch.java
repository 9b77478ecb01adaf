package dev.bytelift.internal.launch;

import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.profile.Profiling;
import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import dev.bytelift.internal.scheduler.Uses;
import java.lang.ref.Reference;
import java.util.function.Supplier;

/** One launch on an OpenCL device, from reading the host's values to handing back the results. */
final class DeviceLaunch implements LaunchThreads.NativeCall<long[], Refusal>, Supplier<Uses> {
    private final Engine engine;
    private Request request;
    private final Workspace workspace = Workspace.take();
    private final Result result = workspace.result;
    /** Null unless profiling is on. */
    private final LaunchWatch watch;
    private Call call;
    private LaunchArrays arrays;
    private Turn turn;
    /** Null for a captured launch. */
    private Progress progress;
    private long translateNanos;
    private long captured;
    private HandOverLog log;
    private int firstPass;
    private int[] localSize;

    DeviceLaunch(Engine engine, Request request) {
        this.engine = engine;
        this.request = request;
        watch = Profiling.isOn() ? new LaunchWatch(request, result) : null;
    }

    /** Runs or queues the launch, and throws the kernel's exception if it has one. */
    void run(Progress observer) throws Refusal {
        progress = observer;
        firstPass = observer.firstPass();
        try {
            takeTurn(false);
            try {
                result.failure = LaunchThreads.blocking(this);
            } catch (Refusal | IllegalArgumentException reason) {
                throw refusal(reason);
            }
            finish();
        } finally {
            end();
        }
        if (log != null) {
            collectHandedOver();
        }
        throwFailure();
        if (result.completedPasses() < request.passes()) {
            progress.throwIfInterrupted();
        }
        if (watch == null) {
            workspace.giveBack(arrays.table());
        }
    }

    /** After {@link #run}: what was run, with the range that was chosen for the code. */
    Request request() {
        return request;
    }

    /** After {@link #run}: the items that are left to the JVM, or null. */
    HandOverLog handedOver() {
        return log;
    }

    /** Only for a launch that has handed items over. */
    int localSize(int dimension) {
        return localSize[dimension];
    }

    /** For a launch that is not captured and has no fields to order. Any thread may ask. */
    @Override
    public Uses get() {
        return LaunchArrays.usesOf(call, request.options(), false);
    }

    /** The native part of {@link #run}. */
    @Override
    public long[] call() throws Refusal {
        ArrayTable table = arrays.table();
        boolean mayQueue = watch == null && arrays.usesScope() && engine.mayQueue(request.passes());
        long[] encoded = request.encode(call, table, result, mayQueue, timeWanted(),
                mayQueue ? engine.timer() : 0);
        return NativeRuntime.launch(call.handle(), encoded, Request.encodedLength(call, table), table.arrays, progress,
                result.values);
    }

    /**
     * Captures fields and implicit inputs. Unless this throws, {@code start} is called when the launch is next, and
     * must lead to {@link #end}.
     */
    void capture(Runnable start) throws Refusal {
        try {
            boolean isNext = takeTurn(true);
            if (arrays.table().isConfined()) {
                throw new Refusal("a buffer is confined to the launching thread");
            }
            if (isNext || !tryCaptureEarly()) {
                turn.await();
                captureInputs(true);
            }
        } finally {
            if (captured == 0) {
                end();
            }
        }
        turn.captured(start);
    }

    void runCaptured(Progress observer) throws Refusal {
        try {
            result.failure = NativeRuntime.runCaptured(captured, arrays.table().arrays, observer, result.values);
        } catch (Refusal reason) {
            throw refusal(reason);
        }
        finish();
    }

    /** Lets the program close its arenas as soon as it can see that the launch has stopped. */
    void releaseBuffers() {
        arrays.table().releaseGuards();
    }

    /** Lets go of everything, in the launch's turn. */
    void end() {
        if (turn == null) {
            return;
        }
        try {
            turn.await();
            if (captured != 0) {
                NativeRuntime.freeCaptured(captured);
            }
            if (arrays != null) {
                arrays.release();
            }
        } finally {
            turn.end();
            Reference.reachabilityFence(call);
            Reference.reachabilityFence(engine);
        }
    }

    void throwFailure() {
        result.countPassesFrom(firstPass);
        Throwable failure = call.failure(result);
        if (failure != null) {
            throw Throwables.rethrow(failure);
        }
    }

    /**
     * Binds the kernel and waits: for a capture until the launches ahead have been captured too, else until they have
     * ended. Returns whether none is left ahead.
     */
    private boolean takeTurn(boolean isCapture) throws Refusal {
        while (true) {
            long fieldChanges = Scheduler.fieldChanges();
            boolean readsFields = Scheduler.hasFieldCopies();
            call = bind();
            Uses uses = isCapture || readsFields || call.writesFields() ? usesOfCall(isCapture, readsFields) : null;
            turn = uses == null ? Scheduler.joinLazily(this) : Scheduler.join(uses);
            if (!isCapture || turn.followsFieldCopy()) {
                turn.await();
            }
            boolean isNext = turn.awaitCaptures();
            // The values that binding copied may be older than the turn.
            boolean isStale = (readsFields || call.writesFields()) && Scheduler.fieldChanges() != fieldChanges;
            call = isStale ? bind() : call;
            Runnable split;
            // Other readers of the same addresses may cut them into other pieces.
            synchronized (LaunchArrays.hasExtents(call) ? Residents.LOCK : this) {
                split = LaunchArrays.findSplit(call);
                if (split == null && (!isStale && !isCapture || uses.isSameAs(usesOfCall(isCapture, readsFields)))) {
                    arrays = new LaunchArrays(call, request.options(), engine.explicitArrays(), workspace);
                    guardBuffers();
                    arrays.findResidents(engine.isExplicit(), isCapture, isNext);
                }
            }
            if (arrays != null) {
                if (watch != null) {
                    watch.inspect(call, arrays.table());
                }
                return isNext;
            }
            turn.end();
            if (split != null) {
                split.run();
            }
        }
    }

    /** Fetching the marks takes a turn of its own, so the launch must have ended. */
    private void collectHandedOver() {
        log = log.collect() ? log : null;
        localSize = result.localSize();
        if (watch != null) {
            long items = log == null ? 0 : log.markedItems();
            watch.finish(result.report(request.device(), translateNanos).withHandedOver(items));
        }
    }

    private Request.TimeWanted timeWanted() {
        return watch == null ? engine.timeWanted() : Request.TimeWanted.EXACTLY;
    }

    private Call bind() throws Refusal {
        LaunchOptions options = request.options();
        Call bound = options.handWritten != null
                ? options.handWritten : TranslatedCall.of(request.receiver(), request.entry(), options.builtIn != null);
        request = request.forCode(bound);
        translateNanos += bound.translateNanos();
        if (bound.untranslated() != null && progress == null) {
            throw new Refusal("JVM threads cannot capture the inputs of the items that they may have to run");
        }
        if (bound.untranslated() != null && bound.untranslated().handsOver()) {
            log = log == null ? new HandOverLog(request.range(), firstPass) : log;
            log.attachTo((TranslatedCall) bound);
        } else if (firstPass > 0) {
            throw new Refusal("the kernel has changed between two passes", () -> false);
        }
        return bound;
    }

    private Uses usesOfCall(boolean isCapture, boolean readsFields) {
        Uses uses = LaunchArrays.usesOf(call, request.options(), isCapture);
        if (readsFields || call.writesFields()) {
            call.addFields(uses, readsFields);
        }
        return uses;
    }

    /** JVM threads throw for a closed buffer, or another thread's, only if an item really uses it. */
    private void guardBuffers() throws Refusal {
        ArrayTable table = arrays.table();
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                throw refusal(
                        new Refusal("one of its buffers cannot be used: " + inaccessible, () -> true, inaccessible));
            }
        }
    }

    /** Returns false if the device has no room to set the inputs aside, so that the launch must wait for its turn. */
    private boolean tryCaptureEarly() {
        try {
            captureInputs(false);
            return true;
        } catch (Refusal noRoom) {
            return false;
        }
    }

    private void captureInputs(boolean isNext) throws Refusal {
        ArrayTable table = arrays.table();
        try {
            captured = LaunchThreads.blocking(() -> NativeRuntime.capture(call.handle(),
                    request.encode(call, table, result, false, timeWanted(), 0),
                    Request.encodedLength(call, table), table.arrays, isNext));
        } catch (Refusal | IllegalArgumentException reason) {
            throw refusal(reason);
        }
    }

    /** The runtime's only IllegalArgumentException is about the group size. */
    private Refusal refusal(Exception reason) {
        if (reason instanceof Refusal refusal) {
            return call.refusal(request.device(), refusal);
        } else if (request.options().badGroup == LaunchOptions.BadGroup.REFUSE) {
            return call.refusal(request.device(), new Refusal(reason.getMessage())).aboutGroupSize();
        }
        throw Throwables.rethrow(reason);
    }

    private void finish() {
        arrays.markUsed();
        call.finish(request.device(), result);
        if (watch != null && log == null) {
            watch.finish(result.report(request.device(), translateNanos));
        }
        engine.record(request.device(), result, translateNanos, call.translation());
        engine.setCompletedPasses(firstPass + result.completedPasses());
    }
}
