/** Runs ordinary Java on GPUs and CPUs through OpenCL. */
@SuppressWarnings("module") // The drop-in is compiled after this module.
module dev.bytelift {
    requires static java.logging;
    requires static jdk.jfr;

    exports dev.bytelift;
    exports dev.bytelift.internal to dev.bytelift.aparapi;
    exports dev.bytelift.internal.host to dev.bytelift.aparapi;
    exports dev.bytelift.internal.launch to dev.bytelift.aparapi;
    exports dev.bytelift.internal.source to dev.bytelift.aparapi;
    exports dev.bytelift.internal.threads to dev.bytelift.aparapi;
}
