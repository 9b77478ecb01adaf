package dev.bytelift.internal.threads;

import dev.bytelift.internal.scheduler.Scheduler;
import dev.bytelift.internal.scheduler.Turn;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The items of one group that meet at barriers, each on a thread. The thread that made the team is its leader. */
final class Team {
    /** How long a team may stand still before the leader blames the static initialiser that it is running. */
    private static final long STALL_SECONDS = 10;

    private final Pass pass;
    private final Thread leader = Thread.currentThread();
    private final Phaser barrier = new Phaser(1);
    private final Phaser running = new Phaser(1);

    /** Unwinds the items that wait at a barrier once another has failed. */
    private static final class Abandoned extends Error {
        private static final long serialVersionUID = 1L;

        Abandoned() {
            super("another work item failed", null, false, false);
        }
    }

    /** Waits until no other group of the pass has a team. */
    Team(Pass pass) {
        this.pass = pass;
        pass.teamPermit().acquireUninterruptibly();
    }

    /** Starts the items from {@code firstItem} to the end of the group. */
    void start(long group, int firstItem, ThreadReceiver leaderReceiver) {
        try {
            for (int item = firstItem; item < pass.range().groupSize() && !pass.hasFailed(); item++) {
                startMember(group, item, pass.privatization().newReceiverBeside(leaderReceiver));
            }
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            pass.fail(e, null);
        }
    }

    /** Waits at a barrier for all the items that have not returned. */
    void await(ThreadReceiver receiver) {
        try {
            receiver.suspend();
            try {
                if (!pass.hasFailed()) {
                    awaitPhase(barrier, barrier.arrive());
                }
            } finally {
                receiver.resume();
            }
        } catch (IllegalAccessException e) {
            pass.fail(e, null);
        }
        if (pass.hasFailed()) {
            barrier.forceTermination();
            throw new Abandoned();
        }
    }

    /** Called by the leader once its own item has ended. */
    void finish() {
        leaveBarriers();
        awaitPhase(running, running.arrive());
        pass.teamPermit().release();
    }

    private void startMember(long group, int item, ThreadReceiver receiver) {
        barrier.register();
        running.register();
        try {
            BarrierThreads.start(() -> runMember(group, item, receiver), running::arriveAndDeregister);
        } catch (OutOfMemoryError noThread) {
            running.arriveAndDeregister();
            throw noThread;
        }
    }

    private void runMember(long group, int item, ThreadReceiver receiver) {
        Position position = new Position(pass.range(), pass.id(), () -> await(receiver));
        pass.range().locate(group, item, position);
        position.endRowAt(position.globalId(0) + 1);
        position.enter();
        Turn outer = Scheduler.setEnclosing(pass.turn());
        try {
            receiver.run(pass.loop(), position);
        } catch (Throwable thrown) {
            pass.fail(thrown, position);
        } finally {
            Scheduler.setEnclosing(outer);
            position.leave();
            leaveBarriers();
        }
    }

    private void leaveBarriers() {
        if (pass.hasFailed()) {
            barrier.forceTermination();
        } else {
            barrier.arriveAndDeregister();
        }
    }

    private void awaitPhase(Phaser phaser, int phase) {
        if (Thread.currentThread() != leader) {
            phaser.awaitAdvance(phase);
            return;
        }
        boolean interrupted = false;
        boolean waiting = true;
        while (waiting) {
            long progress = progress();
            try {
                phaser.awaitAdvanceInterruptibly(phase, STALL_SECONDS, TimeUnit.SECONDS);
                waiting = false;
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (TimeoutException e) {
                giveUpIfStuck(progress);
            }
        }
        if (interrupted) {
            leader.interrupt();
        }
    }

    private long progress() {
        return (long) barrier.getPhase() << Integer.SIZE | barrier.getUnarrivedParties();
    }

    /** Members that touch the class being initialised wait for the leader, which must not wait for them in turn. */
    private void giveUpIfStuck(long earlierProgress) {
        if (progress() == earlierProgress && JvmLauncher.isInStaticInitialiser()) {
            pass.fail(new IllegalStateException("a kernel with barriers runs on several JVM threads, which cannot use "
                    + "a class until its static initialiser has ended; launch it outside the initialiser"), null);
            barrier.forceTermination();
            running.forceTermination();
        }
    }
}
