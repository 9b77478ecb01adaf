package dev.bytelift.internal;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The system properties, each with its twin in the environment. Properties win, and are read at each use. */
public final class Settings {
    /** Whether one device thread may run several work items. */
    @Mirrors("TilingMode")
    public enum Tiling { ON, OFF, AS_ON_GPU }

    /** How the way to run a launch is chosen. */
    @Mirrors("TuningMode")
    public enum Tuning { ON, OFF, EACH, SAMPLE }

    private static final Setting DEVICE = new Setting("bytelift.device");
    private static final Setting FALLBACK = new Setting("bytelift.fallback");
    private static final Setting ZERO_COPY = new Setting("bytelift.zeroCopy");
    private static final Setting FAST_MATH = new Setting("bytelift.fastMath");
    private static final Setting UNCHECKED = new Setting("bytelift.unchecked");
    private static final Setting DENORMALS = new Setting("bytelift.denormals");
    private static final Setting TILING = new Setting("bytelift.tiling");
    private static final Setting TUNING = new Setting("bytelift.tuning");
    private static final Setting CACHE = new Setting("bytelift.cache");
    private static final Setting DUMP = new Setting("bytelift.dump");
    private static final Setting PROFILE = new Setting("bytelift.profile");
    private static final Setting LOG = new Setting("bytelift.log");

    private Settings() {
    }

    public static List<String> properties() {
        return List.of(DEVICE.property(), FALLBACK.property(), ZERO_COPY.property(), FAST_MATH.property(),
                UNCHECKED.property(), DENORMALS.property(), TILING.property(), TUNING.property(), CACHE.property(),
                DUMP.property(), PROFILE.property(), LOG.property());
    }

    /** A property's twins in the environment: both BYTELIFT_ZERO_COPY and BYTELIFT_ZEROCOPY. */
    public static List<String> variablesOf(String property) {
        String joined = property.replace('.', '_');
        StringBuilder split = new StringBuilder();
        for (char letter : joined.toCharArray()) {
            split.append(Character.isUpperCase(letter) ? "_" : "").append(letter);
        }
        return List.of(split.toString().toUpperCase(Locale.ROOT), joined.toUpperCase(Locale.ROOT));
    }

    public static String device() {
        return DEVICE.text("best");
    }

    public static boolean fallback() {
        return FALLBACK.flag(true);
    }

    public static boolean zeroCopy() {
        return ZERO_COPY.flag(true);
    }

    public static boolean fastMath() {
        return FAST_MATH.flag(false);
    }

    public static boolean unchecked() {
        return UNCHECKED.flag(false);
    }

    /** Whether a device that lacks denormal floats may take them for zero. */
    public static boolean flushesDenormals() {
        String value = DENORMALS.text("keep");
        if (!value.equalsIgnoreCase("keep") && !value.equalsIgnoreCase("flush")) {
            throw new IllegalArgumentException(DENORMALS.property() + " must be keep or flush, not \"" + value + "\"");
        }
        return value.equalsIgnoreCase("flush");
    }

    /** The value {@code gpu} is for tests: it makes a CPU device run the code that a GPU would get. */
    public static Tiling tiling() {
        String value = TILING.text(null);
        if (value == null) {
            return Tiling.ON;
        }
        if (value.equals("gpu")) {
            return Tiling.AS_ON_GPU;
        }
        return TILING.flag(true) ? Tiling.ON : Tiling.OFF;
    }

    /** The values {@code each} and {@code sample} are for tests: launches take turns with several schedules. */
    public static Tuning tuning() {
        String value = TUNING.text(null);
        if (value == null) {
            return Tuning.ON;
        }
        if (value.equals("each")) {
            return Tuning.EACH;
        }
        if (value.equals("sample")) {
            return Tuning.SAMPLE;
        }
        return TUNING.flag(true) ? Tuning.ON : Tuning.OFF;
    }

    /** The folder for compiled programs, or null when they are not kept. */
    public static Path cache() {
        String folder = CACHE.text(null);
        if (folder != null) {
            return folder.equalsIgnoreCase("off") || folder.equalsIgnoreCase("false") ? null : pathOf(CACHE, folder);
        }
        String root = OperatingSystem.CURRENT.cacheFolder();
        return new File(root).isAbsolute() ? pathOf(CACHE, root + File.separator + "bytelift") : null;
    }

    /** The folder that receives IR and OpenCL C, or null. */
    public static Path dump() {
        return pathOf(DUMP, DUMP.text(null));
    }

    /** The file that receives a trace of the whole program, or null. */
    public static Path profile() {
        return pathOf(PROFILE, PROFILE.text(null));
    }

    public static String log() {
        return LOG.text("warn");
    }

    /** Null for a name that Java cannot give the system, as one with an accent is in the C locale. */
    private static Path pathOf(Setting setting, String name) {
        try {
            return name == null ? null : Path.of(name);
        } catch (InvalidPathException e) {
            String problem = setting.property() + " is off, since its path cannot be used: " + e.getMessage();
            if (setting == CACHE) {
                Log.info(problem);
            } else {
                Log.warn(problem);
            }
            return null;
        }
    }

    private record Setting(String property, String inherited) {
        Setting(String property) {
            this(property, fromEnvironment(property));
        }

        private static String fromEnvironment(String property) {
            List<String> variables = variablesOf(property);
            String value = System.getenv(variables.get(0));
            return value != null ? value : System.getenv(variables.get(1));
        }

        String text(String otherwise) {
            String value = System.getProperty(property, inherited);
            return value == null || value.isEmpty() ? otherwise : value;
        }

        boolean flag(boolean otherwise) {
            String value = text(null);
            if (value == null) {
                return otherwise;
            }
            if (value.equalsIgnoreCase("true")) {
                return true;
            }
            if (value.equalsIgnoreCase("false")) {
                return false;
            }
            throw new IllegalArgumentException(property + " must be true or false, not \"" + value + "\"");
        }
    }
}
