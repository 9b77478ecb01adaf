package dev.bytelift.tests.random;

import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** Ends the JVM when one program hangs. It goes by processor time, which a busy machine does not stretch. */
final class Watchdog extends TimerTask implements AutoCloseable {
    private static final Timer TIMER = new Timer(true);
    private static final Duration MOST = Duration.ofSeconds(Long.getLong("bytelift.test.hangSeconds", 120));

    private final String subject;
    private final Duration start = processorTime();

    Watchdog(String subject) {
        this.subject = subject;
        TIMER.schedule(this, 1000, 1000);
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Override
    public void run() {
        if (processorTime().minus(start).compareTo(MOST) > 0) {
            System.err.println(subject + ": HANG");
            Runtime.getRuntime().halt(1);
        }
    }

    @Override
    public void close() {
        cancel();
    }
}
