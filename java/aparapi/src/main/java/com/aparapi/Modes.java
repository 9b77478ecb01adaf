package com.aparapi;

import com.aparapi.Kernel.EXECUTION_MODE;
import com.aparapi.device.Device;
import dev.bytelift.internal.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The execution modes of one kernel: the one asked for, and those to try after it. Immutable. */
record Modes(EXECUTION_MODE requested, List<EXECUTION_MODE> later) {
    static final Modes INITIAL = parse(Config.executionMode);

    /** Returns the type of device that a mode asks for, or null if it leaves the choice open. */
    static Device.TYPE typeOf(EXECUTION_MODE mode) {
        return mode == EXECUTION_MODE.AUTO || mode == EXECUTION_MODE.NONE ? null : Device.TYPE.valueOf(mode.name());
    }

    /** The fallback algorithm has no mode of its own. */
    static EXECUTION_MODE of(Device.TYPE type) {
        return type == Device.TYPE.ALT || type == Device.TYPE.UNKNOWN
                ? EXECUTION_MODE.JTP : EXECUTION_MODE.valueOf(type.name());
    }

    Modes adding(EXECUTION_MODE... modes) {
        List<EXECUTION_MODE> all = new ArrayList<>(later);
        for (EXECUTION_MODE mode : modes) {
            if (!all.contains(mode)) {
                all.add(mode);
            }
        }
        return new Modes(requested, List.copyOf(all));
    }

    Modes next() {
        return later.isEmpty() ? this : new Modes(later.get(0), later.subList(1, later.size()));
    }

    private static Modes parse(String property) {
        Modes modes = new Modes(EXECUTION_MODE.AUTO, List.of());
        if (property == null) {
            return modes;
        }
        for (String name : property.split(",")) {
            try {
                modes = modes.adding(EXECUTION_MODE.valueOf(name.strip().toUpperCase(Locale.ROOT)));
            } catch (IllegalArgumentException e) {
                Log.warn("com.aparapi.executionMode: \"" + name + "\" is not AUTO, GPU, CPU, ACC, JTP or SEQ");
            }
        }
        return modes.next();
    }
}
