package dev.bytelift.tests.random;

import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles programs and tries each in all its scenes. A program's files stay in the folder only if the JVM dies. */
final class Judge {
    /** The source is not valid Java. */
    static final class Rejected extends IOException {
        private static final long serialVersionUID = 1;

        Rejected(String messages) {
            super(messages);
        }
    }

    private static final String TUNING = "bytelift.tuning";
    private static final String FALLBACK = "bytelift.fallback";
    /** Most launches cost a build, so this tries more programs in the same time. */
    private static final boolean LAUNCHES_ONCE = Boolean.getBoolean("bytelift.test.once");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
    private final Path root;

    Judge(Path root) {
        this.root = root;
    }

    /** Throws a {@link Mismatch} unless the device agrees with the JVM. */
    List<Trial.Outcome> tryProgram(Program program) throws IOException {
        Path folder = Files.createTempDirectory(Files.createDirectories(root), "running");
        Path source = program.writeTo(folder);
        Watchdog watchdog = new Watchdog(source.toString());
        String tuning = System.getProperty(TUNING);
        if (Family.of(program.seed()).isForSchedules()) {
            System.setProperty(TUNING, "sample");
        }
        boolean handsOver = Program.handsOver(program.seed()) || Program.pilesUp(program.seed());
        String fallback = System.setProperty(FALLBACK, Boolean.toString(handsOver));
        try (watchdog; URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()},
                Judge.class.getClassLoader())) {
            compile(source, program.seed() % 5 != 0);
            loader.setDefaultAssertionStatus(true);
            List<Trial.Outcome> outcomes = new ArrayList<>();
            List<Scene> scenes = Scene.allOf(program.seed());
            if (LAUNCHES_ONCE) {
                // The first scene is still translated, so that the sizes of a later one are not constants.
                create(loader, program.name(), scenes.get(0)).getOpenCLSource();
                scenes = List.of(scenes.get(Program.randomFor(-program.seed()).nextInt(scenes.size())));
            }
            for (Scene scene : scenes) {
                outcomes.add(new Trial(given -> create(loader, program.name(), given), scene,
                        Family.of(program.seed()).hasGroups()).run());
            }
            return outcomes;
        } finally {
            System.getProperties().compute(TUNING, (name, now) -> tuning);
            System.getProperties().compute(FALLBACK, (name, now) -> fallback);
            try (Stream<Path> contents = Files.list(folder)) {
                for (Path file : contents.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }
    }

    private void compile(Path source, boolean namesVariables) throws Rejected {
        StringWriter messages = new StringWriter();
        List<String> options = List.of(namesVariables ? "-g" : "-g:source,lines", "-proc:none", "-nowarn");
        if (!compiler.getTask(messages, files, null, options, null, files.getJavaFileObjects(source)).call()) {
            throw new Rejected(messages.toString());
        }
    }

    private static RandomKernel create(ClassLoader loader, String name, Scene scene) {
        try {
            return loader.loadClass(name).asSubclass(RandomKernel.class).getConstructor(Scene.class).newInstance(scene);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
