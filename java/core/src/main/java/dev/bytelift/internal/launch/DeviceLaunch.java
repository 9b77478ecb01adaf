package dev.bytelift.internal.launch;

import dev.bytelift.internal.Throwables;
import dev.bytelift.internal.launch.ArrayTable.Sync;
import dev.bytelift.internal.profile.Profiling;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** One launch on an OpenCL device, from reading the host's values to handing back the results. */
final class DeviceLaunch {
    private final Engine engine;
    private final Request request;
    private final Workspace workspace;
    private final Request.Result result;
    /** Null unless profiling is on. */
    private final LaunchWatch watch;
    private Call call;
    private ArrayTable table;
    private boolean[] writes;
    private Turn turn;
    private List<Resident> firstUses;
    private boolean isNext = true;
    private boolean writesFields;
    private long translateNanos;
    private long queued;

    DeviceLaunch(Engine engine, Request request) {
        this.engine = engine;
        this.request = request;
        workspace = engine.takeWorkspace();
        result = workspace.result;
        watch = Profiling.isOn() ? new LaunchWatch(request, result) : null;
    }

    /** Runs the launch on the calling thread, and throws the kernel's exception if it has one. */
    void run() throws Refusal {
        Progress progress = request.passes() == 1 ? null : new Progress(engine);
        try {
            prepare();
            turn = Turn.await(table.arrays, writes);
            guardBuffers();
            findResidents(false);
            showToProfiler();
            try {
                result.failure = NativeRuntime.launch(call.handle(), request.encode(call, table, result),
                        Request.encodedLength(call, table), table.arrays, progress, result.values);
            } catch (Refusal reason) {
                throw call.refusal(request.device(), reason);
            }
            finish();
        } finally {
            end();
        }
        throwFailure();
        if (watch == null) {
            workspace.clear();
            engine.keepWorkspace(workspace);
        }
    }

    /**
     * Captures fields and implicit inputs. Unless this throws, {@code start} is called when the launch is next, and
     * must lead to {@link #end}.
     */
    void queue(Runnable start) throws Refusal {
        boolean isQueued = false;
        try {
            prepare();
            // Reading counts as writing here: a capture replaces what the device holds.
            turn = Turn.join(table.arrays, null);
            isNext = turn.awaitAnnouncements();
            guardBuffers();
            if (table.isConfined()) {
                throw new Refusal("a buffer is confined to the launching thread");
            }
            findResidents(true);
            showToProfiler();
            if (isNext || !tryCaptureEarly()) {
                turn.await();
                capture(true);
            }
            if (writesFields) {
                FieldWrites.markQueued();
            }
            isQueued = true;
        } finally {
            if (!isQueued) {
                if (turn != null) {
                    turn.await();
                }
                end();
            }
        }
        turn.announce(start);
    }

    void runQueued(Progress progress) throws Refusal {
        try {
            result.failure = NativeRuntime.runQueued(queued, table.arrays, progress, result.values);
        } catch (Refusal reason) {
            throw call.refusal(request.device(), reason);
        }
        finish();
    }

    /** Lets the program close its arenas as soon as it can see that the launch has stopped. */
    void releaseBuffers() {
        table.releaseGuards();
    }

    /** Lets go of everything, in the launch's turn. */
    void end() {
        try {
            if (turn != null) {
                if (queued != 0) {
                    NativeRuntime.freeQueued(queued);
                }
                forgetFirstUses();
                table.release();
            }
        } finally {
            if (writesFields) {
                FieldWrites.release();
            }
            if (turn != null) {
                turn.end();
            }
            Reference.reachabilityFence(call);
        }
    }

    void throwFailure() {
        Throwable failure = call.failure(result);
        if (failure != null) {
            throw Throwables.rethrow(failure);
        }
    }

    private void prepare() throws Refusal {
        long mark = FieldWrites.beforeBinding();
        call = bind();
        if (call.writesFields()) {
            writesFields = true;
            if (!FieldWrites.acquire(mark)) {
                call = bind();
            }
        }
        listArrays();
    }

    private Call bind() throws Refusal {
        Call bound = request.receiver() instanceof HandWritten code
                ? code : TranslatedCall.of(request.receiver(), request.entry());
        translateNanos += bound.translateNanos();
        return bound;
    }

    private void listArrays() {
        Object[] buffers = call.buffers();
        int count = 0;
        for (Object buffer : buffers) {
            count += Request.arrayCount(buffer);
        }
        workspace.makeRoomFor(count);
        table = workspace.table;
        writes = workspace.writes;
        int next = 0;
        for (int buffer = 0; buffer < buffers.length; buffer++) {
            boolean mayWrite = call.mayWrite(buffer);
            if (buffers[buffer] instanceof Object[] rows) {
                for (Object row : rows) {
                    writes[next] = mayWrite;
                    table.describe(next++, row);
                }
            } else if (buffers[buffer] != null) {
                writes[next] = mayWrite;
                table.describe(next++, buffers[buffer]);
            }
        }
        if (request.receiver() instanceof UsesScratch user) {
            for (int index = 0; index < count; index++) {
                int length = user.scratchLength(table.arrays[index]);
                if (length >= 0) {
                    table.setScratch(index, length);
                    writes[index] = false;
                } else if (user.overwrites(table.arrays[index])) {
                    table.setOverwritten(index);
                }
            }
        }
    }

