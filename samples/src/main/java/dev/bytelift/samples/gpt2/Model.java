package dev.bytelift.samples.gpt2;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The sizes and weights of a GPT-2 model. */
public record Model(int width, int hiddenWidth, int heads, int positions, float epsilon, FloatBuffer tokenEmbeddings,
        FloatBuffer positionEmbeddings, List<Layer> layers, Affine finalNorm) {
    /** All sizes of GPT-2 share one tokeniser. */
    public static final int VOCABULARY = 50_257;

    static final String CONFIG = "config.json";
    static final String WEIGHTS = "model.safetensors";

    public record Affine(FloatBuffer weight, FloatBuffer bias) {
    }

    public record Layer(Affine attentionNorm, Affine attention, Affine attentionOut, Affine feedNorm, Affine feed,
            Affine feedOut) {
    }

    private record Config(String modelType, String activationFunction, int vocabSize, int nEmbd, int nHead, int nLayer,
            int nPositions, Integer nInner, float layerNormEpsilon) {
    }

    /** Reads a folder as Hugging Face publishes it. */
    public static Model open(Path folder) throws IOException {
        for (String name : List.of(CONFIG, WEIGHTS)) {
            if (!Files.isRegularFile(folder.resolve(name))) {
                throw new IOException(folder + " has no " + name);
            }
        }
        Config config = readConfig(folder.resolve(CONFIG));
        int width = config.nEmbd();
        int hidden = config.nInner() == null ? 4 * width : config.nInner();
        try (Safetensors file = new Safetensors(folder.resolve(WEIGHTS))) {
            // Some files were saved with the head on top, and some without.
            String root = file.has("wte.weight") ? "" : "transformer.";
            List<Layer> layers = new ArrayList<>();
            for (int index = 0; index < config.nLayer(); index++) {
                String layer = root + "h." + index;
                layers.add(new Layer(affine(file, layer + ".ln_1", width),
                        affine(file, layer + ".attn.c_attn", width, 3 * width),
                        affine(file, layer + ".attn.c_proj", width, width), affine(file, layer + ".ln_2", width),
                        affine(file, layer + ".mlp.c_fc", width, hidden),
                        affine(file, layer + ".mlp.c_proj", hidden, width)));
            }
            return new Model(width, hidden, config.nHead(), config.nPositions(), config.layerNormEpsilon(),
                    file.floats(root + "wte.weight", VOCABULARY, width),
                    file.floats(root + "wpe.weight", config.nPositions(), width), layers,
                    affine(file, root + "ln_f", width));
        }
    }

    private static Affine affine(Safetensors file, String name, int... shape) throws IOException {
        return new Affine(file.floats(name + ".weight", shape), file.floats(name + ".bias", shape[shape.length - 1]));
    }

    private static Config readConfig(Path file) throws IOException {
        Config config;
        try {
            config = new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).create()
                    .fromJson(Files.readString(file), Config.class);
        } catch (JsonParseException e) {
            throw new IOException(file + " is not valid: " + e.getMessage(), e);
        }
        if (config == null || !"gpt2".equals(config.modelType()) || !"gelu_new".equals(config.activationFunction())
                || config.vocabSize() != VOCABULARY) {
            throw new IOException(file + " does not describe GPT-2 with its own vocabulary and gelu_new");
        }
        if (config.nHead() <= 0 || config.nEmbd() <= 0 || config.nEmbd() % config.nHead() != 0) {
            throw new IOException(file + " has an n_embd that is no positive multiple of its n_head");
        }
        return config;
    }
}
