package dev.bytelift.internal.host;

import dev.bytelift.internal.NativeLibrary;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Finds the bytes that a class was defined from.
 *
 * <p>A resource with the class's name may be something else: a loader can define classes from memory, transform them,
 * or shadow its parent's. So files are believed only for the JDK's own loaders, and the JVM is asked otherwise.
 */
public final class ClassFiles {
    private static final long STARTED_MILLIS = System.currentTimeMillis();
    private static final ClassValue<Located> LOCATED = new ClassValue<>() {
        @Override
        protected Located computeValue(Class<?> type) {
            // Asking the JVM for a class counts as redefining it and its subclasses, so those above go first.
            if (type.getSuperclass() != null && type.getSuperclass().getClassLoader() != null) {
                of(type.getSuperclass());
            }
            byte[] bytes = locate(type);
            return new Located(bytes, Redefinitions.versionOf(type));
        }
    };

    private record Located(byte[] bytes, Redefinitions.Version version) {
    }

    private ClassFiles() {
    }

    /** Returns the class file, which must not be changed, or null if it cannot be had. */
    public static byte[] of(Class<?> type) {
        if (!LOCATED.get(type).version().isCurrent()) {
            LOCATED.remove(type);
        }
        return LOCATED.get(type).bytes();
    }

    /** Whether the loader is the boot, platform or application loader. */
    static boolean isBuiltIn(ClassLoader loader) {
        return loader == null || loader.getClass().getName().startsWith("jdk.internal.loader.ClassLoaders$");
    }

    private static byte[] locate(Class<?> type) {
        if (type.isHidden() || type.isArray() || type.isPrimitive()) {
            return null;
        }
        String resource = type.getName().replace('.', '/').concat(".class");
        boolean isOriginal = type.getClassLoader() == null || Redefinitions.versionOf(type).count() == 0;
        byte[] bytes = isOriginal ? fromOrigin(type, resource) : null;
        if (bytes == null && NativeLibrary.isAvailable()) {
            bytes = NativeHost.loadedClassFile(type);
        }
        return bytes == null ? fromResource(type, resource) : bytes;
    }

    private static byte[] fromOrigin(Class<?> type, String resource) {
        ClassLoader loader = type.getClassLoader();
        if (!isBuiltIn(loader) && loader.getClass() != URLClassLoader.class) {
            return null;
        }
        if (type.getModule().isNamed()) {
            return fromResource(type, resource);
        }
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || !"file".equals(location.getProtocol())) {
            return null;
        }
        try {
            File origin = new File(location.toURI());
            return origin.isDirectory() ? fromFile(new File(origin, resource)) : fromJar(origin, resource);
        } catch (IOException | URISyntaxException | IllegalArgumentException e) {
            return null;
        }
    }

    private static byte[] fromFile(File file) throws IOException {
        if (wasRebuilt(file)) {
            return null;
        }
        try (InputStream in = new FileInputStream(file)) {
            return in.readAllBytes();
        }
    }

    private static byte[] fromJar(File file, String resource) throws IOException {
        if (wasRebuilt(file)) {
            return null;
        }
        try (JarFile jar = new JarFile(file, false, ZipFile.OPEN_READ, JarFile.runtimeVersion())) {
            ZipEntry entry = jar.getEntry(resource);
            return entry == null ? null : jar.getInputStream(entry).readAllBytes();
        }
    }

    /** A build that runs beside the program may have replaced the file since its class was loaded. */
    private static boolean wasRebuilt(File file) {
        return file.lastModified() >= STARTED_MILLIS;
    }

    private static byte[] fromResource(Class<?> type, String resource) {
        try (InputStream in = type.getModule().getResourceAsStream(resource)) {
            return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
            return null;
        }
    }
}
