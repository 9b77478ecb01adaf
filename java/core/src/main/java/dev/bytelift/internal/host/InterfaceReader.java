package dev.bytelift.internal.host;

import dev.bytelift.internal.host.KernelInterface.Assumption;
import dev.bytelift.internal.host.KernelInterface.AtomicUse;
import dev.bytelift.internal.host.KernelInterface.Buffer;
import dev.bytelift.internal.host.KernelInterface.Frame;
import dev.bytelift.internal.host.KernelInterface.HostPath;
import dev.bytelift.internal.host.KernelInterface.Input;
import dev.bytelift.internal.host.KernelInterface.Recipe;
import dev.bytelift.internal.host.KernelInterface.Site;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Decodes what the native {@code interface_writer.cpp} encodes. Each list starts with its length. */
final class InterfaceReader {
    private static final int FULL_CHUNK = 0x8000;

    private final DataInputStream in;

    private InterfaceReader(byte[] encoded) {
        in = new DataInputStream(new ByteArrayInputStream(encoded));
    }

    static KernelInterface read(byte[] encoded) {
        try {
            return new InterfaceReader(encoded).kernelInterface();
        } catch (IOException e) {
            throw new UncheckedIOException("the native library does not match this jar", e);
        }
    }

    private KernelInterface kernelInterface() throws IOException {
        return new KernelInterface(text(), paths(), inputs(), assumptions(), buffers(), texts(), texts(), sites(),
                sites(), atomicUses(), diagnostics(), diagnostics(), in.readBoolean(), recipe());
    }

    private List<HostPath> paths() throws IOException {
        List<HostPath> paths = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            paths.add(new HostPath(HostPath.Kind.values()[in.readByte()], in.readInt(), text(), text(), text()));
        }
        return paths;
    }

    private List<Input> inputs() throws IOException {
        List<Input> inputs = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            inputs.add(input());
        }
        return inputs;
    }

    private Input input() throws IOException {
        return new Input(Input.Kind.values()[in.readByte()], in.readInt(), in.readInt());
    }

    private List<Assumption> assumptions() throws IOException {
        List<Assumption> assumptions = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            Assumption.Kind kind = Assumption.Kind.values()[in.readByte()];
            assumptions.add(new Assumption(kind, in.readInt(), input(), in.readLong(), texts()));
        }
        return assumptions;
    }

    private List<Buffer> buffers() throws IOException {
        List<Buffer> buffers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            buffers.add(new Buffer(Buffer.Kind.values()[in.readByte()], in.readBoolean(), primitive(), text(), ints(),
                    text(), text(), in.readBoolean()));
        }
        return buffers;
    }

    private List<Site> sites() throws IOException {
        List<Site> sites = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            sites.add(new Site(recipe(), in.readInt(), frames()));
        }
        return sites;
    }

    private List<AtomicUse> atomicUses() throws IOException {
        List<AtomicUse> uses = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            uses.add(new AtomicUse(AtomicUse.Kind.values()[in.readByte()], in.readInt()));
        }
        return uses;
    }

    private List<String> diagnostics() throws IOException {
        List<String> diagnostics = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            diagnostics.add(new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8));
        }
        return diagnostics;
    }

    private List<Frame> frames() throws IOException {
        List<Frame> frames = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            frames.add(new Frame(text(), text(), text(), in.readInt()));
        }
        return frames;
    }

    private Recipe recipe() throws IOException {
        return new Recipe(Recipe.Kind.values()[in.readByte()], primitive(), in.readInt(), text(), text(), text(),
                recipes());
    }

    private List<Recipe> recipes() throws IOException {
        List<Recipe> recipes = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            recipes.add(recipe());
        }
        return recipes;
    }

    private Primitive primitive() throws IOException {
        return Primitive.values()[in.readByte()];
    }

    private int[] ints() throws IOException {
        int[] values = new int[in.readInt()];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.readInt();
        }
        return values;
    }

    private List<String> texts() throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(text());
        }
        return texts;
    }

    /** Text comes in chunks, because {@code readUTF} is limited to 64 KiB. A short chunk is the last. */
    private String text() throws IOException {
        int before = in.available();
        String chunk = in.readUTF();
        return before - in.available() - Short.BYTES < FULL_CHUNK ? chunk : chunk.concat(text());
    }
}
