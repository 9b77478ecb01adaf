package dev.bytelift.spark;

import dev.bytelift.internal.Log;
import dev.bytelift.internal.Throwables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Asks NVIDIA's tool, whose indices are the addresses that Spark's discovery script gives. */
final class NvidiaSmi {
    private static final int PATIENCE_SECONDS = 60;

    /** One line of its answer. */
    record Gpu(String index, String uuid, String busId) {
    }

    private NvidiaSmi() {
    }

    /** None if the tool is missing or fails. */
    static List<Gpu> gpus() {
        try {
            return parse(ask());
        } catch (IOException e) {
            Log.info("GPUs are counted in the order of the bus: " + e.getMessage());
            return List.of();
        } catch (InterruptedException e) {
            throw Throwables.rethrow(e);
        }
    }

    static List<Gpu> parse(String answer) {
        return answer.lines().map(line -> line.strip().split("\\s*,\\s*")).filter(fields -> fields.length == 3)
                .map(fields -> new Gpu(fields[0], fields[1], fields[2])).toList();
    }

    private static String ask() throws IOException, InterruptedException {
        Process tool = new ProcessBuilder("nvidia-smi", "--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader")
                .redirectError(ProcessBuilder.Redirect.DISCARD).start();
        try {
            // It hangs on a GPU that has failed. Its few lines fit the pipe meanwhile.
            if (!tool.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS) || tool.exitValue() != 0) {
                throw new IOException("nvidia-smi failed");
            }
            return new String(tool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } finally {
            tool.destroyForcibly();
        }
    }
}
