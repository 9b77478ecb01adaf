package dev.bytelift.internal.host;

import dev.bytelift.FastMath;
import dev.bytelift.Unchecked;
import dev.bytelift.internal.Members;
import dev.bytelift.internal.PerClass;
import dev.bytelift.internal.Settings;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An entry method of a class. It hangs off that class, so it keeps no class loader alive. */
public final class Entry {
    private static final String RUN = "run";
    private static final int FAST_MATH = 1;
    private static final int UNCHECKED = 2;
    private static final int FLUSH = 4;
    private static final PerClass<Map<String, Entry>> ENTRIES = new PerClass<>() {
        @Override
        protected Map<String, Entry> compute(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final boolean isBuiltIn;
    private final Translations[] translations;
    /** Set for a {@link Delegating} class. */
    private final PerClass<Translations[]> byDelegate;

    private Entry(Class<?> receiverClass, String method, boolean isBuiltIn) {
        this.isBuiltIn = isBuiltIn;
        String signature = signature(receiverClass, method);
        translations = forEachMode(receiverClass, signature, 0);
        byDelegate = !Delegating.class.isAssignableFrom(receiverClass) ? null : new PerClass<>() {
            @Override
            protected Translations[] compute(Class<?> type) {
                return forEachMode(type, signature, (Lambdas.isUnder(type, FastMath.class) ? FAST_MATH : 0)
                        | (Lambdas.isUnder(type, Unchecked.class) ? UNCHECKED : 0));
            }
        };
    }

    /**
     * Returns the entry for receivers of exactly this class.
     *
     * @throws IllegalArgumentException if the class has no such instance method without parameters
     */
    public static Entry of(Class<?> receiverClass, String method) {
        return of(receiverClass, method, false);
    }

    /** A built-in algorithm meets many sizes, so it is not specialised on its own. A class is always one, or never. */
    public static Entry of(Class<?> receiverClass, String method, boolean isBuiltIn) {
        Map<String, Entry> entries = ENTRIES.get(receiverClass);
        Entry known = entries.get(method);
        if (known != null) {
            return known;
        }
        entries.putIfAbsent(method, new Entry(receiverClass, method, isBuiltIn));
        return entries.get(method);
    }

    /** Finds a translation whose assumptions hold, translating if none does, and reads the values of a launch. */
    public Binding bind(Object receiver) throws Untranslatable {
        return translationsFor(receiver).bind(receiver);
    }

    /** How often the translator has run for this entry, successfully or not. */
    public int translationCount(Object receiver) {
        return translationsFor(receiver).count();
    }

    private Translations translationsFor(Object receiver) {
        Translations[] modes = byDelegate == null
                ? translations : byDelegate.get(((Delegating) receiver).delegateClass());
        return modes[(Settings.fastMath() ? FAST_MATH : 0) | (Settings.unchecked() ? UNCHECKED : 0)
                | (Settings.flushesDenormals() ? FLUSH : 0)];
    }

    /** The settings can change between launches, and a program made for one is wrong for another. */
    private Translations[] forEachMode(Class<?> ownerClass, String signature, int annotated) {
        Translations[] modes = new Translations[(FAST_MATH | UNCHECKED | FLUSH) + 1];
        for (int mode = 0; mode < modes.length; mode++) {
            int all = mode | annotated;
            modes[mode] = new Translations(ownerClass, signature, (all & FAST_MATH) != 0, (all & UNCHECKED) != 0,
                    isBuiltIn);
        }
        return modes;
    }

    private static String signature(Class<?> receiverClass, String name) {
        if (name.equals(RUN)) {
            return "run()V";
        }
        Method method = Members.entryMethod(receiverClass, name);
        return name.concat(MethodType.methodType(method.getReturnType()).descriptorString());
    }
}
