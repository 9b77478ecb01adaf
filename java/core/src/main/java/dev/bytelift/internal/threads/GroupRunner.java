package dev.bytelift.internal.threads;

/**
 * Runs whole groups on one thread, item after item. Only when an item reaches a barrier do the later items of its group
 * get threads of their own; the earlier ones have returned and take no further part.
 */
final class GroupRunner {
    private final Pass pass;
    private final Grid grid;
    private final Seat seat;
    private final Position position;
    private long group;
    /** Set from the current group's first barrier until its end. */
    private Team team;

    GroupRunner(Pass pass, Seat seat) {
        this.pass = pass;
        this.seat = seat;
        grid = pass.grid();
        position = new Position(grid, pass.id(), this::barrier);
    }

    void run(long firstGroup, long endGroup) {
        position.enter();
        try {
            if (grid.groupSize() == 1 && !seat.hasLocals()) {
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
            grid.locate(item, 0, position);
            int column = position.globalId(0);
            int length = (int) Math.min(endItem - item, grid.globalSize(0) - column);
            position.endRowAt(column + length);
            seat.run(pass.loop(), position);
            item += length;
        }
    }

    private void runGroup() throws Throwable {
        seat.zeroLocals();
        for (int item = 0; item < grid.groupSize() && team == null; item += grid.localSize(0)) {
            grid.locate(group, item, position);
            position.endRowAt(position.globalId(0) + grid.localSize(0));
            seat.run(pass.loop(), position);
        }
    }

    private void barrier() {
        if (team == null) {
            int nextItem = position.itemInGroup() + 1;
            if (nextItem == grid.groupSize()) {
                return;
            }
            position.endRowAt(0);
            team = new Team(pass);
            team.start(group, nextItem, seat);
        }
        team.await(seat);
    }

    private void leaveTeam() {
        if (team != null) {
            Team finished = team;
            team = null;
            finished.finish();
        }
    }
}
