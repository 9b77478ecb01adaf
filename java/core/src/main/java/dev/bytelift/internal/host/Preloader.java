package dev.bytelift.internal.host;

import dev.bytelift.Kernel;
import dev.bytelift.internal.IdentityIndex;
import dev.bytelift.internal.Members;
import dev.bytelift.internal.NativeLibrary;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Loads the classes that a first translation needs, which takes several times as long as the translation itself. */
public final class Preloader implements Runnable {
    private Preloader() {
    }

    /** Starts loading on another thread. Call it before waiting for something slow, such as a driver. */
    public static void start() {
        Thread thread = new Thread(null, new Preloader(), "bytelift-preloader", 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        List<Class<?>> hosts = List.of(Entry.class, Translations.class, TranslationHistory.class, Facts.class,
                ClassNames.class, Questions.class, Snapshot.class, Access.class, NativeHost.class, LambdaClass.class,
                Members.class, KernelInterface.class, Primitive.class, StorageGroups.class, IdentityIndex.class,
                Grids.class, Program.class, Assumptions.class, Storage.class, Table.class, Binding.class, Tied.class,
                AtomicUpdates.class, Lambdas.class, LambdaSite.class);
        try {
            for (Class<?> host : hosts) {
                for (Class<?> member : host.getNestMembers()) {
                    MethodHandles.lookup().ensureInitialized(member);
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        if (NativeLibrary.isAvailable()) {
            ClassFiles.of(Object.class);
            ClassFiles.of(Kernel.class);
        }
    }
}
