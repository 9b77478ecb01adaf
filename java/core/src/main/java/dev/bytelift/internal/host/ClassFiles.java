package dev.bytelift.internal.host;

import dev.bytelift.internal.NativeLibrary;
import dev.bytelift.internal.PerClass;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds the code that the JVM runs for a class.
 *
 * <p>No file can be trusted: a build may have replaced it, and a loader or an agent may have changed what it held. So
 * the JVM is asked for the class. That runs the agents again, which need not answer as they did before, so the result
 * is checked against the methods that are loaded.
 */
public final class ClassFiles {
    private static final PerClass<Loaded> LOADED = new PerClass<>() {
        @Override
        protected Loaded compute(Class<?> type) {
            Redefinitions.Version version = Redefinitions.versionOf(type);
            return new Loaded(ask(type, version), version);
        }
    };
    private static final PerClass<Optional<byte[]>> RESOURCES = new PerClass<>() {
        @Override
        protected Optional<byte[]> compute(Class<?> type) {
            return Optional.ofNullable(resourceOf(type));
        }
    };

    /** The bytes must not be changed. They are null if they cannot be had. */
    record Loaded(byte[] bytes, Redefinitions.Version version) {
    }

    private ClassFiles() {
    }

    /** The native library must be available. */
    static Loaded of(Class<?> type) {
        if (!LOADED.get(type).version().isCurrent()) {
            LOADED.remove(type);
        }
        return LOADED.get(type);
    }

    /** The names, descriptors and literals in the class's constant pool, or null if its file cannot be had. */
    public static List<String> constantTexts(Class<?> type) {
        byte[] file = forAnalysis(type);
        if (file == null) {
            return null;
        }
        ConstantPool pool = new ConstantPool(ByteBuffer.wrap(file).position(Long.BYTES));
        List<String> texts = new ArrayList<>();
        for (int index = 1; index < pool.count(); index++) {
            if (pool.tag(index) == ConstantPool.UTF8) {
                texts.add(pool.text(index));
            }
        }
        return texts;
    }

    /**
     * For code that the JVM itself will run. Where there is a file, it spares a program that uses no device the native
     * library. The result must not be changed, and is null if it cannot be had.
     */
    public static byte[] forAnalysis(Class<?> type) {
        byte[] file = NativeLibrary.isLoaded() ? null : RESOURCES.get(type).orElse(null);
        return file == null && NativeLibrary.isAvailable() ? of(type).bytes() : file;
    }

    /** The class's file as it is now, or null. */
    public static byte[] resourceOf(Class<?> type) {
        try (InputStream in = type.getModule().getResourceAsStream(type.getName().replace('.', '/').concat(".class"))) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            return null;
        }
    }

    /** Whether the loader is the boot, platform or application loader. */
    static boolean isBuiltIn(ClassLoader loader) {
        return loader == null || loader.getClass().getName().startsWith("jdk.internal.loader.ClassLoaders$");
    }

    private static byte[] ask(Class<?> type, Redefinitions.Version version) {
        if (type.isHidden() || type.isArray() || type.isPrimitive()) {
            return null;
        }
        byte[] bytes = NativeHost.loadedClassFile(type);
        // The JDK's classes are large, and agents change them by retransforming, which is counted.
        if (bytes != null && type.getClassLoader() == null && version.count() == 0) {
            return bytes;
        }
        LoadedCode loaded = LoadedCode.of(type);
        if (bytes != null && (loaded == null || loaded.isIn(bytes))) {
            return bytes;
        }
        byte[] file = resourceOf(type);
        return file != null && (loaded == null || loaded.isIn(file)) ? file : null;
    }
}
