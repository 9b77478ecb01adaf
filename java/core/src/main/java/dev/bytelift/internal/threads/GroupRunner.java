package dev.bytelift.internal.threads;

/**
 * Runs whole groups on one thread, item after item. Only when an item reaches a barrier do the later items of its group
 * get threads of their own; the earlier ones have returned and take no further part.
 */
final class GroupRunner {
    private final Pass pass;
    private final NdRange range;
    private final ThreadReceiver receiver;
    private final Position position;
    private long group;
    /** Set from the current group's first barrier until its end. */
    private Team team;

    GroupRunner(Pass pass, ThreadReceiver receiver) {
        this.pass = pass;
        this.receiver = receiver;
        range = pass.range();
        position = new Position(range, pass.id(), this::barrier);
    }

    void run(long firstGroup, long endGroup) {
        position.enter();
        try {
            if (range.groupSize() == 1 && !receiver.hasLocals()) {
                runRows(firstGroup, endGroup);
            } else {
                for (group = firstGroup; group < endGroup && !pass.hasFailed(); group++) {
                    runGroup();
                    leaveTeam();
                }
            }
        } catch (Throwable thrown) {
            pass.fail(thrown, position);
            leaveTeam();
        } finally {
            position.leave();
        }
    }

    private void runRows(long firstItem, long endItem) throws Throwable {
        long item = firstItem;
        while (item < endItem) {
            range.locate(item, 0, position);
            int column = position.globalId(0);
            int length = (int) Math.min(endItem - item, range.globalSize(0) - column);
            position.endRowAt(column + length);
            receiver.run(pass.loop(), position);
            item += length;
        }
    }

    private void runGroup() throws Throwable {
        receiver.zeroLocals();
        for (int item = 0; item < range.groupSize() && team == null; item += range.localSize(0)) {
            range.locate(group, item, position);
            position.endRowAt(position.globalId(0) + range.localSize(0));
            receiver.run(pass.loop(), position);
        }
    }

    private void barrier() {
        if (team == null) {
            int nextItem = position.itemInGroup() + 1;
            if (nextItem == range.groupSize()) {
                return;
            }
            position.endRowAt(0);
            team = new Team(pass);
            team.start(group, nextItem, receiver);
        }
        team.await(receiver);
    }

    private void leaveTeam() {
        if (team != null) {
            Team finished = team;
            team = null;
            finished.finish();
        }
    }
}