    /** JVM threads throw for a closed buffer, or another thread's, only if an item really uses it. */
    private void guardBuffers() throws Refusal {
        for (int index = 0; index < table.arrays.length; index++) {
            RuntimeException inaccessible = table.guard(index);
            if (inaccessible != null) {
                throw call.refusal(request.device(),
                        new Refusal("one of its buffers cannot be used: " + inaccessible, () -> true, inaccessible));
            }
        }
    }

    /** The arrays of a buffer become resident together: if the kernel or a capture needs it, or one already is. */
    private void findResidents(boolean isCapture) {
        boolean explicit = engine.isExplicit();
        if (!explicit && !isCapture && Residents.isEmpty()) {
            return;
        }
        if (explicit && !isCapture && attachRecent()) {
            return;
        }
        Object[] buffers = call.buffers();
        Resident[] found = new Resident[table.arrays.length];
        synchronized (Residents.LOCK) {
            int first = 0;
            boolean holdsHidden = false;
            for (int buffer = 0; buffer < buffers.length; buffer++) {
                int end = first + Request.arrayCount(buffers[buffer]);
                boolean isKept = explicit && !call.isHidden(buffer);
                if (end > first && !call.isTransient(buffer) && !table.isScratch(first)
                        && (isKept || isCapture || anyResident(first, end))) {
                    for (int index = first; index < end; index++) {
                        found[index] = attach(index, isKept, isCapture);
                    }
                    holdsHidden |= !isKept;
                }
                first = end;
            }
            if (explicit && firstUses == null && !holdsHidden) {
                engine.usage().setRecent(found);
            }
        }
    }

    private boolean attachRecent() {
        Resident[] recent = engine.usage().recent();
        if (recent.length != table.arrays.length) {
            return false;
        }
        for (int index = 0; index < recent.length; index++) {
            Resident resident = recent[index];
            if (resident == null ? !table.isScratch(index) : !resident.refersTo(table.arrays[index])
                    || call.readsStaticObjects() && !resident.viaStatic) {
                return false;
            }
        }
        for (int index = 0; index < recent.length; index++) {
            if (recent[index] != null) {
                table.set(index, recent[index], Sync.EXPLICIT);
            }
        }
        return true;
    }

    private boolean anyResident(int first, int end) {
        for (int index = first; index < end; index++) {
            if (Residents.find(table.arrays[index]) != null) {
                return true;
            }
        }
        return false;
    }

    private Resident attach(int index, boolean explicit, boolean isCapture) {
        Resident resident = Residents.findOrCreate(table.arrays[index]);
        resident.viaStatic |= call.readsStaticObjects();
        Sync sync = explicit ? Sync.EXPLICIT : Sync.IMPLICIT;
        if (explicit && engine.usage().add(resident)) {
            if (firstUses == null) {
                firstUses = new ArrayList<>();
            }
            firstUses.add(resident);
            sync = Sync.FIRST_USE;
        }
        if (sync == Sync.IMPLICIT && leavesResults(index, resident)) {
            sync = Sync.FIRST_USE;
        }
        sync = resident.scopes > 0 ? Sync.EXPLICIT : sync;
        // In its turn, an explicit kernel's use is enough to keep a resident.
        if (explicit && !isCapture) {
            table.set(index, resident, sync);
        } else {
            table.hold(index, resident, sync);
        }
        return resident;
    }

    /** A built-in algorithm that only reads an explicit kernel's results leaves them on the device. */
    private boolean leavesResults(int index, Resident resident) {
        return request.receiver() instanceof UsesScratch && !writes[index] && isNext
                && NativeRuntime.hasUnfetchedResults(resident.handle);
    }

    /** Returns false if the device has no room to set the inputs aside, so that the launch must wait for its turn. */
    private boolean tryCaptureEarly() {
        try {
            capture(false);
            return true;
        } catch (Refusal noRoom) {
            return false;
        }
    }

    private void capture(boolean isNext) throws Refusal {
        try {
            queued = NativeRuntime.queue(call.handle(), request.encode(call, table, result),
                    Request.encodedLength(call, table), table.arrays, isNext);
        } catch (Refusal reason) {
            throw call.refusal(request.device(), reason);
        }
    }

    private void showToProfiler() {
        if (watch != null) {
            watch.inspect(call, table);
        }
    }

    private void finish() {
        firstUses = null;
        call.finish(request.device(), result);
        if (watch != null) {
            watch.finish(result.report(request.device(), translateNanos));
        }
        engine.record(request.device(), result, translateNanos, call.translation());
        engine.setCompletedPasses(result.completedPasses());
    }

    /** A launch that did not run has not used its arrays, so the next one must still upload them. */
    private void forgetFirstUses() {
        if (firstUses != null) {
            engine.usage().undo(firstUses);
        }
    }
}
