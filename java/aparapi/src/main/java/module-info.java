/** Aparapi's API on top of Bytelift. */
module dev.bytelift.aparapi {
    requires dev.bytelift;

    exports com.aparapi;
    exports com.aparapi.annotation;
    exports com.aparapi.device;
    exports com.aparapi.exception;
    exports com.aparapi.internal.exception;
    exports com.aparapi.internal.jni;
    exports com.aparapi.internal.kernel;
    exports com.aparapi.internal.opencl;
    exports com.aparapi.internal.util;
    exports com.aparapi.opencl;

    // JVM threads copy kernels field by field.
    opens com.aparapi to dev.bytelift;
}
