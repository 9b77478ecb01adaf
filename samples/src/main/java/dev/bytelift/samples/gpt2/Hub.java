package dev.bytelift.samples.gpt2;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Downloads models from a server like huggingface.co into a folder, each once. */
public record Hub(String server, Path cache, PrintStream progress) {
    private static final int PATIENCE_MILLIS = 300_000;
    private static final int BAR = 40;

    /** {@code HF_ENDPOINT} names another server, and {@code XDG_CACHE_HOME} another cache. */
    public static Hub usual() {
        String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
        return new Hub(System.getenv().getOrDefault("HF_ENDPOINT", "https://huggingface.co"),
                Path.of(caches, "bytelift-models"), System.err);
    }

    /** Returns the model's folder. */
    public Path fetch(String name) throws IOException {
        if (!name.matches("\\w[\\w.-]*/\\w[\\w.-]*")) {
            throw new IOException(name + " is neither a folder nor a model's name, such as distilbert/distilgpt2");
        }
        Path folder = cache.resolve(name);
        for (String file : List.of(Model.CONFIG, Model.WEIGHTS)) {
            URI source = URI.create(server + "/" + name + "/resolve/main/" + file);
            try {
                if (!Files.exists(folder.resolve(file))) {
                    download(source, folder.resolve(file));
                }
            } catch (IOException e) {
                throw new IOException("cannot download " + source + ": " + e, e);
            }
        }
        return folder;
    }

    /** The file gets its name only once it is whole. */
    private void download(URI source, Path target) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) source.toURL().openConnection();
        connection.setConnectTimeout(PATIENCE_MILLIS);
        connection.setReadTimeout(PATIENCE_MILLIS);
        if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
            throw new IOException("the server answered " + connection.getResponseCode());
        }
        Path part = Files.createTempFile(Files.createDirectories(target.getParent()), "download", ".part");
        try {
            try (InputStream in = connection.getInputStream(); OutputStream out = Files.newOutputStream(part)) {
                copy(in, out, target.getFileName().toString(), connection.getContentLengthLong());
            }
            Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            progress.println();
            Files.deleteIfExists(part);
        }
    }

    /** {@code total} is -1 if the server does not say. */
    private void copy(InputStream in, OutputStream out, String name, long total) throws IOException {
        byte[] chunk = new byte[1 << 16];
        long done = 0;
        long shown = -1;
        for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
            out.write(chunk, 0, count);
            done += count;
            int filled = total > 0 ? (int) Math.min(BAR, BAR * done / total) : 0;
            long step = total > 0 ? filled : done >> 22;
            if (step != shown) {
                String bar = "#".repeat(filled) + ".".repeat(BAR - filled);
                progress.printf("\r%-18s [%s] %.1f MB", name, bar, done / 1e6);
                shown = step;
            }
        }
        if (done < total) {
            throw new IOException("it ended after " + done + " of " + total + " bytes");
        }
    }
}
