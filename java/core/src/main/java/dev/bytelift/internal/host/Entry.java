package dev.bytelift.internal.host;

/** An entry method of a class, with its translations. */
public final class Entry {
    private Entry() {
    }

    public static Entry of(Class<?> receiverClass, String method) {
        return new Entry();
    }

    public Binding bind(Object receiver) throws Untranslatable {
        throw new Untranslatable("no translator");
    }
}
