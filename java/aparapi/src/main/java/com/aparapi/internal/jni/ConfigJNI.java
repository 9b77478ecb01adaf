package com.aparapi.internal.jni;

/** The flags that {@link com.aparapi.Config} inherits. Only {@link #enableProfiling} has an effect. */
public abstract class ConfigJNI {
    public static final boolean enableProfiling = Boolean.getBoolean("com.aparapi.enableProfiling");
    public static final boolean enableProfilingCSV = Boolean.getBoolean("com.aparapi.enableProfilingCSV");
    public static final boolean enableVerboseJNI = Boolean.getBoolean("com.aparapi.enableVerboseJNI");
    public static final boolean enableVerboseJNIOpenCLResourceTracking =
            Boolean.getBoolean("com.aparapi.enableVerboseJNIOpenCLResourceTracking");

    protected static final String propPkgName = "com.aparapi";

    public ConfigJNI() {
    }
}
