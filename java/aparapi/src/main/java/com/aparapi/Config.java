package com.aparapi;

import com.aparapi.internal.jni.ConfigJNI;

/** The {@code com.aparapi.*} system properties, read once. */
public class Config extends ConfigJNI {
    /** The execution modes that kernels start with, separated by commas; or null. */
    public static final String executionMode = System.getProperty(propPkgName + ".executionMode");
    public static final boolean enableExecutionModeReporting = flag("enableExecutionModeReporting");
    public static final boolean enableShowGeneratedOpenCL = flag("enableShowGeneratedOpenCL");
    public static final boolean dumpProfilesOnExit = flag("dumpProfilesOnExit");
    public static final boolean dumpProfileOnExecution = flag("dumpProfileOnExecution");

    // The rest steer Aparapi's own translator and have no effect.
    public static final boolean useAgent = flag("useAgent");
    public static final boolean disableUnsafe = flag("disableUnsafe");
    public static final boolean enableAtomic32 = flag("enableAtomic32");
    public static final boolean enableAtomic64 = flag("enableAtomic64");
    public static final boolean enableByteWrites = flag("enableByteWrites");
    public static final boolean enableDoubles = flag("enableDoubles");
    public static final boolean verboseComparitor = flag("verboseComparitor");
    public static final boolean dumpFlags = flag("dumpFlags");
    public static final boolean enablePUTFIELD = flag("enable.PUTFIELD");
    public static final boolean enableARETURN = !flag("disable.ARETURN");
    public static final boolean enablePUTSTATIC = flag("enable.PUTSTATIC");
    public static final boolean enableGETSTATIC = true;
    public static final boolean enableINVOKEINTERFACE = flag("enable.INVOKEINTERFACE");
    public static final boolean enableMONITOR = flag("enable.MONITOR");
    public static final boolean enableARRAY = !flag("disable.ARRAY");
    public static final boolean enableNEW = flag("enable.NEW");
    public static final boolean enableATHROW = flag("enable.ATHROW");
    public static final boolean enableMETHODARRAYPASSING = !flag("disable.METHODARRAYPASSING");
    public static final boolean enableARRAYLENGTH = flag("enable.ARRAYLENGTH");
    public static final boolean enableSWITCH = flag("enable.SWITCH");
    public static final boolean enableInstructionDecodeViewer = flag("enableInstructionDecodeViewer");
    public static boolean enableShowFakeLocalVariableTable = flag("enableShowFakeLocalVariableTable");
    public static String instructionListenerClassName;

    public Config() {
    }

    public static String getLoggerName() {
        return propPkgName + ".logLevel";
    }

    private static boolean flag(String name) {
        return Boolean.getBoolean((propPkgName + ".").concat(name));
    }
}
