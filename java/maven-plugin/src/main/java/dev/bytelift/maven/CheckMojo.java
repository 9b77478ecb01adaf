package dev.bytelift.maven;

import dev.bytelift.internal.cli.Check;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails the build on a kernel that would fall back to JVM threads. It needs no OpenCL. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.PROCESS_CLASSES,
        requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME, threadSafe = true)
public final class CheckMojo extends AbstractMojo {
    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true, required = true)
    private File classes;

    @Parameter(defaultValue = "${project.compileClasspathElements}", readonly = true, required = true)
    private List<String> compileClassPath;

    @Parameter(defaultValue = "${project.runtimeClasspathElements}", readonly = true, required = true)
    private List<String> runtimeClassPath;

    /** Fails the build if the module has no kernel at all. */
    @Parameter(property = "bytelift.check.requireKernels", defaultValue = "false")
    private boolean requireKernels;

    /** The Java release whose classes are taken from multi-release jars. The default is the one that runs Maven. */
    @Parameter(property = "bytelift.check.release")
    private Integer release;

    /** Skips the check. */
    @Parameter(property = "bytelift.check.skip", defaultValue = "false")
    private boolean skip;

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("The check of kernels is skipped");
        } else if (classes.isDirectory()) {
            check();
        } else if (requireKernels) {
            throw new MojoFailureException("no kernels found, since " + classes + " does not exist; compile first");
        } else {
            getLog().info("no kernels found, since " + classes + " does not exist");
        }
    }

    private void check() throws MojoExecutionException, MojoFailureException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Check.run(arguments(), new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8));
        if (err.size() > 0) {
            throw new MojoExecutionException(err.toString(StandardCharsets.UTF_8).strip());
        }
        StringBuilder failures = new StringBuilder();
        // A kernel's diagnostics follow its own line. What comes before the first kernel is about the input.
        String verdict = "refused";
        for (String line : out.toString(StandardCharsets.UTF_8).lines().toList()) {
            if (line.matches("(ok|refused|undecided|note:|no kernels|\\d+ of) .*")) {
                verdict = line.substring(0, line.indexOf(' '));
            }
            switch (verdict) {
                case "refused" -> failures.append('\n').append(line);
                case "undecided" -> getLog().warn(line);
                default -> getLog().info(line);
            }
        }
        if (status != 0) {
            throw new MojoFailureException("The check of kernels failed:" + failures + "\n");
        }
    }

    private List<String> arguments() {
        List<String> arguments = new ArrayList<>(List.of(classes.getPath()));
        for (List<String> classPath : List.of(runtimeClassPath, compileClassPath)) {
            for (String element : classPath) {
                File file = new File(element);
                // A module with no sources has no folder of classes.
                if (file.exists() && !file.equals(classes)) {
                    arguments.addAll(List.of("--class-path", element));
                }
            }
        }
        if (requireKernels) {
            arguments.add("--require-kernels");
        }
        if (release != null) {
            arguments.add("--release=" + release);
        }
        return arguments;
    }
}
