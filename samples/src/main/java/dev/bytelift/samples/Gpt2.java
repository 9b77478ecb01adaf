package dev.bytelift.samples;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import com.knuddels.jtokkit.api.IntArrayList;
import dev.bytelift.Device;
import dev.bytelift.DeviceScope;
import dev.bytelift.Parallel;
import dev.bytelift.samples.gpt2.Hub;
import dev.bytelift.samples.gpt2.Model;
import dev.bytelift.samples.gpt2.Transformer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Continues a text with GPT-2, whose weights stay in their mapped file. The same loops then run as plain Java. */
public final class Gpt2 {
    private static final String USAGE = "The arguments are a model, then a prompt, then the number of tokens to add."
            + " The model is a folder, or a name on huggingface.co such as distilbert/distilgpt2.";

    private Gpt2() {
    }

    /** The tokens that were added, and how many of them a second. */
    private record Outcome(int[] tokens, double rate) {
    }

    public static void main(String[] arguments) {
        try {
            if (arguments.length > 3 || arguments.length == 3 && !arguments[2].matches("[1-9]\\d{0,5}")) {
                throw new IllegalArgumentException(USAGE);
            }
            String name = arguments.length > 0 ? arguments[0] : "distilbert/distilgpt2";
            String prompt = arguments.length > 1 ? arguments[1] : "The first computers were";
            int count = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 40;
            if (!run(Files.isDirectory(Path.of(name)) ? Path.of(name) : Hub.usual().fetch(name), prompt, count)) {
                System.exit(1);
            }
        } catch (IOException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** Prints the text and both speeds, and returns whether the device chose the tokens that plain Java does. */
    public static boolean run(Path folder, String prompt, int count) throws IOException {
        Model model = Model.open(folder);
        Encoding tokeniser = Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.R50K_BASE);
        int[] given = tokeniser.encodeOrdinary(prompt).toArray();
        if (given.length == 0 || given.length + count > model.positions()) {
            throw new IllegalArgumentException("the prompt has " + given.length + " tokens. It needs at least one, and"
                    + " with those to add at most " + model.positions());
        }

        Transformer onDevice = new Transformer(model, given.length + count, Parallel::forEach);
        Outcome device;
        try (DeviceScope scope = DeviceScope.keepAll(onDevice)) {
            device = generate(onDevice, given, count, () -> scope.get(onDevice.logits()));
        }
        IntArrayList added = new IntArrayList();
        Arrays.stream(device.tokens()).forEach(added::add);
        System.out.println(prompt + tokeniser.decode(added));
        System.out.printf("%n%8.1f tokens/s  Bytelift on %s%n", device.rate(), Device.getDefault().getName());

        Transformer inJava = new Transformer(model, given.length + count,
                (size, body) -> IntStream.range(0, size).parallel().forEach(body));
        Outcome streams = generate(inJava, given, count, () -> { });
        System.out.printf("%8.1f tokens/s  parallel streams%n", streams.rate());
        boolean agree = Arrays.equals(device.tokens(), streams.tokens());
        System.out.println(agree ? "The tokens are identical." : "The tokens differ.");
        return agree;
    }

    /** It does so twice, and times the second, when all is compiled. {@code fetch} brings the logits to Java. */
    private static Outcome generate(Transformer transformer, int[] prompt, int count, Runnable fetch) {
        int[] tokens = Arrays.copyOf(prompt, prompt.length + count);
        long start = 0;
        for (int round = 0; round < 2; round++) {
            start = System.nanoTime();
            for (int position = 0; position < tokens.length - 1; position++) {
                transformer.read(tokens[position], position);
                if (position >= prompt.length - 1) {
                    transformer.predict();
                    fetch.run();
                    tokens[position + 1] = indexOfLargest(transformer.logits());
                }
            }
        }
        return new Outcome(Arrays.copyOfRange(tokens, prompt.length, tokens.length),
                count * 1e9 / (System.nanoTime() - start));
    }

    private static int indexOfLargest(float[] values) {
        int best = 0;
        for (int i = 1; i < values.length; i++) {
            best = values[i] > values[best] ? i : best;
        }
        return best;
    }
}
