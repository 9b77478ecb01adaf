package dev.bytelift.internal;

import java.lang.System.Logger.Level;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** The application's logging, as {@link System.Logger} reaches it. */
final class AppLogger {
    /** The space is there so that shading does not rename it. */
    private static final String NAME = " dev.bytelift".strip();

    private AppLogger() {
    }

    /** Returns false if the application has set up no logging, or its logger has failed. */
    static boolean log(Log.Level level, String message) {
        try {
            if (!isConfigured()) {
                return false;
            }
            System.Logger logger = System.getLogger(NAME);
            Level wanted = levelOf(level);
            // Whoever set bytelift.log wants to see these, and most loggers hide what is below INFO.
            boolean isHidden = wanted.getSeverity() < Level.INFO.getSeverity() && !logger.isLoggable(wanted);
            logger.log(isHidden ? Level.INFO : wanted, message);
            return true;
        } catch (RuntimeException | LinkageError e) {
            return false;
        }
    }

    private static Level levelOf(Log.Level level) {
        return switch (level) {
            case TRACE -> Level.TRACE;
            case DEBUG -> Level.DEBUG;
            case INFO -> Level.INFO;
            case WARNING -> Level.WARNING;
            case ERROR, CRITICAL -> Level.ERROR;
            case OFF -> Level.OFF;
        };
    }

    /** Asked for each message, since a program may set its logging up at any time. */
    private static boolean isConfigured() {
        Module provider = System.LoggerFinder.getLoggerFinder().getClass().getModule();
        if ("java.logging".equals(provider.getName())) {
            return JdkLogging.isConfigured();
        }
        return provider != Object.class.getModule() || System.getProperty("jdk.system.logger.level") != null;
    }

    /** A class of its own, because a runtime may lack the module. */
    private static final class JdkLogging {
        static boolean isConfigured() {
            for (String property : new String[] {"config.file", "config.class", "manager", "SimpleFormatter.format"}) {
                if (System.getProperty("java.util.logging." + property) != null) {
                    return true;
                }
            }
            Logger logger = Logger.getLogger(NAME);
            for (; logger.getParent() != null; logger = logger.getParent()) {
                if (logger.getLevel() != null || logger.getFilter() != null || logger.getHandlers().length > 0
                        || !logger.getUseParentHandlers()) {
                    return true;
                }
            }
            // The JDK removes all handlers as it exits, and what comes later should still be seen.
            Handler[] handlers = logger.getHandlers();
            return logger.getLevel() != java.util.logging.Level.INFO || handlers.length > 1
                    || handlers.length == 1 && !isStock(handlers[0]);
        }

        private static boolean isStock(Handler handler) {
            return handler.getClass() == ConsoleHandler.class && handler.getLevel() == java.util.logging.Level.INFO
                    && handler.getFilter() == null && handler.getFormatter().getClass() == SimpleFormatter.class
                    && LogManager.getLogManager().getProperty("java.util.logging.SimpleFormatter.format") == null;
        }
    }
}
