package dev.bytelift.tests.compatibility;

import com.aparapi.Config;
import dev.bytelift.Kernel;
import dev.bytelift.Parallel;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Prints the system properties that both jars consult for a launch and for a fallback. */
final class PropertiesRead extends Properties {
    private static final long serialVersionUID = 1;
    private static final Set<String> NAMES = new CopyOnWriteArraySet<>();

    @Override
    public String getProperty(String name) {
        NAMES.add(name);
        return super.getProperty(name);
    }

    public static void main(String[] arguments) {
        Properties watched = new PropertiesRead();
        watched.putAll(System.getProperties());
        System.setProperties(watched);
        int[] values = new int[4];
        Parallel.forEach(values.length, i -> values[i] = i);
        new Kernel() {
            @Override
            public void run() {
                synchronized (values) {
                    values[0]++;
                }
            }
        }.execute(1);
        Config.getLoggerName();
        NAMES.stream().filter(name -> name.matches("(bytelift|com\\.aparapi)\\..*")).sorted()
                .forEach(System.out::println);
    }
}
