package com.aparapi.util.swing;

import com.aparapi.Kernel;
import com.aparapi.internal.kernel.KernelRunner;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;
import javax.swing.Timer;

/** Runs a kernel in the background, and reports its passes on Swing's event thread. */
@SuppressWarnings("exports") // Only programs that use Swing anyway need it.
public abstract class MultiPassKernelSwingWorker extends SwingWorker<Void, Void> {
    /** In milliseconds. */
    public static final int DEFAULT_POLL_INTERVAL = 50;

    private final Kernel kernel;

    protected MultiPassKernelSwingWorker(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Stops the kernel after a whole pass. */
    public void cancelExecution() {
        kernel.cancelMultiPass();
    }

    /** Launches the kernel. It is called on a background thread. */
    protected abstract void executeKernel(Kernel kernelToRun);

    /** Gets the current pass at each poll, and {@link KernelRunner#PASS_ID_COMPLETED_EXECUTION} at the end. */
    protected abstract void updatePassId(int passId);

    protected int getPollIntervalMillis() {
        return DEFAULT_POLL_INTERVAL;
    }

    @Override
    protected final Void doInBackground() throws Exception {
        Timer poll = new Timer(getPollIntervalMillis(), event -> {
            int pass = kernel.getCurrentPass();
            if (pass != KernelRunner.PASS_ID_COMPLETED_EXECUTION) {
                updatePassId(pass);
            }
        });
        poll.start();
        try {
            executeKernel(kernel);
            return null;
        } finally {
            poll.stop();
            SwingUtilities.invokeLater(() -> updatePassId(KernelRunner.PASS_ID_COMPLETED_EXECUTION));
        }
    }
}
