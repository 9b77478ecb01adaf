package dev.bytelift.internal.threads;

import java.util.Deque;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * Threads for work items that wait for each other, so that none may wait in a queue. Unlike in a cached executor, a
 * thread is free again before its task is reported done, so group after group reuses exactly the same ones.
 */
final class BarrierThreads {
    private static final Deque<BlockingQueue<Task>> IDLE = new ConcurrentLinkedDeque<>();

    private record Task(Runnable work, Runnable done) {
    }

    private BarrierThreads() {
    }

    static void start(Runnable work, Runnable done) {
        BlockingQueue<Task> idle = IDLE.pollFirst();
        BlockingQueue<Task> inbox = idle == null ? new ArrayBlockingQueue<>(1) : idle;
        inbox.add(new Task(work, done));
        if (idle == null) {
            Worker.create(() -> serve(inbox)).start();
        }
    }

    private static void serve(BlockingQueue<Task> inbox) {
        boolean retired = false;
        while (!retired) {
            // If the inbox is no longer among the idle ones, a task is on its way.
            retired = !runNext(inbox) && IDLE.removeLastOccurrence(inbox);
        }
    }

    private static boolean runNext(BlockingQueue<Task> inbox) {
        Task task;
        try {
            task = inbox.poll(Worker.IDLE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            return false;
        }
        if (task == null) {
            return false;
        }
        try {
            task.work().run();
            IDLE.addFirst(inbox);
        } finally {
            task.done().run();
        }
        return true;
    }
}
