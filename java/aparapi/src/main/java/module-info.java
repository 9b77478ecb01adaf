/** Aparapi's API on top of Bytelift. */
module dev.bytelift.aparapi {
    requires dev.bytelift;
    requires static java.desktop;

    exports com.aparapi;
    exports com.aparapi.annotation;
    exports com.aparapi.device;
    exports com.aparapi.exception;
    exports com.aparapi.internal.exception;
    exports com.aparapi.internal.jni;
    exports com.aparapi.internal.kernel;
    exports com.aparapi.internal.opencl;
    exports com.aparapi.internal.util;
    exports com.aparapi.natives;
    exports com.aparapi.opencl;
    exports com.aparapi.util.swing;

    // JVM threads copy kernels through a private method.
    opens com.aparapi to dev.bytelift;
}
