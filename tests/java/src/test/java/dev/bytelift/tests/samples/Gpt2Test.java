package dev.bytelift.tests.samples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import dev.bytelift.Device;
import dev.bytelift.samples.Gpt2;
import dev.bytelift.samples.gpt2.Hub;
import dev.bytelift.samples.gpt2.Model;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The GPT-2 sample, on a tiny model of random weights. {@code ./dev test gpt2} runs a published one. */
class Gpt2Test {
    private static final int WIDTH = 8;
    private static final int LAYERS = 2;
    private static final int POSITIONS = 32;

    @TempDir
    private Path folder;

    /** Returns the bytes of its tensors. */
    private int writeModel() throws IOException {
        Map<String, int[]> shapes = new LinkedHashMap<>();
        shapes.put("wte.weight", new int[] {Model.VOCABULARY, WIDTH});
        shapes.put("wpe.weight", new int[] {POSITIONS, WIDTH});
        addAffine(shapes, "ln_f", WIDTH);
        for (int layer = 0; layer < LAYERS; layer++) {
            addAffine(shapes, "h." + layer + ".ln_1", WIDTH);
            addAffine(shapes, "h." + layer + ".ln_2", WIDTH);
            addAffine(shapes, "h." + layer + ".attn.c_attn", WIDTH, 3 * WIDTH);
            addAffine(shapes, "h." + layer + ".attn.c_proj", WIDTH, WIDTH);
            addAffine(shapes, "h." + layer + ".mlp.c_fc", WIDTH, 4 * WIDTH);
            addAffine(shapes, "h." + layer + ".mlp.c_proj", 4 * WIDTH, WIDTH);
        }
        Map<String, Object> header = new LinkedHashMap<>(Map.of("__metadata__", Map.of("format", "pt")));
        int end = 0;
        for (Map.Entry<String, int[]> tensor : shapes.entrySet()) {
            int start = end;
            end += Arrays.stream(tensor.getValue()).reduce(Float.BYTES, (a, b) -> a * b);
            header.put(tensor.getKey(),
                    Map.of("dtype", "F32", "shape", tensor.getValue(), "data_offsets", List.of(start, end)));
        }
        // As in the published file, the data starts at an odd place.
        String json = new Gson().toJson(header);
        byte[] text = (json + (json.length() % 2 == 0 ? " " : "")).getBytes(StandardCharsets.UTF_8);
        ByteBuffer file = ByteBuffer.allocate(Long.BYTES + text.length + end).order(ByteOrder.LITTLE_ENDIAN);
        Random random = new Random(1);
        for (file.putLong(text.length).put(text); file.hasRemaining();) {
            file.putFloat((float) random.nextGaussian());
        }
        Files.write(folder.resolve("model.safetensors"), file.array());
        Files.writeString(folder.resolve("config.json"), new Gson().toJson(Map.of("model_type", "gpt2",
                "activation_function", "gelu_new", "vocab_size", Model.VOCABULARY, "n_embd", WIDTH, "n_head", 2,
                "n_layer", LAYERS, "n_positions", POSITIONS, "layer_norm_epsilon", 1e-5)));
        return end;
    }

    private static void addAffine(Map<String, int[]> shapes, String name, int... shape) {
        shapes.put(name + ".weight", shape);
        shapes.put(name + ".bias", new int[] {shape[shape.length - 1]});
    }

    private static void assertNames(String cause, Executable action) {
        String message = assertThrows(Exception.class, action).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void theDeviceChoosesTheTokensOfPlainJavaAndGetsEachWeightOnce() throws IOException {
        int weights = writeModel();
        Device device = Device.getDefault();
        assertNotEquals(Device.jvm(), device);
        long before = device.getTransfers().uploadedBytes();
        assertTrue(Gpt2.run(folder, "Hello there", 12));
        long uploaded = device.getTransfers().uploadedBytes() - before;
        assertTrue(uploaded > 0.99 * weights && uploaded < 1.01 * weights, uploaded + " of " + weights);
    }

    @Test
    void badInputIsNamed() throws IOException {
        assertNames("has no config.json", () -> Model.open(folder));
        writeModel();
        assertNames("at most 32", () -> Gpt2.run(folder, "Hello", POSITIONS));
        Path config = folder.resolve("config.json");
        String good = Files.readString(config);
        Files.writeString(config, good.replace("\"n_layer\":2", "\"n_layer\":3"));
        assertNames("has no tensor h.2.ln_1.weight", () -> Model.open(folder));
        Files.writeString(config, good.replace("\"n_embd\":8", "\"n_embd\":4"));
        assertNames("is F32[8], not F32[4]", () -> Model.open(folder));
        Files.writeString(config, good);
        Path weights = folder.resolve("model.safetensors");
        Files.write(weights, Arrays.copyOf(Files.readAllBytes(weights), 100_000));
        assertNames("is cut short", () -> Model.open(folder));
        Files.writeString(weights, "<html>Not found</html>");
        assertNames("is not a safetensors file", () -> Model.open(folder));
    }

    @Test
    void aDownloadShowsProgressAndKeepsOnlyWholeFiles() throws Exception {
        ByteArrayOutputStream progress = new ByteArrayOutputStream();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            Hub hub = new Hub("http://127.0.0.1:" + server.getLocalPort(), folder, new PrintStream(progress, true));
            CompletableFuture<List<String>> asked = CompletableFuture.supplyAsync(() -> List.of(
                    answer(server, "404 Not Found", 0, ""), answer(server, "200 OK", 2, "{}"),
                    answer(server, "200 OK", 9, "half"), answer(server, "200 OK", 5, "whole")));
            assertNames("answered 404", () -> hub.fetch("some/model"));
            assertNames("cannot download", () -> hub.fetch("some/model"));
            assertFalse(Files.exists(folder.resolve("some/model/model.safetensors")));
            Path fetched = hub.fetch("some/model");
            assertEquals("whole", Files.readString(hub.fetch("some/model").resolve("model.safetensors")));
            assertEquals("GET /some/model/resolve/main/model.safetensors HTTP/1.1", asked.get().get(3));
            try (Stream<Path> files = Files.list(fetched)) {
                assertEquals(2, files.count());
            }
            assertNames("neither a folder nor a model's name", () -> hub.fetch("../model"));
        }
        assertTrue(progress.toString().contains("[" + "#".repeat(40) + "]"), progress::toString);
    }

    /** Returns the first line of the request. */
    private static String answer(ServerSocket server, String status, int length, String body) {
        try (Socket socket = server.accept()) {
            List<String> request = new BufferedReader(new InputStreamReader(socket.getInputStream())).lines()
                    .takeWhile(line -> !line.isEmpty()).toList();
            socket.getOutputStream().write(("HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " + length
                    + "\r\n\r\n" + body).getBytes(StandardCharsets.UTF_8));
            return request.get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
