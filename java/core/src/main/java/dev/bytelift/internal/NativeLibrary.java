package dev.bytelift.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.util.Locale;

/** Unpacks the native library from the jar and loads it, once. */
public final class NativeLibrary {
    private static volatile boolean loaded;

    private static final class Library {
        static final String PROBLEM = load();
    }

    private static final class Attempt {
        static final String PROBLEM = Library.PROBLEM != null ? Library.PROBLEM : openLoader();

        static {
            loaded = PROBLEM == null;
        }
    }

    private NativeLibrary() {
    }

    /** Loads the library and OpenCL's loader if need be. No native method may be called unless this is true. */
    public static boolean isAvailable() {
        return Attempt.PROBLEM == null;
    }

    /** Like {@link #isAvailable}, but never loads it, which from Java 24 on makes the JVM print a warning. */
    public static boolean isLoaded() {
        return loaded;
    }

    /** Why the library is not available, or null. */
    public static String problem() {
        return Attempt.PROBLEM;
    }

    /** Like {@link #problem}, for the native methods that need no OpenCL. */
    public static String problemApartFromOpenCl() {
        return Library.PROBLEM;
    }

    /** The JVM option that lets this jar load native code, where it stands now. */
    public static String nativeAccessOption() {
        Module module = NativeLibrary.class.getModule();
        return "--enable-native-access=" + (module.isNamed() ? module.getName() : "ALL-UNNAMED");
    }

    private static String load() {
        String relocation = Relocation.problem();
        if (relocation != null) {
            return relocation;
        }
        String file = System.mapLibraryName("bytelift_jni");
        try (InputStream packed = NativeLibrary.class.getResourceAsStream(
                "/dev/bytelift/native/" + platform() + "/" + file)) {
            if (packed == null) {
                return "bytelift.jar holds no native library for " + platform();
            }
            LibraryCopy.load(packed, file);
            startLog(Log.class, Log.threshold().ordinal());
            return null;
        } catch (IOException | InvalidPathException e) {
            return "the native library could not be unpacked (" + e + "); set java.io.tmpdir to a writable folder";
        } catch (IllegalCallerException e) {
            return "native access is denied; start Java with " + nativeAccessOption();
        } catch (SecurityException e) {
            return "the security manager forbids loading the native library (" + e.getMessage() + ")";
        } catch (UnsatisfiedLinkError e) {
            return explain(String.valueOf(e.getMessage()));
        }
    }

    private static String explain(String linkError) {
        if (linkError.contains("failed to map segment")) {
            return "the temporary folder " + System.getProperty("java.io.tmpdir")
                    + " forbids running code; start Java with -Djava.io.tmpdir=FOLDER, one not mounted noexec";
        }
        if (linkError.contains("GLIBC_")) {
            return "bytelift.jar was built for a newer C library than this system has; build it here (" + linkError
                    + ")";
        }
        if (OperatingSystem.CURRENT != OperatingSystem.LINUX) {
            return "the native library did not load (" + linkError + "); if a policy forbids code in "
                    + System.getProperty("java.io.tmpdir") + ", start Java with -Djava.io.tmpdir=FOLDER";
        }
        return "the native library did not load: " + linkError;
    }

    /** Such as {@code linux-x86_64}. */
    public static String platform() {
        String system = OperatingSystem.CURRENT == OperatingSystem.MACOS ? "macos"
                : System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
        String processor = System.getProperty("os.arch");
        return system + "-" + (processor.equals("amd64") ? "x86_64" : processor);
    }

    private static native void startLog(Class<?> log, int level);

    /** Returns why OpenCL's loader cannot be used, or null. */
    private static native String openLoader();
}
