package dev.bytelift.tests.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles Java text. */
public final class Sources {
    private Sources() {
    }

    /** Compiles the source of one top-level class into {@code folder}, which it returns. */
    public static Path compile(Path folder, String classPath, String name, String source) throws IOException {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null, "this runtime has no compiler");
        Path file = Files.writeString(Files.createDirectories(folder).resolve(name + ".java"), source);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, "-proc:none", "-cp", classPath,
                "-d", folder.toString(), file.toString());
        assertEquals(0, status, messages.toString(StandardCharsets.UTF_8));
        return folder;
    }
}
