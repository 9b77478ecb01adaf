package dev.bytelift.internal.launch;

import dev.bytelift.Device;
import dev.bytelift.internal.host.Binding;
import dev.bytelift.internal.host.Entry;
import dev.bytelift.internal.host.Untranslatable;
import dev.bytelift.internal.host.UntranslatedCode;
import dev.bytelift.internal.memory.ObjectSet;
import dev.bytelift.internal.scheduler.Uses;

/** A call of a kernel that was written in Java. */
record TranslatedCall(Binding binding, NativeKernel translation) implements Call {
    static TranslatedCall of(Object receiver, String entry, boolean isBuiltIn) throws Refusal {
        try {
            Binding binding = Entry.of(receiver.getClass(), entry, isBuiltIn).bind(receiver);
            return new TranslatedCall(binding, NativeKernel.of(binding.program(), receiver));
        } catch (Untranslatable e) {
            throw new Refusal(e);
        }
    }

    @Override
    public long handle() {
        return translation.handle();
    }

    @Override
    public long[] inputs() {
        return binding.inputs();
    }

    @Override
    public Object[] buffers() {
        return binding.buffers();
    }

    @Override
    public boolean mayWrite(int buffer) {
        return binding.program().mayWrite(buffer);
    }

    @Override
    public ObjectSet rows(int buffer) {
        return binding.rows(buffer);
    }

    @Override
    public void addFields(Uses uses, boolean reads) {
        binding.addFields(uses, reads);
    }

    @Override
    public boolean isTransient(int buffer) {
        return binding.isTransient(buffer);
    }

    @Override
    public boolean isHidden(int buffer) {
        return binding.isHidden(buffer);
    }

    @Override
    public boolean usesGroup() {
        return binding.program().usesGroup();
    }

    @Override
    public boolean writesFields() {
        return binding.program().writesFields();
    }

    @Override
    public long translateNanos() {
        return binding.translationNanos();
    }

    @Override
    public UntranslatedCode untranslated() {
        return binding.program().untranslated();
    }

    @Override
    public Refusal refusal(Device device, Refusal reason) {
        Untranslatable gap = untranslated() == null ? null : untranslated().gapCalled(reason.getMessage());
        if (gap != null) {
            return new Refusal(gap);
        }
        translation.dump(device, -1);
        return translation.refusal(device, reason);
    }

    @Override
    public void finish(Device device, Result result) {
        binding.finish();
        if (result.built()) {
            translation.dump(device, result.variant());
        }
    }

    @Override
    public Throwable failure(Result result) {
        return result.failure != null ? result.failure(binding) : binding.conflict();
    }
}
