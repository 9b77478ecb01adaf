package dev.bytelift.internal.cli;

import java.util.List;

/** The kinds of hardware, and what each needs. */
enum Vendor {
    NVIDIA("NVIDIA GPU", "0x10de", "nvidia|cuda", List.of("nvidiactl", "nvidia-uvm"), """
            NVIDIA's own driver includes OpenCL; nouveau does not.
            Debian: apt install nvidia-driver nvidia-opencl-icd    Ubuntu: ubuntu-drivers install
            Docker: run with --gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility"""),
    AMD("AMD GPU", "0x1002", "amd|advanced micro", List.of("kfd"), """
            ROCm's OpenCL runtime, and membership of the groups render and video.
            From AMD's repository: apt install rocm-opencl-runtime    Fedora: dnf install rocm-opencl
            Docker: run with --device /dev/kfd --device /dev/dri"""),
    INTEL("Intel GPU", "0x8086", "intel", List.of(), """
            Intel's compute runtime, and membership of the group render.
            Debian, Ubuntu: apt install intel-opencl-icd    Fedora: dnf install intel-compute-runtime
            Docker: run with --device /dev/dri"""),
    CPU("CPU only", "", "", List.of(), """
            PoCL, which runs kernels on all cores with vector instructions.
            Debian, Ubuntu: apt install pocl-opencl-icd    Fedora: dnf install pocl""");

    final String title;
    /** As Linux prints it. */
    final String pciId;
    /** A pattern for the vendor's name as its driver reports it, in lower case. */
    final String names;
    /** The files under /dev without which its driver finds nothing. */
    final List<String> nodes;
    final String whatToInstall;

    Vendor(String title, String pciId, String names, List<String> nodes, String whatToInstall) {
        this.title = title;
        this.pciId = pciId;
        this.names = names;
        this.nodes = nodes;
        this.whatToInstall = whatToInstall;
    }
}
