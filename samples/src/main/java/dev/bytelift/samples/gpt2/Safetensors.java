package dev.bytelift.samples.gpt2;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;

/** A file of tensors: the length of a JSON header, that header, and the data. The tensors outlive {@link #close}. */
final class Safetensors implements Closeable {
    private static final long LONGEST_HEADER = 100_000_000;

    private final Path path;
    private final FileChannel channel;
    private final long dataStart;
    private final Map<String, Tensor> tensors;

    private record Tensor(String dtype, int[] shape, @SerializedName("data_offsets") long[] offsets) {
    }

    Safetensors(Path path) throws IOException {
        this.path = path;
        channel = FileChannel.open(path);
        try {
            long length = map(0, Long.BYTES, "its header").getLong();
            if (length < 0 || length > LONGEST_HEADER) {
                throw new IOException(path + " is not a safetensors file");
            }
            dataStart = Long.BYTES + length;
            String header = StandardCharsets.UTF_8.decode(map(Long.BYTES, length, "its header")).toString();
            Map<String, Tensor> parsed = new Gson().fromJson(header, new TypeToken<Map<String, Tensor>>() { });
            tensors = parsed == null ? Map.of() : parsed;
        } catch (IOException | JsonParseException e) {
            channel.close();
            throw e instanceof IOException known ? known : new IOException(path + " has a bad header: " + e, e);
        }
    }

    boolean has(String name) {
        return tensors.containsKey(name);
    }

    /** A view of the file. Nothing is copied. */
    FloatBuffer floats(String name, int... shape) throws IOException {
        Tensor tensor = tensors.get(name);
        if (tensor == null) {
            throw new IOException(path + " has no tensor " + name);
        }
        long bytes = Arrays.stream(shape).asLongStream().reduce(Float.BYTES, (a, b) -> a * b);
        long[] offsets = tensor.offsets();
        if (!"F32".equals(tensor.dtype()) || !Arrays.equals(shape, tensor.shape())) {
            throw new IOException(name + " in " + path + " is " + tensor.dtype() + Arrays.toString(tensor.shape())
                    + ", not F32" + Arrays.toString(shape));
        }
        if (offsets == null || offsets.length != 2 || offsets[0] < 0 || offsets[1] - offsets[0] != bytes) {
            throw new IOException(name + " in " + path + " has offsets that do not fit its shape");
        }
        return map(dataStart + offsets[0], bytes, name).asFloatBuffer();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private ByteBuffer map(long start, long bytes, String what) throws IOException {
        if (start < 0 || bytes > channel.size() - start) {
            throw new IOException(path + " is cut short, and lacks " + what);
        }
        return channel.map(FileChannel.MapMode.READ_ONLY, start, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
