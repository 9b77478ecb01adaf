package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.Log;
import dev.bytelift.internal.Reclaimer;
import dev.bytelift.internal.OperatingSystem;
import dev.bytelift.internal.Settings;
import dev.bytelift.internal.host.Lambdas;
import dev.bytelift.internal.host.Program;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The runtime's side of one translation: its built variants on every device. It is freed with the program. */
final class NativeKernel {
    private final long handle;
    private final String name;
    /** For messages. */
    private final String title;
    private final Set<Device> refusedBy = ConcurrentHashMap.newKeySet();

    private NativeKernel(Program program, Object receiver) {
        String lambda = Lambdas.describe(receiver);
        title = lambda == null ? program.name() : lambda;
        long created = NativeRuntime.createKernel(program.handle(), title, cacheFolder(), Settings.flushesDenormals());
        Reference.reachabilityFence(program);
        Reclaimer.freeWith(this, created);
        handle = created;
        name = program.name();
    }

    static NativeKernel of(Program program, Object receiver) {
        if (program.attachment() == null) {
            synchronized (program) {
                if (program.attachment() == null) {
                    program.attach(new NativeKernel(program, receiver));
                }
            }
        }
        return (NativeKernel) program.attachment();
    }

    /** Valid while this object is reachable. */
    long handle() {
        return handle;
    }

    /** Names this kernel in a refusal from the runtime. */
    Refusal refusal(Device device, Refusal reason) {
        return new Refusal(title + " cannot run on the device: " + reason.getMessage(), () -> refusedBy.add(device),
                reason.getCause());
    }

    String source(Device device, int variant) {
        try {
            return NativeRuntime.source(handle, device.getIndex(), variant);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    KernelLimits limits(Device device, long[] inputs) throws Refusal {
        try {
            return LaunchThreads.blocking(() -> NativeRuntime.limits(handle, device.getIndex(), inputs));
        } catch (Refusal reason) {
            throw refusal(device, reason);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Writes a source text to the folder {@code bytelift.dump}, if that is set. */
    void dump(Device device, int variant) {
        Path folder = Settings.dump();
        if (folder == null) {
            return;
        }
        String source = source(device, variant);
        try {
            Files.createDirectories(folder);
            Files.writeString(folder.resolve(String.format("%.200s-%08x.cl", name, source.hashCode())), source);
        } catch (IOException e) {
            Log.warn("cannot write OpenCL C to bytelift.dump: " + e);
        }
    }

    static byte[] cacheFolder() {
        Path folder = Settings.cache();
        Charset fileNames = OperatingSystem.CURRENT == OperatingSystem.WINDOWS ? StandardCharsets.UTF_8
                : Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        return folder == null ? new byte[0] : folder.toAbsolutePath().toString().getBytes(fileNames);
    }
}
