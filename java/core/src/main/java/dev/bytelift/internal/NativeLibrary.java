package dev.bytelift.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Unpacks the native library from the jar and loads it, once. */
public final class NativeLibrary {
    private static final String PROBLEM = load();

    private NativeLibrary() {
    }

    /** Loads the library if need be. No native method may be called unless this is true. */
    public static boolean isAvailable() {
        return PROBLEM == null;
    }

    /** Why the library is not available, or null. */
    public static String problem() {
        return PROBLEM;
    }

    private static String load() {
        String file = System.mapLibraryName("bytelift_jni");
        try (InputStream packed = NativeLibrary.class.getResourceAsStream(
                "/dev/bytelift/native/" + platform() + "/" + file)) {
            if (packed == null) {
                return "bytelift.jar holds no native library for " + platform();
            }
            loadCopy(packed, file);
            setLogLevel(Log.threshold().ordinal());
            return null;
        } catch (IOException e) {
            return "the native library could not be unpacked (" + e + "); set java.io.tmpdir to a writable folder";
        } catch (IllegalCallerException e) {
            return "native access is denied; start Java with --enable-native-access=ALL-UNNAMED";
        } catch (UnsatisfiedLinkError e) {
            return explain(String.valueOf(e.getMessage()));
        }
    }

    /** Each copy gets a private folder, so that other users, JVMs and class loaders cannot interfere. */
    private static void loadCopy(InputStream packed, String file) throws IOException {
        Path folder = Files.createTempDirectory("bytelift");
        Path copy = folder.resolve(file);
        try {
            Files.copy(packed, copy);
            System.load(copy.toAbsolutePath().toString());
        } finally {
            Files.deleteIfExists(copy);
            Files.deleteIfExists(folder);
        }
    }

    private static String explain(String linkError) {
        if (linkError.contains("libOpenCL")) {
            return "the OpenCL loader is missing or damaged; install ocl-icd-libopencl1 and a driver (" + linkError
                    + ")";
        }
        if (linkError.contains("failed to map segment")) {
            return "the temporary folder forbids running code; set java.io.tmpdir to one not mounted noexec";
        }
        return "the native library did not load: " + linkError;
    }

    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch");
        return system + "-" + (processor.equals("amd64") ? "x86_64" : processor);
    }

    private static native void setLogLevel(int level);
}
