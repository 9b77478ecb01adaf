package dev.bytelift.bench;

import dev.bytelift.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The benchmark. It exits with 1 after a wrong answer or a slowdown, and with 2 for wrong usage. */
public final class Main {
    private Main() {
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        try {
            System.exit(run(Options.parse(arguments)) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println("error: " + e.getMessage() + "\nSee ./dev bench --help.");
            System.exit(2);
        }
    }

    private static boolean run(Options options) throws IOException, InterruptedException {
        // Read first: this run may be saved over it.
        Optional<Run> baseline = options.baseline().map(Run::read);
        Run run = options.load().isPresent() ? Run.read(options.load().get()) : measure(options);
        System.out.print(new Report(run).text());
        Optional<Comparison> comparison = baseline.map(saved -> new Comparison(saved, run, options.tolerance()));
        comparison.ifPresent(each -> System.out.print(each.text()));
        if (options.load().isEmpty()) {
            save(options.json(), run.json());
        }
        save(options.chart(), Chart.of(run));
        return comparison.map(Comparison::passes).orElse(true)
                && run.results().stream().allMatch(result -> result.error().isEmpty() || result.contender().isPeer());
    }

    private static Run measure(Options options) throws IOException, InterruptedException {
        options.jvmOptions().stream().filter(option -> option.startsWith("-Dbytelift.device="))
                .forEach(option -> System.setProperty("bytelift.device", option.split("=", 2)[1]));
        if (Device.getDefault().equals(Device.jvm())) {
            throw new IllegalArgumentException("the benchmark needs an OpenCL device, and none is selected");
        }
        return new Contest(options, Device.getDefault()).run();
    }

    private static void save(Path file, String text) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.writeString(file, text);
        System.err.println("Wrote " + file);
    }
}
