package dev.bytelift.samples.gpt2;

import java.nio.FloatBuffer;
import java.util.function.IntConsumer;

/** GPT-2, one token at a time, in plain loops. */
public final class Transformer {
    private static final double GELU_SCALE = Math.sqrt(2 / Math.PI);

    private final Model model;
    private final Loop loop;
    private final int width;
    private final int length;
    /** The residual stream, which each layer adds to. */
    private final float[] stream;
    private final float[] moments = new float[2];
    private final float[] normalised;
    private final float[] queryKeyValue;
    private final float[] scores;
    private final float[] attended;
    private final float[] hidden;
    private final float[] logits;
    /** By layer: a row for each position so far. */
    private final float[][] keys;
    private final float[][] values;

    /** Calls the body with each index below the size, in any order. */
    public interface Loop {
        void forEach(int size, IntConsumer body);
    }

    /** For texts of up to {@code length} tokens. */
    public Transformer(Model model, int length, Loop loop) {
        this.model = model;
        this.length = length;
        this.loop = loop;
        width = model.width();
        stream = new float[width];
        normalised = new float[width];
        queryKeyValue = new float[3 * width];
        scores = new float[model.heads() * length];
        attended = new float[width];
        hidden = new float[model.hiddenWidth()];
        logits = new float[Model.VOCABULARY];
        keys = new float[model.layers().size()][length * width];
        values = new float[model.layers().size()][length * width];
    }

    /** Takes in the next token of the text. */
    public void read(int token, int position) {
        FloatBuffer tokens = model.tokenEmbeddings();
        FloatBuffer positions = model.positionEmbeddings();
        loop.forEach(width, i -> stream[i] = tokens.get(token * width + i) + positions.get(position * width + i));
        for (int index = 0; index < keys.length; index++) {
            Model.Layer layer = model.layers().get(index);
            normalise(layer.attentionNorm());
            project(layer.attention(), normalised, queryKeyValue);
            attend(keys[index], values[index], position);
            addToStream(layer.attentionOut(), attended);

            normalise(layer.feedNorm());
            project(layer.feed(), normalised, hidden);
            loop.forEach(hidden.length, i -> hidden[i] = gelu(hidden[i]));
            addToStream(layer.feedOut(), hidden);
        }
    }

    /** Scores each token as the next one. */
    public void predict() {
        normalise(model.finalNorm());
        FloatBuffer tokens = model.tokenEmbeddings();
        loop.forEach(logits.length, token -> {
            float sum = 0;
            for (int k = 0; k < width; k++) {
                sum += tokens.get(token * width + k) * normalised[k];
            }
            logits[token] = sum;
        });
    }

    public float[] logits() {
        return logits;
    }

    private void normalise(Model.Affine norm) {
        float epsilon = model.epsilon();
        loop.forEach(1, only -> {
            float sum = 0;
            for (int k = 0; k < width; k++) {
                sum += stream[k];
            }
            float mean = sum / width;
            float squares = 0;
            for (int k = 0; k < width; k++) {
                squares += (stream[k] - mean) * (stream[k] - mean);
            }
            moments[0] = mean;
            moments[1] = 1 / (float) Math.sqrt(squares / width + epsilon);
        });
        loop.forEach(width,
                i -> normalised[i] = (stream[i] - moments[0]) * moments[1] * norm.weight().get(i) + norm.bias().get(i));
    }

    private void project(Model.Affine map, float[] in, float[] out) {
        loop.forEach(out.length, column -> out[column] = product(map, in, column, out.length));
    }

    private void addToStream(Model.Affine map, float[] in) {
        loop.forEach(width, column -> stream[column] += product(map, in, column, width));
    }

    /** The weights have a row for each input. */
    private static float product(Model.Affine map, float[] in, int column, int columns) {
        float sum = map.bias().get(column);
        for (int k = 0; k < in.length; k++) {
            sum += in[k] * map.weight().get(k * columns + column);
        }
        return sum;
    }

    private void attend(float[] pastKeys, float[] pastValues, int position) {
        int heads = model.heads();
        int headWidth = width / heads;
        int seen = position + 1;
        float scale = 1 / (float) Math.sqrt(headWidth);
        loop.forEach(width, i -> {
            pastKeys[position * width + i] = queryKeyValue[width + i];
            pastValues[position * width + i] = queryKeyValue[2 * width + i];
        });
        loop.forEach(seen * heads, item -> {
            int past = item / heads;
            int head = item % heads;
            float sum = 0;
            for (int k = 0; k < headWidth; k++) {
                sum += queryKeyValue[head * headWidth + k] * pastKeys[past * width + head * headWidth + k];
            }
            scores[head * length + past] = sum * scale;
        });
        loop.forEach(heads, head -> softmax(head * length, seen));
        loop.forEach(width, i -> {
            float sum = 0;
            for (int past = 0; past < seen; past++) {
                sum += scores[i / headWidth * length + past] * pastValues[past * width + i];
            }
            attended[i] = sum;
        });
    }

    private void softmax(int first, int count) {
        float largest = Float.NEGATIVE_INFINITY;
        for (int k = 0; k < count; k++) {
            largest = Math.max(largest, scores[first + k]);
        }
        float sum = 0;
        for (int k = 0; k < count; k++) {
            scores[first + k] = (float) Math.exp(scores[first + k] - largest);
            sum += scores[first + k];
        }
        for (int k = 0; k < count; k++) {
            scores[first + k] /= sum;
        }
    }

    private static float gelu(float x) {
        return (float) (0.5 * x * (1 + Math.tanh(GELU_SCALE * (x + 0.044715 * x * x * x))));
    }
}
