package dev.bytelift.internal;

import java.util.Locale;

/**
 * The messages of Java and of the native library. {@code bytelift.log} says which are made, and {@link AppLogger} where
 * they go. Logging is not touched until there is a message, since starting it would delay the first result.
 */
public final class Log {
    @Mirrors("LogLevel")
    public enum Level { TRACE, DEBUG, INFO, WARNING, ERROR, CRITICAL, OFF }

    private static final Level THRESHOLD = parse(Settings.log());

    private Log() {
    }

    public static Level threshold() {
        return THRESHOLD;
    }

    public static boolean isEnabled(Level level) {
        return level.compareTo(THRESHOLD) >= 0;
    }

    public static void debug(String message) {
        write(Level.DEBUG, message);
    }

    public static void info(String message) {
        write(Level.INFO, message);
    }

    public static void warn(String message) {
        write(Level.WARNING, message);
    }

    /** Drops the "error: " that follows a diagnostic's place, for a message that has a level of its own. */
    public static String withoutSeverity(String diagnostic) {
        return diagnostic.replaceFirst("^([^:\n]*(?::\\d+)?: )?error: ", "$1");
    }

    private static void write(Level level, String message) {
        if (isEnabled(level)) {
            print(level, message);
        }
    }

    /** Called by {@code java_log.cpp}. */
    private static void writeNative(int level, String message) {
        print(Level.values()[level], message);
    }

    private static void print(Level level, String message) {
        if (!AppLogger.log(level, message)) {
            System.err.println("[bytelift] [" + level.name().toLowerCase(Locale.ROOT) + "] " + message);
        }
    }

    private static Level parse(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "trace" -> Level.TRACE;
            case "debug" -> Level.DEBUG;
            case "info" -> Level.INFO;
            case "warn", "warning" -> Level.WARNING;
            case "err", "error" -> Level.ERROR;
            case "critical" -> Level.CRITICAL;
            case "off" -> Level.OFF;
            default -> {
                print(Level.WARNING,
                        "bytelift.log must be trace, debug, info, warn, error, critical or off, not \"" + name + "\"");
                yield Level.WARNING;
            }
        };
    }
}
