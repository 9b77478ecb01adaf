/** Runs ordinary Java on GPUs and CPUs through OpenCL. */
@SuppressWarnings("module") // The drop-in is compiled after this module.
module dev.bytelift {
    exports dev.bytelift;
    exports dev.bytelift.internal to dev.bytelift.aparapi;
    exports dev.bytelift.internal.launch to dev.bytelift.aparapi;
}
