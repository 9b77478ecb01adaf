package com.aparapi.internal.kernel;

/**
 * The stages of a launch. Translating ends at OPENCL_GENERATED and building at OPENCL_COMPILED; transfers and the
 * kernel end at EXECUTED. The other stages take no time.
 */
public enum ProfilingEvent {
    START, CLASS_MODEL_BUILT, INIT_JNI, OPENCL_GENERATED, OPENCL_COMPILED, PREPARE_EXECUTE, EXECUTED;

    public static String[] getStagesNames() {
        ProfilingEvent[] stages = values();
        String[] names = new String[stages.length];
        for (ProfilingEvent stage : stages) {
            names[stage.ordinal()] = stage.name();
        }
        return names;
    }
}
